package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the hash of the browser's verifier",
		Long: `Print the version, and the hash of the browser's verifier.

The same source and Go version give the same verifier, so the hash can be held
against the one on a site's verify page.`,
		Example: "  reverify version",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(a.Stdout, "reverify %s (%s, %s/%s)\n", Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			if module, err := a.verifierModule(cmd.Context()); err != nil {
				fmt.Fprintln(a.Stderr, "The verifier's hash is not known:", err)
			} else {
				fmt.Fprintln(a.Stdout, "verifier sha256:", module.SHA256)
			}
		},
	}
}
