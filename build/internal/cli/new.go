package cli

import "github.com/spf13/cobra"

func (a *app) newCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "new",
		Short:   "Start a recipe",
		Example: `  reverify new recipe explain-slow-test`,
	}, a.newRecipeCommand())
}
