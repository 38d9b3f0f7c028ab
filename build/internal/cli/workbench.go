package cli

import "github.com/spf13/cobra"

func (a *app) workbenchCommands() []*cobra.Command { return nil }
