package cli

import "github.com/spf13/cobra"

func (a *app) siteCommands() []*cobra.Command { return []*cobra.Command{a.versionCommand()} }
