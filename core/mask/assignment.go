package mask

import (
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/credential"
)

// assignmentSpans adds NAME=value, name: value, "name": "value" and
// --name value, wherever the name says that the value is secret.
func assignmentSpans(spans []span, s string) []span {
	for at := 0; at < len(s); {
		start := at
		for at < len(s) && isNameByte(s[at]) {
			at++
		}
		if at == start {
			at++
		} else if found, ok := assignmentAt(s, start, at); ok {
			spans = append(spans, found)
			at = found.end
		}
	}
	return spans
}

func assignmentAt(s string, start, at int) (span, bool) {
	name := s[start:at]
	if quote := quoteAt(s, at); quote != "" {
		at += len(quote)
		if strings.HasSuffix(s[:start], quote) {
			start -= len(quote)
		}
	}
	sign, at := signAt(s, at)
	isFlag := sign == "" && strings.HasPrefix(name, "--") && at < len(s) && s[at-1] == ' ' && s[at] != '-'
	if sign == "" && !isFlag || !isSecretName(name) {
		return span{}, false
	}
	if quote := quoteAt(s, at); quote != "" {
		end := quotedEnd(s, at+len(quote), quote)
		return span{start, end}, !isPlaceholder(strings.TrimSuffix(s[at+len(quote):end], quote))
	}
	// What follows is judged by its opening, so that a refusal costs little.
	opening := s[at:valueEnd(s[:min(len(s), at+64)], at)]
	switch value := strings.TrimRight(opening, ",;)}]"); {
	case isPlaceholder(value), sign == ":" && name == "token" && !looksRandom(value): // "unexpected token: x"
		return span{}, false
	case slices.Contains([]string{"basic", "bearer", "token", "digest", "negotiate"}, strings.ToLower(value)):
		at = skipBlanks(s, at+len(value))
	}
	return span{start, valueEnd(s, at)}, true
}

// signAt reads the sign of an assignment, and the blanks around it. A
// comparison or a scope operator is none.
func signAt(s string, at int) (sign string, end int) {
	at = skipBlanks(s, at)
	if at == len(s) || s[at] != ':' && s[at] != '=' || at+1 < len(s) && s[at+1] == s[at] {
		return "", at
	}
	sign = s[at : at+1]
	if strings.HasPrefix(s[at:], ":=") || strings.HasPrefix(s[at:], "=>") {
		sign = s[at : at+2]
	}
	return sign, skipBlanks(s, at+len(sign))
}

// quoteAt also knows the quote of JSON that is itself inside a JSON string.
func quoteAt(s string, at int) string {
	switch {
	case at < len(s) && isQuote(s[at]):
		return s[at : at+1]
	case strings.HasPrefix(s[at:], `\"`):
		return `\"`
	}
	return ""
}

// quotedEnd is just past the closing quote, or else the end of the line.
func quotedEnd(s string, at int, quote string) int {
	for ; at < len(s) && s[at] != '\n' && s[at] != '\r'; at++ {
		if strings.HasPrefix(s[at:], quote) {
			return at + len(quote)
		}
		if s[at] == '\\' && at+1 < len(s) && (isQuote(s[at+1]) || s[at+1] == '\\') {
			at++
		}
	}
	return at
}

func isSecretName(name string) bool {
	// Only the end counts: password_length and token.go hold no secret.
	lower := strings.TrimRight(strings.ToLower(name), "_0123456789")
	for _, ending := range []string{"token", "secret", "password", "passwd", "passphrase", "credential", "credentials",
		"authorization", "_auth", "_pass", "_pwd", "secret_key_base"} {
		if strings.HasSuffix(lower, ending) {
			return true
		}
	}
	// Most keys are those of maps and tables, so this word needs company.
	kind, isKey := strings.CutSuffix(lower, "key")
	if isKey && strings.HasSuffix(kind, "_") && name == strings.ToUpper(name) {
		return true
	}
	kind = strings.TrimRight(kind, "_-.")
	return lower == "auth" || isKey && slices.ContainsFunc(
		[]string{"api", "access", "secret", "private", "signing", "encryption", "master", "account", "license"},
		func(word string) bool { return strings.HasSuffix(kind, word) })
}

// isPlaceholder reports whether a value only says where the secret is, or that
// there is none.
func isPlaceholder(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok {
		return strings.HasPrefix(name, "{") || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	return strings.Trim(value, "*") == "" || value == "{" || value == "[" || isPlainWord(value)
}

func isPlainWord(value string) bool {
	return len(value) < 10 &&
		slices.Contains([]string{"true", "false", "null", "nil", "none", "undefined"}, strings.ToLower(value))
}

func isNameByte(c byte) bool { return credential.IsWord(c) || c == '-' || c == '.' }

func skipBlanks(s string, at int) int {
	for at < len(s) && (s[at] == ' ' || s[at] == '\t') {
		at++
	}
	return at
}
