// Package build gathers a project from disk and writes what comes of it. It is
// the only code that touches disk, git, processes or a database.
package build

import (
	"context"
	"io/fs"
	"os"

	"github.com/reverify-dev/reverify/build/internal/cli"
)

// Main runs the reverify command and exits. shipped holds static/ and the
// verifier's source; prebuilt holds the compiled verifier, or is nil.
func Main(shipped, prebuilt fs.FS) {
	env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Shipped: shipped, Prebuilt: prebuilt}
	os.Exit(cli.Run(context.Background(), os.Args[1:], env))
}
