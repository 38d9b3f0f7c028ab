package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reverify",
		Short: "Publish test evidence as a site on which any reader can redo the checks",
		Example: `  reverify init     # set a project up
  reverify run      # run its tests and keep a receipt
  reverify build    # check the evidence and publish it to public/`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee \"%s --help\"", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVar(&a.repoFlag, "repo", "", "work on the project in `DIR` (default: the current project)")

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Publish and check:", a.siteCommands()},
		{"Receipts of test runs:", a.receiptCommands()},
		{"Recipes and their records:", a.catalogCommands()},
		{"Signatures:", a.signatureCommands()},
		{"The workbench:", a.workbenchCommands()},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	return root
}
