package receipt

import (
	"math"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// A Vault profile is open and loosely typed, so these read its values as
// forgivingly as JavaScript does.

func truthy(v jsjson.Value) bool {
	return v.Kind() >= jsjson.Array || v.Is(true) || v.Text() != "" || v.Float() != 0
}

// show is JavaScript's String(value).
func show(v jsjson.Value) string {
	switch v.Kind() {
	case jsjson.Absent:
		return "undefined"
	case jsjson.String:
		return v.Text()
	case jsjson.Object:
		return "[object Object]"
	case jsjson.Array:
		parts := make([]string, v.Len())
		for i, item := range v.Items() {
			if item.Kind() != jsjson.Null {
				parts[i] = show(item)
			}
		}
		return strings.Join(parts, ",")
	}
	switch {
	case math.IsInf(v.Float(), 1):
		return "Infinity"
	case math.IsInf(v.Float(), -1):
		return "-Infinity"
	}
	return string(jsjson.Marshal(v))
}

func amountOf(v jsjson.Value) *float64 {
	if !isFinite(v) || v.Float() < 0 {
		return nil
	}
	return new(v.Float())
}

func countOf(v jsjson.Value) *float64 {
	if !isInteger(v) {
		return nil
	}
	return amountOf(v)
}

func milliseconds(seconds jsjson.Value) *float64 {
	amount := amountOf(seconds)
	if amount == nil {
		return nil
	}
	if *amount *= 1000; math.IsInf(*amount, 0) {
		*amount = -1 // infinity would print as null and be accepted; this is refused as it should be
	}
	return amount
}

func sampleOf(v jsjson.Value, scale float64) *[]float64 {
	if !isFinite(v) {
		return &[]float64{}
	}
	return &[]float64{v.Float() * scale}
}

func orZero(value *float64) float64 {
	if value == nil {
		return 0
	}
	return *value
}

func completeIf(seen bool) Coverage {
	if seen {
		return Complete
	}
	return Missing
}
