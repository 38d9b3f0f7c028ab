package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

// phrase is wording that a finished recipe does not have.
type phrase struct {
	words        string // in lower case
	vague        bool   // it sets a task without bounds, rather than marks a gap
	markdownOnly bool
}

var phrases = []phrase{
	{words: "todo"}, {words: "tbd"}, {words: "lorem ipsum"}, {words: "replace this"}, {words: "replace with"},
	{words: "author_input_required"},
	{"insert text", false, true}, {"insert content", false, true}, {"insert example", false, true},
	{"your project", false, true}, {"your name", false, true}, {"your value", false, true},
	{"your-project", false, true}, {"your-name", false, true}, {"your-value", false, true},
	{"fix everything", true, true}, {"improve the code", true, true}, {"apply best practices", true, true},
}

var readmeSections = []string{
	"Primary use cases", "When not to use", "Required evidence", "Produced artifacts", "Primary risks",
	"How to use this recipe", "Files", "Verification status", "Limitations",
}

func isMarkdown(name string) bool { return strings.HasSuffix(name, ".md") }

func (c *checker) checkContent() {
	for _, name := range SourceFiles() {
		file, out := c.texts[name], c.in(contentCheck, name)
		if file == nil {
			c.skip(contentCheck, "its content", name)
			continue
		}
		checkPhrases(out, file, isMarkdown(name))
		if name != ReadmeFile {
			checkInterpolation(out, file, name == WorkflowFile)
		}
		if isMarkdown(name) {
			checkOneTitle(out, "INVALID_TITLE_COUNT", "the file", file.lines)
		}
		switch name {
		case ReadmeFile:
			checkReadme(out, file)
		case WorkflowFile:
			c.checkWorkflow(out, file)
		case ChecklistFile:
			checkChecklist(out, file, c.texts[WorkflowFile])
		case InputFile:
			checkExampleInput(out, file)
		case OutputFile:
			checkExampleOutput(out, file)
		}
	}
}

func checkPhrases(out reporter, file *markdown, isMarkdown bool) {
	// Most words are ruled out by their first two letters, at one look.
	opening := func(word string) int { return int(word[0]&31)<<5 | int(word[1]&31) }
	var opensPhrase [1 << 10]bool
	for _, p := range phrases {
		opensPhrase[opening(p.words)] = true
	}
	for _, l := range file.lines {
		for start, word := range words(l.text) {
			if len(word) < 3 || !opensPhrase[opening(word)] {
				continue
			}
			for _, p := range phrases {
				if p.markdownOnly && !isMarkdown || !startsWithWords(l.text[start:], p.words) {
					continue
				}
				if p.vague {
					out.fail("UNBOUNDED_PHRASE", int(l.number), text.Quote(l.text[start:start+len(p.words)])+" sets a task without bounds", "say what is to change, and when it is done")
				} else {
					out.fail("PLACEHOLDER", int(l.number), "a placeholder is left: "+text.Quote(l.text[start:]), "write the real content in its place")
				}
			}
		}
	}
}

// checkInterpolation refuses what some agent would expand while loading the
// recipe, as they do even inside code fences.
func checkInterpolation(out reporter, file *markdown, isWorkflow bool) {
	const code, remedy = "UNSAFE_ADAPTER_INTERPOLATION", "reword it, or put a space after its first character"
	for _, unsafe := range []struct{ sequence, effect string }{
		{"!{", "Gemini CLI run a shell command"},
		{"@{", "Gemini CLI pull in a file"},
		{"!`", "Claude Code and OpenCode run a shell command"},
	} {
		if !strings.Contains(file.text, unsafe.sequence) {
			continue
		}
		for _, l := range file.lines {
			if strings.Contains(l.text, unsafe.sequence) {
				out.fail(code, int(l.number), text.Quote(unsafe.sequence)+" would make "+unsafe.effect, remedy)
			}
		}
	}
	if !isWorkflow {
		return
	}
	for _, l := range file.lines {
		if at := fileReference(l.text); at >= 0 {
			out.fail(code, int(l.number), text.Quote(strings.Fields(l.text[at:])[0])+" would make OpenCode pull in a file", remedy)
		}
	}
}

// fileReference is the offset of the first "@" that starts a path, or -1.
func fileReference(s string) int {
	among := func(c byte, others string) bool { return text.IsAlphanumeric(c) || strings.IndexByte(others, c) >= 0 }
	for i := 0; i+1 < len(s); i++ {
		if s[i] == '@' && among(s[i+1], "_./-") && (i == 0 || !among(s[i-1], "_.@-")) {
			return i
		}
	}
	return -1
}

func checkOneTitle(out reporter, code, subject string, lines []line) {
	const remedy = `keep exactly one line that starts with "# "`
	if titles := titleLines(lines); len(titles) == 0 {
		out.fail(code, 0, subject+" has no title", remedy)
	} else if len(titles) > 1 {
		out.fail(code, titles[1], fmt.Sprintf("%s has %d titles", subject, len(titles)), remedy)
	}
}

// checkSections demands each named section, with something in it.
func checkSections(out reporter, file *markdown, names []string, missingCode, emptyCode string) {
	for _, name := range names {
		if s := file.section(name); s.line == 0 {
			line, hint := file.nearMiss(name)
			out.fail(missingCode, line, "the section "+text.Quote(name)+" is missing"+hint, "add the heading "+text.Quote("## "+name)+", spelled exactly so")
		} else if !meaningful(s.lines) {
			out.fail(emptyCode, s.line, "the section "+text.Quote(name)+" is empty", "write something there, outside code fences; only ASCII letters and digits count")
		}
	}
}

// nearMiss finds a heading that was probably meant to be the named section's,
// but for its level, case, spacing or punctuation.
func (m *markdown) nearMiss(name string) (line int, hint string) {
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if r < 'a' || r > 'z' {
				return -1
			}
			return r
		}, strings.ToLower(s))
	}
	want := letters(name)
	for _, l := range m.lines {
		if strings.HasPrefix(text.TrimLeft(l.text), "#") && letters(l.text) == want {
			if l.fenced {
				return int(l.number), ": its heading lies inside a code fence"
			}
			return int(l.number), ": " + text.Quote(l.text) + " is not quite its heading"
		}
	}
	return 0, ""
}

func checkReadme(out reporter, file *markdown) {
	checkSections(out, file, readmeSections, "INCOMPLETE_README", "EMPTY_README_SECTION")
	status := file.section("Verification status")
	var sentences []string
	for _, l := range status.lines {
		sentences = append(sentences, strings.Split(strings.ToLower(l.text), ".")...)
	}
	says := func(subject, state string) bool {
		return slices.ContainsFunc(sentences, func(s string) bool { return strings.Contains(s, subject) && strings.Contains(s, state) })
	}
	const code = "INCOHERENT_VERIFICATION_README"
	const remedy = `write "The structural status is derived. Installation, execution and outcome are untested until a record says otherwise."`
	for _, claim := range [][2]string{{"structural", "derived"}, {"installation", "untested"}, {"execution", "untested"}, {"outcome", "untested"}} {
		if !says(claim[0], claim[1]) {
			out.fail(code, status.line, fmt.Sprintf(`no sentence of "Verification status" has both %q and %q on one line`, claim[0], claim[1]), remedy)
		}
	}
	if says("structural", "passing") {
		out.fail(code, status.line, `"Verification status" calls the structural status passing, which only a check can say`, remedy)
	}
}

func checkChecklist(out reporter, file, workflow *markdown) {
	const remedy = `give the checklist sections ("## ..."), each with at least one line that starts with "- [ ] "`
	if len(file.sections) == 0 {
		out.fail("TRIVIAL_CHECKLIST", 0, "the checklist has no section", remedy)
	}
	for _, s := range file.sections {
		if !slices.ContainsFunc(s.lines, func(l line) bool { _, ok := cutControl(l.text); return ok }) {
			out.fail("TRIVIAL_CHECKLIST", s.line, "the section "+text.Quote(s.name)+" has nothing to tick", remedy)
		}
	}
	if workflow == nil {
		return
	}
	steps := map[string]bool{}
	for _, l := range workflow.lines {
		if step, ok := cutNumberedStep(l.text); ok {
			steps[normalised(step)] = true
		}
	}
	delete(steps, "")
	var copies []int
	for _, l := range file.lines {
		if control, ok := cutControl(l.text); ok && steps[normalised(control)] {
			copies = append(copies, int(l.number))
		}
	}
	if len(copies) >= 2 {
		out.fail("CHECKLIST_COPIES_WORKFLOW", copies[0], fmt.Sprintf("%d controls, from this one on, repeat steps of workflow.md", len(copies)),
			"say what must be true, and leave what to do to the workflow")
	}
}

func normalised(s string) string {
	return strings.Join(strings.FieldsFunc(without(strings.ToLower(s), "`*_:[]().,;"), text.IsSpace), " ")
}
