package main

import (
	"fmt"
	"strings"
)

// A figure is a measurement, and how to write it.
type figure struct {
	value float64
	text  string
}

func seconds(value float64) figure {
	if value < 1 {
		return figure{value, fmt.Sprintf("%.0f ms", value*1000)}
	}
	return figure{value, fmt.Sprintf("%.2f s", value)}
}

func megabytes(bytes float64) figure { return figure{bytes, fmt.Sprintf("%.0f MB", bytes/1e6)} }

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func met(value, most float64) string {
	if value <= most {
		return "yes"
	}
	return "**no**"
}

// printRatio holds our figure against a baseline's.
func printRatio(work string, ours figure, baseline string, theirs figure, most float64) {
	if ours.value == 0 || theirs.value == 0 {
		printUnmeasured(work, "this system gives no figure")
		return
	}
	ratio := ours.value / theirs.value
	printRow(work, ours.text, baseline+": "+theirs.text, fmt.Sprintf("%.3g", ratio), fmt.Sprint(most), met(ratio, most))
}

// printLimit holds our figure against a fixed one.
func printLimit(work string, ours, most figure) {
	printRow(work, ours.text, "", "", most.text, met(ours.value, most.value))
}

func printUnmeasured(work, reason string) { printRow(work, "", reason, "", "", "not measured") }

// grouped writes 20000 as 20,000.
func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
