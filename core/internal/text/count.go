package text

import "strconv"

// Count is a number with the wording that fits it: "1 run was", "2 runs were".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
