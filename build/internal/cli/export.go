package cli

import (
	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/term"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/journal"
)

func (a *app) exportCommand() *cobra.Command {
	var omit []string
	cmd := a.onBench(&cobra.Command{
		Use:   "export",
		Short: "Write the workbench's records for the site to publish",
		Long: `Write ` + journal.ExportPath + `: the work items with their runs,
checkpoints and closures, the latest calibration, and the performance receipts. It
holds no token, process id, absolute path, transcript text or command output.`,
		Example: "  reverify export && reverify build",
		Args:    cobra.NoArgs,
	}, func(c benchCall) error {
		progress := term.StartProgress(c.Stderr, "Exporting")
		export, findings, err := c.Export(omit)
		progress.Stop()
		for _, f := range findings {
			if f.Status != finding.Passed {
				term.Findings(c.Stderr, finding.List{f})
			}
		}
		if err != nil {
			return err
		}
		return c.result(map[string]any{"id": export.ID, "path": journal.ExportPath, "items": len(export.Items)}, func() {
			c.say("Wrote %s, as of content %.12s.", journal.ExportPath, export.ChangeIdentity)
		})
	})
	cmd.Flags().StringArrayVar(&omit, "omit", nil, "leave the work item `ITEM` out; the export says how many were (repeatable)")
	return cmd
}
