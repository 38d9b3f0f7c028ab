package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/author"
)

func (a *app) newRecipeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "recipe ID",
		Short:   "Start a recipe, which check refuses until it is filled in",
		Example: `  reverify new recipe explain-slow-test`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			root, err := a.project()
			if err != nil {
				return err
			}
			dir, err := author.NewRecipe(root, args[0])
			if err != nil {
				return authorError(err)
			}
			fmt.Fprintln(a.Stdout, dir)
			fmt.Fprintln(a.Stderr, `Fill in each TODO in its seven files. "reverify check" lists those that are left.`)
			return nil
		},
	}
}
