//go:build !release

package main

import "io/fs"

// Without a prebuilt verifier, the program compiles one on first use.
func prebuilt() fs.FS { return nil }
