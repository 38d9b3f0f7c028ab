package site

import (
	"fmt"
	"html"
	"html/template"
	"path"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/stage"
	"github.com/reverify-dev/reverify/site/internal/links"
	"github.com/reverify-dev/reverify/site/internal/shortcode"
)

func (s *model) layoutFuncs() template.FuncMap {
	return template.FuncMap{
		"markdownify":  func(text any) template.HTML { return template.HTML(shortcode.Markdownify(fmt.Sprint(text))) },
		"claim":        s.claim,
		"hashClaim":    s.hashClaim,
		"adapters":     adapter.All,
		"stages":       stage.All,
		"schemas":      schemaFiles,
		"rawURL":       func(sha256 string) string { return "/" + core.EvidencePath(sha256) },
		"pageURL":      pageURL,
		"where":        withStatus,
		"hash":         shortHash,
		"when":         formatTime,
		"duration":     receipt.WallMS.Format,
		"milliseconds": func(n int64) float64 { return float64(n) },
		"count":        count,
		"words":        func(text any) string { return strings.NewReplacer("_", " ", "-", " ").Replace(fmt.Sprint(text)) },
		"capital":      func(text any) string { return capital(fmt.Sprint(text)) },
		"base":         path.Base,
		"join":         func(separator string, list []string) string { return strings.Join(list, separator) },
		"first":        first,
		"beyond":       func(n int, list any) int { return max(reflect.ValueOf(list).Len()-n, 0) },
		"list":         func(values ...any) []any { return values },
	}
}

// pageURL is the address of a recipe's, a record's or a receipt's page.
func pageURL(section, name string) string { return links.Link{Path: routeIn(section, name)}.String() }

func routeIn(section, name string) string { return "/" + section + "/" + name + "/" }

func withStatus(status finding.Status, findings finding.List) (found finding.List) {
	for _, f := range findings {
		if f.Status == status {
			found = append(found, f)
		}
	}
	return found
}

// first cuts a list short, so that thousands of anything cannot make a page heavy.
func first(n int, list any) any {
	value := reflect.ValueOf(list)
	return value.Slice(0, min(n, value.Len())).Interface()
}

const hashAttributes = ` class="hash" title="Click to copy in full"`

func shortHash(hash string) template.HTML {
	return template.HTML("<code" + hashAttributes + ">" + html.EscapeString(hash) + "</code>")
}

func (s *model) hashClaim(kind, subject, field string) template.HTML {
	if claim, made := s.Report.Claim(kind, subject, field); made {
		return claimElement("code", hashAttributes, claim)
	}
	return ""
}

// formatTime writes a time, or a record's text for one, in UTC.
func formatTime(value any) string {
	instant, _ := value.(time.Time)
	if text, isText := value.(string); isText {
		var ok bool
		if instant, ok = parseTime(text); !ok {
			return text
		}
	}
	return instant.UTC().Format("2 Jan 2006, 15:04:05 UTC")
}

func parseTime(text string) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// shorten keeps the start of a text, in at most limit characters.
func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return strings.TrimRight(string(runes[:limit-1]), " ") + "…"
	}
	return text
}
