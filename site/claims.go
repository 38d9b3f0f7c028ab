package site

import (
	"fmt"
	"html"
	"html/template"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/finding"
)

// claim is the layouts' only way to show a status: the core's own words, marked
// so that a verifier finds them. A claim that the core does not make shows nothing.
func (s *model) claim(kind, subject string, field ...any) template.HTML {
	claim, made := s.Report.Claim(kind, subject, joinField(field))
	switch {
	case !made:
		return ""
	case claim.Value == "":
		return claimElement("span", "", claim)
	}
	return claimElement("span", ` class="status"`, claim)
}

func joinField(parts []any) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = fmt.Sprint(part)
	}
	return strings.Join(texts, "/")
}

func claimElement(tag, attributes string, claim core.Claim) template.HTML {
	if claim.Value != "" {
		attributes += ` data-value="` + html.EscapeString(claim.Value) + `"`
	}
	return template.HTML("<" + tag + ` data-claim="` + html.EscapeString(claim.Key) + `"` + attributes + ">" + html.EscapeString(claim.Text) + "</" + tag + ">")
}

// claimLedger notes what the verifier will find in each published file.
type claimLedger struct {
	mu     sync.Mutex
	counts map[string]int
	faults map[string]finding.List
}

// checkingClaims makes the verifier's check of each page before it is
// published, so that a project's own layout cannot make an honest site fail it.
func (s *model) checkingClaims(emit Emit) Emit {
	if s.claims.counts == nil {
		s.claims.counts, s.claims.faults = map[string]int{}, map[string]finding.List{}
	}
	return func(name string, data []byte) error {
		count, faults := s.Report.CheckPage(name, data)
		s.claims.mu.Lock()
		delete(s.claims.counts, name)
		if delete(s.claims.faults, name); len(faults) > 0 {
			s.claims.faults[name] = faults
		}
		if count > 0 {
			s.claims.counts[name] = count
		}
		s.claims.mu.Unlock()
		return emit(name, data)
	}
}

// claimFaults gives one finding for each file, in its author's terms.
func (s *model) claimFaults() (findings finding.List) {
	for name, faults := range s.claims.faults {
		f := faults[0]
		f.File = s.holders[strings.ToLower(name)]
		if len(faults) > 1 {
			f.Detail += fmt.Sprintf(" (and %d more)", len(faults)-1)
		}
		f.Remedy = "a page or layout that replaces a built-in one must keep its shortcode, such as {{< matrix >}}, and may write no data-claim of its own"
		findings = append(findings, f)
	}
	return findings
}
