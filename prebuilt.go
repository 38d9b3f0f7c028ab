//go:build release

package main

import (
	"embed"
	"io/fs"
)

// "make verifier" writes this folder.
//
//go:embed bin/verifier
var compiled embed.FS

func prebuilt() fs.FS {
	dir, _ := fs.Sub(compiled, "bin/verifier") // the name is valid
	return dir
}
