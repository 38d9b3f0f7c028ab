package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var port int
	var drafts bool
	cmd := &cobra.Command{
		Use:     "serve",
		Aliases: []string{"server"},
		Short:   "Show the site on this machine, and rebuild it as files change",
		Long: `Show the site on this machine, and rebuild it as files change.

It listens on loopback only, and writes nothing. After a change that fails a
check, the last good site stays up with the failure shown over it.`,
		Example: `  reverify serve
  reverify serve --port 8080 --drafts`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilInterrupted(cmd)
			defer stop()
			listener, err := serve.Listen(port, cmd.Flags().Changed("port"))
			if err != nil {
				return err
			}
			defer listener.Close()
			options, err := a.siteOptions(ctx, true)
			if err != nil {
				return err
			}
			options.Drafts = drafts
			return serve.Run(ctx, listener, options, a.Stderr, func(url string) {
				fmt.Fprintf(a.Stdout, "Serving %s (Ctrl-C stops it)\n", url)
			})
		},
	}
	cmd.Flags().IntVarP(&port, "port", "p", 1313, "listen on this `PORT`; 0 takes any free one")
	cmd.Flags().BoolVarP(&drafts, "drafts", "D", false, "include pages marked as drafts")
	return cmd
}
