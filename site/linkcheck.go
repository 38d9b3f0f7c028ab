package site

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/site/internal/frontmatter"
	"github.com/reverify-dev/reverify/site/internal/links"
)

// fault is a failed finding that has yet to be given its file.
type fault struct {
	code           string
	line           int
	detail, remedy string
}

func (f fault) at(file string) finding.Finding {
	return finding.Finding{Status: finding.Failed, Code: f.code, File: file, Line: f.line, Detail: f.detail, Remedy: f.remedy}
}

// published reports whether a host would answer at a path. Hosts add a folder's closing slash.
func (s *model) published(route string) bool {
	return s.byRoute[route] != nil || s.files[fileOf(route)] || s.files[route[1:]+"/index.html"]
}

// keepUnsettled stores only the links that need a second look, since a page
// has dozens and nearly all lead plainly to a known route.
func (s *model) keepUnsettled(p *page, found links.Page) {
	slices.Sort(found.IDs)
	p.reached.ids = found.IDs
	for _, link := range found.Links {
		settled := s.published(link.Path) && (link.Anchor == "" || link.Path == p.Route && p.hasAnchor(link.Anchor))
		if !settled {
			p.reached.unsettled = append(p.reached.unsettled, links.Link{Path: strings.Clone(link.Path), Anchor: strings.Clone(link.Anchor)})
		}
	}
}

func (p *page) hasAnchor(anchor string) bool {
	_, found := slices.BinarySearch(p.reached.ids, anchor)
	return found || strings.EqualFold(anchor, "top")
}

func (s *model) findings() finding.List {
	findings := slices.Concat(s.faults, s.claimFaults())
	for _, p := range s.pages {
		for _, f := range p.reached.faults {
			findings = append(findings, f.at(p.origin()))
		}
		for _, link := range p.reached.unsettled {
			if f, broken := s.judge(p, link); broken {
				findings = append(findings, f.at(p.origin()))
			}
		}
	}
	return findings.Sorted()
}

func (s *model) judge(p *page, link links.Link) (f fault, broken bool) {
	written, known := p.reached.written[link]
	if !known {
		written = link.String()
	}
	target := s.byRoute[link.Path]
	if target == nil {
		target = s.byRoute[strings.TrimSuffix(strings.TrimSuffix(link.Path, "index.html"), "/")+"/"]
	}
	switch {
	case !s.published(link.Path):
		f = fault{"BROKEN_LINK", 0, fmt.Sprintf("the link %q leads to nothing that is published", written), "correct it; a draft is not published, and letter case counts"}
	case target == nil, target.hasAnchor(link.Anchor):
		return fault{}, false
	case p.Data != nil:
		return fault{}, false // the core judges a recipe's anchors, by the recipe format's own rules
	default:
		f = fault{"BROKEN_LINK", 0, fmt.Sprintf("the link %q names a heading that %s does not have", written, target.origin()), "correct the part after #"}
	}
	if p.Source != "" {
		f.line = s.lineIn(p.Source, "]("+written+")", "]("+written, `"`+written+`"`, written, link.Path, path.Base(link.Path))
	}
	return f, true
}

// lineIn finds a line again once a fault needs one, which saves keeping positions for every link.
func (s *model) lineIn(source string, spellings ...string) int {
	data, _ := s.read(source, maxPageBytes)
	data, _ = frontmatter.Decode(data) // it was readable a moment ago; if not, there is no line
	for _, spelling := range spellings {
		if line := lineWith(data, spelling); line > 0 {
			return line
		}
	}
	return 0
}

func lineWith(data []byte, text string) int {
	at := bytes.Index(data, []byte(text))
	if at < 0 {
		return 0
	}
	return bytes.Count(data[:at], []byte("\n")) + 1
}
