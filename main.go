// Reverify publishes a project's test evidence as a static site on which any
// reader can redo the checks.
package main

import (
	"embed"

	"github.com/reverify-dev/reverify/build"
)

// The verifier's source comes along without its tests. A pattern cannot leave
// out a suffix, so these take each name that has no underscore where _test.go
// has one, and then the names too short to tell.
//
//go:embed go.mod go.sum wasm/*.go
//go:embed core/*[^_]????.go core/*/*[^_]????.go core/internal/*/*[^_]????.go
//go:embed core/????.go core/*/????.go core/internal/*/????.go
//go:embed core/*/???.go core/internal/collate/table.txt
//go:embed static/*.ts static/*.css static/*.svg static/css static/verify static/sample
var shipped embed.FS

func main() { build.Main(shipped, prebuilt()) }
