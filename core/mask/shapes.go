package mask

import (
	"iter"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/credential"
)

// shapeSpans adds the receipt format's shapes, each to the end of its value.
func shapeSpans(spans []span, s string) []span {
	reached := 0 // so that one long value is walked once
	for match := range credential.Matches(s) {
		if match.Open {
			reached = valueEnd(s, max(reached, match.End))
			match.End = reached
		}
		spans = append(spans, span{match.Start, match.End})
	}
	return spans
}

// valueEnd is where an unquoted value stops: at whitespace, or at a quote that
// closes the string around it.
func valueEnd(s string, at int) int {
	for ; at < len(s) && credential.SpaceAt(s, at) == 0; at++ {
		if isQuote(s[at]) && (at+1 == len(s) || !credential.IsWord(s[at+1])) {
			break
		}
	}
	return at
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// userInfoSpans adds what stands before the "@" in a URL of any scheme. A name
// with no password goes too, since that is how tokens are often passed.
func userInfoSpans(spans []span, s string) []span {
	for at := range occurrences(s, "://") {
		start := at + len("://")
		end := start
		for end < len(s) && s[end] != '/' && s[end] != '"' && credential.SpaceAt(s, end) == 0 {
			end++
		}
		if sign := strings.LastIndexByte(s[start:end], '@'); sign > 0 {
			spans = append(spans, span{start, start + sign})
		}
	}
	return spans
}

// privateKeySpans adds PEM and PGP private keys. A block that was cut short
// runs to the end of the text.
func privateKeySpans(spans []span, s string) []span {
	const dashes = "-----"
	reached := 0
	for start := range occurrences(s, dashes+"BEGIN ") {
		label, _, _ := strings.Cut(s[start+len(dashes):min(len(s), start+64)], dashes)
		if start < reached || !strings.Contains(label, "PRIVATE KEY") {
			continue
		}
		_, rest, _ := strings.Cut(s[start:], dashes+"END ")
		_, rest, _ = strings.Cut(rest, dashes)
		reached = len(s) - len(rest)
		spans = append(spans, span{start, reached})
	}
	return spans
}

// tokenPrefixes are the openings of tokens that name their own issuer, and
// "eyJ", with which a JSON Web Token starts.
var tokenPrefixes = []string{"github_pat_", "glpat-", "sk-", "sk_live_", "rk_live_", "xoxb-", "xoxp-", "xoxa-",
	"npm_", "pypi-", "hf_", "AIza", "eyJ"}

func tokenSpans(spans []span, s string) []span {
	for _, prefix := range tokenPrefixes {
		end := 0
		for start := range occurrences(s, prefix) {
			if start < end || start > 0 && isNameByte(s[start-1]) && s[start-1] != '.' {
				continue
			}
			for end = start; end < len(s) && isNameByte(s[end]); {
				end++
			}
			token := strings.TrimRight(s[start:end], ".")
			if looksRandom(token[len(prefix):]) && (prefix != "eyJ" || strings.Count(token, ".") >= 2) {
				spans = append(spans, span{start, start + len(token)})
			}
		}
	}
	return spans
}

// looksRandom tells a generated token from words, as in "npm_config_user_agent".
func looksRandom(s string) bool {
	return len(s) >= 20 && (strings.ContainsAny(s, "0123456789") || !strings.ContainsAny(s, "_-. "))
}

// occurrences yields the offset of each part in s, without overlaps.
func occurrences(s, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			next := strings.Index(s[at:], part)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}
