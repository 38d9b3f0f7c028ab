package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve ingest and compare to a coding agent",
		Long: `Serve two read-only tools over the Model Context Protocol, on stdin and stdout.
They give the same bytes as ingest and compare, and read nothing outside
--repo, which here defaults to the working directory.`,
		Example: "  reverify mcp --repo .",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcp.Serve(cmd.Context(), cmp.Or(a.repoFlag, "."), Version, a.Stdin, a.Stdout)
		},
	}
}
