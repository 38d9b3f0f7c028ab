// Reverify publishes a project's test evidence as a static site on which any
// reader can redo the checks.
package main

import (
	"embed"

	"github.com/reverify-dev/reverify/build"
)

// The verifier's source comes along without its tests. A pattern cannot leave
// out a suffix, so these take the names with no underscore where _test.go has
// one, then the names too short for that, then those that end otherwise.
// TestShipped says when a new file fits none.
//
//go:embed go.mod go.sum wasm/*.go core/internal/collate/table.txt
//go:embed core/*[^_]????.go core/*/*[^_]????.go core/internal/*/*[^_]????.go
//go:embed core/????.go core/*/????.go core/internal/*/????.go core/*/???.go
//go:embed core/*[^t].go
//go:embed static/*.ts static/*.css static/*.svg static/css static/verify static/sample
var shipped embed.FS

func main() { build.Main(shipped, prebuilt()) }
