package testreport

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

// namer cleans the text of reports, and remembers it, since thousands of tests
// share one suite, file or failure.
type namer struct {
	Project
	ids        map[*scope]joined
	parts      map[string]string
	files      map[string]string
	signatures map[attempt]*string
	goFiles    *goFiles
}

// joined is an id so far, and the last part of it.
type joined struct{ text, last string }

func newNamer(project Project) *namer {
	return &namer{project, map[*scope]joined{}, map[string]string{}, map[string]string{}, map[attempt]*string{}, newGoFiles(project)}
}

func (n *namer) file(reported string) string {
	file, known := n.files[reported]
	if !known && reported != "" {
		file = n.relativeFile(reported)
		n.files[reported] = file
	}
	return file
}

// fileOf gives a test's file, or else its report's.
func (n *namer) fileOf(e *entry, report *Report) string {
	file := ""
	if report.Format == GoTest {
		file = n.goFiles.find(e.file, e.name.name)
	} else {
		file = n.file(e.file)
	}
	return cmp.Or(file, n.file(report.Path), "report")
}

// id joins a test's scopes.
func (n *namer) id(test *scope) joined { return n.extend(n.outerID(test.parent), n.clean(test)) }

// outerID is id for a scope that tests share. It works outwards in without
// recursion, since a report may nest without bound.
func (n *namer) outerID(innermost *scope) (id joined) {
	var pending []*scope
	for s := innermost; s != nil; s = s.parent {
		var known bool
		if id, known = n.ids[s]; known {
			break
		}
		pending = append(pending, s)
	}
	for i := len(pending) - 1; i >= 0; i-- {
		s := pending[i]
		part, known := n.parts[s.name]
		if s.isFile {
			part = n.clean(s)
		} else if !known {
			part = n.clean(s)
			n.parts[s.name] = part
		}
		id = n.extend(id, part)
		n.ids[s] = id
	}
	return id
}

func (n *namer) clean(s *scope) string {
	if s.isFile {
		return n.file(s.name)
	}
	text := withoutGUIDs(n.Text(s.name))
	if text == pathPlaceholder { // a suite that is named after its file in another checkout
		if _, found := n.inRepository(s.name); found {
			return n.file(s.name)
		}
	}
	return text
}

// extend adds a part to an id, leaving out what the formats say twice: a class
// as suite and classname, a file as path and suite, a class before each method.
func (n *namer) extend(id joined, part string) joined {
	switch {
	case part == "":
		return id
	case id.text == "":
		return joined{part, part}
	case part == id.last || strings.HasSuffix(id.last, "/"+part):
		return id
	case strings.HasPrefix(part, id.last+".") || strings.HasPrefix(part, id.last+"::"):
		return joined{n.fit(strings.TrimSuffix(id.text, id.last)+part, receipt.MaxTextLength), part}
	}
	return joined{n.fit(id.text+separator+part, receipt.MaxTextLength), part}
}

func (n *namer) appendAttempts(all []receipt.Attempt, testID string, attempts []attempt) []receipt.Attempt {
	phase := receipt.Primary
	for _, a := range attempts {
		var signature *string
		if key := (attempt{status: a.status, message: a.message}); isTrouble(a.status) {
			if signature = n.signatures[key]; signature == nil {
				signature = new(n.signature(a))
				n.signatures[key] = signature
			}
		}
		all = append(all, receipt.Attempt{ID: "a" + strconv.Itoa(len(all)+1), TestID: testID, Phase: phase,
			Status: a.status, DurationMS: a.ms, FailureSignature: signature})
		phase = receipt.Recheck
	}
	return all
}
