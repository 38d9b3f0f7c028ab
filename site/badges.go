package site

import (
	"fmt"
	"html"
	"strings"

	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/stage"
	"github.com/reverify-dev/reverify/site/internal/links"
)

// badge shows one stage or one verdict. There is none for "overall", or for a
// recipe as a whole: that would be the green badge that asks to be believed.
type badge struct {
	file, label string
	claim       core.Claim
	target      string // the URL of its evidence, from the site's root
}

func (s *Site) recipeBadges(r *recipeView) []badge {
	one := func(name, label, field, anchor string) badge {
		claim, _ := s.Report.Claim("recipe", r.ID, field)
		return badge{"badges/recipes/" + r.ID + "/" + name + ".svg", label, claim, r.URL() + anchor}
	}
	badges := []badge{one("structural", "structural checks", "structural", "#checks")}
	for _, agent := range adapter.All() {
		for _, st := range stage.All() {
			badges = append(badges, one(agent.ID+"-"+string(st), agent.ID+" "+string(st), agent.ID+"/"+string(st), "#agent-"+agent.ID))
		}
	}
	return badges
}

// runBadges have paths that stay the same from run to run, for a README to use.
func (s *Site) runBadges(latest *core.Receipt) (badges []badge) {
	folder := "badges/receipts/" + segment(latest.Profile) + "/" + segment(latest.Environment) + "/"
	for _, verdict := range []string{"correctness", "performance", "safety", "inventory"} {
		claim, _ := s.Report.Claim("receipt", latest.Name, verdict)
		badges = append(badges, badge{folder + verdict + ".svg", verdict, claim, pageURL("receipts", latest.Name)})
	}
	return badges
}

// segment makes one safe folder name of any text.
func segment(text string) string {
	name := strings.Trim(shorten(urlize(strings.ReplaceAll(text, "/", "-")), 60), ".…")
	if name == "" {
		return "-"
	}
	return name
}

// allBadges leaves out those whose paths two series would share: one run must not stand for another.
func (s *Site) allBadges() []badge {
	var all, distinct []badge
	for _, r := range s.recipes {
		all = append(all, s.recipeBadges(r)...)
	}
	for _, latest := range s.Latest() {
		all = append(all, s.runBadges(latest)...)
	}
	uses := map[string]int{}
	for _, b := range all {
		uses[strings.ToLower(b.file)]++
	}
	for _, b := range all {
		if uses[strings.ToLower(b.file)] == 1 {
			distinct = append(distinct, b)
		}
	}
	return distinct
}

func (s *Site) badgeFiles() (files []string) {
	for _, b := range s.allBadges() {
		files = append(files, b.file)
	}
	return files
}

var badgeColours = map[string]string{
	"passing": "#136c38", "passed": "#136c38", "failing": "#b8221b", "failed": "#b8221b", "no_confidence": "#6f36b8",
}

func (s *Site) emitBadges(emit Emit) error {
	badges := s.allBadges()
	return inParallel(len(badges), func(i int) error {
		b := badges[i]
		colour := badgeColours[b.claim.Value]
		if colour == "" {
			colour = "#6c7684"
		}
		// Labels and statuses are ASCII, and textLength makes any font fit the estimate.
		left, right := len(b.label)*6+14, len(b.claim.Text)*6+14
		status := claimElement("text", fmt.Sprintf(` x="%d" y="14" textLength="%d"`, left+6, right-12), b.claim)
		return emit(b.file, fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="20" font-family="sans-serif" font-size="11" fill="#fff">`+
			`<a href="%s"><rect width="%[1]d" height="20" rx="3" fill="#39414d"/><rect x="%[3]d" width="%d" height="20" rx="3" fill="%s"/>`+
			`<text x="6" y="14" textLength="%d">%s</text>%s</a></svg>`,
			left+right, html.EscapeString(links.Root("/"+b.file)+b.target[1:]), left, right, colour, left-12, b.label, status))
	})
}

// snippets is the Markdown that puts badges elsewhere, each linked to its evidence.
func (s *Site) snippets(badges []badge, target string) string {
	var out strings.Builder
	for _, b := range badges {
		if target != "" {
			b.target = target
		}
		if s.files[b.file] {
			fmt.Fprintf(&out, "[![%s](%s)](%s)\n", b.label, s.absolute(links.Link{Path: "/" + b.file}.String()), s.absolute(b.target))
		}
	}
	return out.String()
}

// BadgeSnippets is the Markdown for the recipe's badges.
func (r *recipeView) BadgeSnippets() string { return r.site.snippets(r.site.recipeBadges(r), "") }

// BadgeSnippets is the Markdown for the badges of a series. They lead to its history, which outlasts any run.
func (s *Site) BadgeSnippets(latest *core.Receipt) string {
	return s.snippets(s.runBadges(latest), "/receipts/")
}
