package site

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/site/internal/links"
)

func (s *model) badgeFiles() (files []string) {
	for _, b := range s.Report.Badges() {
		files = append(files, b.File)
	}
	return files
}

var badgeColours = map[string]string{
	"passing": "#136c38", "passed": "#136c38", "failing": "#b8221b", "failed": "#b8221b", "no_confidence": "#6f36b8",
}

func (s *model) emitBadges(emit Emit) error {
	badges := s.Report.Badges()
	return inParallel(len(badges), func(i int) error {
		b := badges[i]
		// Labels and statuses are ASCII, and textLength makes any font fit the estimate.
		left, right := len(b.Label)*6+14, len(b.Claim.Text)*6+14
		status := claimElement("text", fmt.Sprintf(` x="%d" y="14" textLength="%d"`, left+6, right-12), b.Claim)
		target := links.Root("/"+b.File) + links.Link{Path: b.Route, Anchor: b.Anchor}.String()[1:]
		return emit(b.File, fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" font-family="sans-serif" font-size="11" fill="#fff">`+
			`<a href="%s"><rect width="%[1]d" height="20" rx="3" fill="#39414d"/><rect x="%[3]d" width="%d" height="20" rx="3" fill="%s"/>`+
			`<text x="6" y="14" textLength="%d">%s</text>%s</a></svg>`,
			left+right, html.EscapeString(target), left, right, cmp.Or(badgeColours[b.Claim.Value], "#6c7684"), left-12, b.Label, status))
	})
}

func (s *model) indexBadges() map[string][]core.Badge {
	byRoute := map[string][]core.Badge{}
	for _, b := range s.Report.Badges() {
		byRoute[b.Route] = append(byRoute[b.Route], b)
	}
	return byRoute
}

// BadgeSnippets is the Markdown that puts the badges of a recipe or of a latest
// run elsewhere, each linked to its evidence.
func (s *model) BadgeSnippets(section, name string) string {
	var out strings.Builder
	for _, b := range s.badges[routeIn(section, name)] {
		target := links.Link{Path: b.Route, Anchor: b.Anchor}
		if section == "receipts" {
			target.Path = "/receipts/" // the history outlasts any one run
		}
		fmt.Fprintf(&out, "[![%s](%s)](%s)\n", b.Label, s.absolute(links.Link{Path: "/" + b.File}.String()), s.absolute(target.String()))
	}
	return out.String()
}
