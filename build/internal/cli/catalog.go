package cli

import "github.com/spf13/cobra"

func (a *app) catalogCommands() []*cobra.Command {
	return []*cobra.Command{
		a.installCommand(), a.statusCommand(), a.updateCommand(), a.removeCommand(), a.recordCommand(), a.reviewCommand(),
	}
}
