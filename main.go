// Reverify publishes a project's test evidence as a static site on which any
// reader can redo the checks.
package main

import (
	"embed"

	"github.com/reverify-dev/reverify/build"
)

//go:embed go.mod go.sum
var shipped embed.FS

func main() { build.Main(shipped, nil) }
