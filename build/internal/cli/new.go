package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "new",
		Short: "Start a page or a recipe",
		Example: `  reverify new page docs/install
  reverify new recipe explain-slow-test`,
	}, a.newPageCommand(), a.newRecipeCommand())
}

func (a *app) newPageCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "page PATH",
		Short: "Start a Markdown page below content/",
		Example: `  reverify new page docs/install    # content/docs/install.md
  reverify new page guides/         # content/guides/_index.md`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := a.project()
			if err != nil {
				return err
			}
			file, err := scaffold.Page(root, args[0])
			if errors.Is(err, fs.ErrExist) {
				return refusal{fmt.Errorf("%s exists already; edit it, or choose another path", file)}
			}
			if err == nil {
				fmt.Fprintln(a.Stdout, shortPath(filepath.Join(root, file)))
			}
			return err
		},
	}
}
