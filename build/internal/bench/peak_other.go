//go:build !unix

package main

import "os"

// peakBytes is unknown here, which the table says.
func peakBytes(*os.ProcessState) float64 { return 0 }
