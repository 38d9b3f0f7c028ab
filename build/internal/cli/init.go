package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/scaffold"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Set a project up: settings, first pages and a test profile",
		Long: `Set a project up: settings, first pages and a test profile.

It guesses the test command for Go, Node, pytest, Cargo and Maven projects. It
never overwrites a file, and only adds lines to .gitignore and .gitattributes.`,
		Example: `  reverify init
  reverify init my-site`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(append(args, a.repoFlag, ".")...)
			root, err := filepath.Abs(dir)
			if err != nil {
				return err
			}
			result, err := scaffold.Init(root)
			for _, step := range result.Steps {
				fmt.Fprintf(a.Stdout, "%-9s%s\n", step.Did, filepath.Join(dir, step.File))
			}
			if err != nil {
				return err
			}
			run := "reverify run -- YOUR TEST COMMAND"
			if result.HasCommand {
				run = "reverify run"
			}
			if result.Kind != "" {
				fmt.Fprintf(a.Stdout, "\nThis looks like a %s project; reverify.yaml has the test command. %s\n", result.Kind, result.Hint)
			}
			fmt.Fprintf(a.Stdout, "\nNext, in %s:\n  %s\n  reverify build    (or reverify serve, to look at it)\n", root, run)
			return nil
		},
	}
}
