package credential

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

var examples = map[string]bool{
	"Api-Key = fakefake":                 true,
	"x.secret:abcd":                      true,
	"auth: rejects a stale cookie":       true,
	"AUTHORIZATION\u00a0=\ufeffabcd":     true,
	"password=😀😀":                        true,
	"password=abc\xed\xa0\xbd":           true,
	"épassword=abcd":                     true,
	"secret=ab\u0085d":                   true,
	"password=😀a":                        false,
	"password=ééé":                       false,
	"password=abc":                       false,
	`password="fakefake"`:                false,
	"DB_PASSWORD=fakefake":               false,
	"token=fakefake":                     false,
	"api\u212aey=fakefake":               false,
	"\u017fecret=fakefake":               false,
	"--token fakefake":                   true,
	`x---secret="ab"`:                    true,
	"--token abc":                        false,
	"--token= abcd":                      false,
	"--password-file x.txt":              false,
	"bearer authentication":              true,
	"Bearer 123456789":                   false,
	"unbearer 1234567890":                false,
	"ghp_" + strings.Repeat("x", 20):     true,
	"ghp_" + strings.Repeat("x_", 20):    false,
	"ghp_tooshort":                       false,
	"akia" + strings.Repeat("X", 16):     true,
	"AKIA" + strings.Repeat("X", 17):     false,
	"xHTTPS://user:fake@example.test":    true,
	"http://:::@example.test":            true,
	"http://:a:@example.test":            false,
	"https://user@example.test":          false,
	"https://example.test:8080/a@b":      false,
	"postgres://user:fake@example.test/": false,
}

func TestShaped(t *testing.T) {
	for text, want := range examples {
		if got := Shaped(text); got != want {
			t.Errorf("Shaped(%q) = %v", text, got)
		}
	}
}

var shapes = regexp.MustCompile(`\b(api[_-]?key|access[_-]?token|auth|authorization|password|secret) *[:=] *[^ ,}"']{4}` +
	`|--(api[_-]?key|token|password|secret)(=| +)[^ ]{4}|\bbearer +[\w.-]{10}` +
	`|\b(gh[pousr]_[a-z0-9]{20,}|akia[a-z0-9]{16})\b|https?://[^ /@]+:[^ /@]+@`)

// naive states the shapes as a pattern, over one ASCII character a code unit.
func naive(text string) bool {
	var units strings.Builder
	for _, r := range text {
		switch {
		case strings.ContainsRune("\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff", r), 0x2000 <= r && r <= 0x200a:
			units.WriteByte(' ')
		case r > 0xffff:
			units.WriteString("##")
		case r >= utf8.RuneSelf:
			units.WriteByte('#')
		default:
			units.WriteRune(r)
		}
	}
	return shapes.MatchString(strings.ToLower(units.String()))
}

func TestAgreesWithThePattern(t *testing.T) {
	piece := rapid.SampledFrom(append([]string{"--", "-", "_", " ", "\u3000", ":", "=", "@", "/", ",", `"`, "😀", "é", "ab",
		"Token", "Bearer ", "ghs_", "AKIA", "01234567", "http://", "httpS://"}, assignmentKeys...))
	rapid.Check(t, func(t *rapid.T) {
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 1, 8), 50, 50).Draw(t, "texts") {
			if text := strings.Join(pieces, ""); Shaped(text) != naive(text) {
				t.Fatalf("Shaped(%q) = %v", text, Shaped(text))
			}
		}
	})
}

func FuzzShaped(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Shaped(text); utf8.ValidString(text) && got != naive(text) {
			t.Fatalf("Shaped(%q) = %v", text, got)
		}
	})
}

func BenchmarkShaped(b *testing.B) {
	text := strings.Repeat("packages/shop/basket.spec.ts > basket > adds an item to a saved basket ", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Shaped(text)
	}
}
