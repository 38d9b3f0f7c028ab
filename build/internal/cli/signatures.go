package cli

import "github.com/spf13/cobra"

func (a *app) signatureCommands() []*cobra.Command { return nil }
