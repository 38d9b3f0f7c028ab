package journal

import (
	"regexp"
	"sync"
)

// Prose is searched under the usual roots only, so that "GET /api/users" survives.
var rootedPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w./~-])(?:file://|[A-Za-z]:[\\/]|\\\\\w|/(?:home|Users|root|tmp|var|private|opt|usr|etc|` +
		`mnt|media|srv|run|nix|Volumes|work|workspaces?|builds)/)(?:[^\s"'` + "`" + `]*[^\s"'` + "`" + `.,;:)])?`)
})

// hidePaths replaces absolute paths in what a person wrote. The ledger keeps
// the text as typed; ids are of the published form, so a reader can redo them.
func hidePaths(text string) string { return rootedPath().ReplaceAllString(text, "$1<path>") }

func hideEachPath(texts []string) []string {
	hidden := make([]string, len(texts))
	for i, text := range texts {
		hidden[i] = hidePaths(text)
	}
	return hidden
}

func (it Item) published() Item {
	it.Goal, it.Criteria = hidePaths(it.Goal), hideEachPath(it.Criteria)
	it.Runs, it.Checkpoints, it.Closures = list(it.Runs), list(it.Checkpoints), list(it.Closures)
	for i, run := range it.Runs {
		it.Runs[i] = run.published()
	}
	for i, closure := range it.Closures {
		it.Closures[i] = closure.published()
	}
	return it
}

func (r Run) published() Run {
	r.PortNames = list(r.PortNames)
	return r
}

func (c Closure) published() Closure {
	c.Goal, c.Criteria = hidePaths(c.Goal), hideEachPath(c.Criteria)
	c.Reason, c.By, c.Evidence = hidePaths(c.Reason), hidePaths(c.By), list(c.Evidence)
	return c
}
