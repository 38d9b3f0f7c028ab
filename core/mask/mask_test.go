package mask_test

import (
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/mask"
)

const secretValue = "plum-tree-77"

var masker = mask.New(
	[]string{"DEPLOY_KEY=" + secretValue, "MAX_TOKENS=4096", "TOKENIZERS_PARALLELISM=false", "EDITOR=nano"},
	map[string]string{"/home/u": "~", "/home/u/tmp/": "<tmp>", "/tmp": "<tmp>", "/": "<root>", `C:\Users\u`: "~", "/a": "<folder>"},
)

var masked = map[string]string{
	"rejects password=example-one twice":                     "rejects <redacted> twice",
	"GITHUB_TOKEN=fake make":                                 "<redacted> make",
	"export STRIPE_KEY='a b'; run":                           "export <redacted>; run",
	`{"password": "a \" b", "user": "u"}`:                    `{<redacted>, "user": "u"}`,
	`"{\"clientSecret\":\"a b\"}"`:                           `"{<redacted>}"`,
	`:api_key => "fake"`:                                     ":<redacted>",
	`password="open` + "\nnext":                              "<redacted>\nnext",
	`--token "two words" -v`:                                 "<redacted> -v",
	"--client-secret fake -v":                                "<redacted> -v",
	"Authorization: Bearer fake0fake0fake/+= sent":           "<redacted> sent",
	"curl -H 'Authorization: Basic ZmFrZQ==' x":              "curl -H '<redacted>' x",
	"GET https://ci:fake@shop.example/api":                   "GET https://<redacted>@shop.example/api",
	"postgres://u:p@ss@db.example/x":                         "postgres://<redacted>@db.example/x",
	"use ghp_" + strings.Repeat("x", 36) + ".":               "use <redacted>.",
	"use sk-" + strings.Repeat("x1", 16) + ".":               "use <redacted>.",
	"eyJ0000000000.eyJ0000000000.fake":                       "<redacted>",
	"a\n" + pem("BEGIN") + "\nZmFrZQ\n" + pem("END") + "\nb": "a\n<redacted>\nb",
	"a\n" + pem("BEGIN") + "\nZmFr":                          "a\n<redacted>",
	"sent x" + secretValue + "y":                             "sent x<redacted>y",
	"secret:\n" + `"password": "x"`:                          "<redacted>",
	"auth\u00a0=/a":                                          "<redacted>",
	"/home/u/tmp/x and /home/u/y in /tmp.":                   "<tmp>/x and ~/y in <tmp>.",
	`cc -I/home/u/inc "a\n/home/u"`:                          `cc -I~/inc "a\n~"`,
	"\x1b[1;31m/home/u/x file:///home/u/x":                   "\x1b[1;31m~/x file://~/x",
	`C:\Users\u\a C:/Users/u/a "C:\\Users\\u\\a"`:            `~\a ~/a "~\\a"`,
}

func pem(edge string) string { return "-----" + edge + " EC PRIVATE KEY-----" }

func TestMasks(t *testing.T) {
	for text, want := range masked {
		if got, changed := masker.Text(text); got != want || !changed {
			t.Errorf("Text(%q) = %q, %v; want %q", text, got, changed, want)
		}
	}
}

func TestLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range []string{
		"", "unexpected token: }", "unexpected token: identifier", "max_tokens=4096 is false in nano",
		"key: value, sort_key=name", "token == want", "lexer::token::tests", "token.go:12: wrong", `"password": null`,
		`"password": ""`, "GITHUB_TOKEN=$TOKEN", "GITHUB_TOKEN: ${{ secrets.X }}", "--password-file x.txt",
		"npm_config_user_agent_string_here", "task-0123456789012345678901", "https://example.test:8080/a@b",
		"/var/tmp/x /tmpfs /home/user /home/u.old ./tmp", "-----BEGIN PUBLIC KEY-----",
	} {
		if got, changed := masker.Text(text); got != text || changed {
			t.Errorf("Text(%q) = %q, %v", text, got, changed)
		}
	}
}

// Each of these takes minutes if a rule reads the same run again and again.
func TestLongRepeats(t *testing.T) {
	for _, unit := range []string{"auth:", "http://:", "token:", "token=$", "sk-", ".sk-", pem("BEGIN"), "--token ", `token="${`, "a_token='"} {
		if got, _ := masker.Text(strings.Repeat(unit, 100_000)); credential.Shaped(got) {
			t.Errorf("repeating %q leaves a credential shape", unit)
		}
	}
}

func FuzzText(f *testing.F) {
	for text := range masked {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, changed := masker.Text(text)
		if credential.Shaped(got) || strings.Contains(got, secretValue) || changed != (got != text) {
			t.Fatalf("Text(%q) = %q, %v", text, got, changed)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := strings.Repeat("basket.spec.ts:12: expected the total to be 3, but it is 4; see https://example.test/a\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		masker.Text(text)
	}
}

func TestWithin(t *testing.T) {
	for text, want := range map[string]string{
		"short":                           "short",
		"a long text with " + secretValue: "a long text with <re…",
		strings.Repeat("é", 20):           strings.Repeat("é", 10) + "…",
		"AKIA" + strings.Repeat("X", 30):  "<redacted>…",
	} {
		if got := masker.Within(text, 23); got != want {
			t.Errorf("Within(%q) = %q, want %q", text, got, want)
		}
	}
}
