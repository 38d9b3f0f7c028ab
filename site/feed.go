package site

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	feedFile    = "feed.xml"
	feedEntries = 50
)

type feedLink struct {
	Rel  string `xml:"rel,attr,omitempty"`
	Href string `xml:"href,attr"`
}

type feedEntry struct {
	ID      string   `xml:"id"`
	Title   string   `xml:"title"`
	Updated string   `xml:"updated"`
	Link    feedLink `xml:"link"`
	Summary string   `xml:"summary"`
}

// emitFeed writes an Atom feed of the latest evidence. Its times are the evidence's own.
func (s *model) emitFeed(emit Emit) error {
	var entries []feedEntry
	add := func(source, title string, at time.Time, address, summary string) {
		entries = append(entries, feedEntry{
			"urn:sha256:" + s.Publication.Hashes[source], title, at.UTC().Format("2006-01-02T15:04:05.000Z"), feedLink{Href: s.absolute(address)}, summary,
		})
	}
	for _, r := range s.Report.Receipts {
		summary := r.Summary
		for _, sentence := range r.Run.Sentences() {
			summary += " " + sentence.Text
		}
		add(r.Path, r.Profile+": "+r.Summary, r.Bundle.Receipt.Time(), pageURL("receipts", r.Name), summary)
	}
	for _, r := range s.recordIDs {
		if r.Record == nil {
			continue
		}
		if at, dated := parseTime(cmp.Or(r.Record.ReviewedAt, r.Record.FinishedAt)); dated {
			stages := r.Record.Stages
			add(r.Path, r.Title(), at, r.URL(), fmt.Sprintf("This record is %s. It says: installation %s, execution %s, outcome %s.",
				r.State, stages.Installation, stages.Execution, stages.Outcome))
		}
	}
	slices.SortFunc(entries, func(a, b feedEntry) int {
		return cmp.Or(strings.Compare(b.Updated, a.Updated), strings.Compare(a.Link.Href, b.Link.Href))
	})
	feed := struct {
		XMLName xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
		ID      string      `xml:"id"`
		Title   string      `xml:"title"`
		Updated string      `xml:"updated"`
		Author  string      `xml:"author>name"`
		Links   []feedLink  `xml:"link"`
		Entries []feedEntry `xml:"entry"`
	}{
		ID: s.absolute("/" + feedFile), Title: "New evidence: " + s.Title, Updated: "1970-01-01T00:00:00Z", Author: s.Title,
		Links:   []feedLink{{"self", s.absolute("/" + feedFile)}, {"", s.absolute("/")}},
		Entries: entries[:min(len(entries), feedEntries)],
	}
	if s.origin == "" {
		feed.ID = "urn:reverify:feed:" + url.PathEscape(s.Title) // an id must be absolute
	}
	if len(entries) > 0 {
		feed.Updated = entries[0].Updated
	}
	return emitXML(emit, feedFile, feed)
}
