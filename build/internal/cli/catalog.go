package cli

import "github.com/spf13/cobra"

func (a *app) catalogCommands() []*cobra.Command { return []*cobra.Command{a.checkCommand()} }
