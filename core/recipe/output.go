package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
)

const banner = "**SYNTHETIC EXAMPLE - NOT A REAL PROJECT RELEASE**"

// Check holds a result against the contract, and reports what it lacks as
// findings on file.
func (c *Contract) Check(file string, output []byte) finding.List {
	out := reporter{&results{}, file}
	c.hold(out, parseMarkdown(text.Clean(output)).lines)
	return out.findings.Sorted()
}

func (c *Contract) hold(out reporter, lines []line) {
	bodies := map[string][]line{}
	if c.Container == "document" {
		for _, a := range c.Artifacts {
			bodies[a.Path] = lines
		}
	} else {
		bodies = c.fencedFiles(out, lines)
	}
	trivial := true
	for _, a := range c.Artifacts {
		if body, present := bodies[a.Path]; !present {
			out.fail("MISSING_OUTPUT_ARTIFACT", 0, "there is no block for "+a.Path, "add the line ## File: `"+a.Path+"`, then its text in a ```markdown fence")
		} else if a.hold(out, material(body)) {
			trivial = false
		}
	}
	if trivial {
		out.fail("TRIVIAL_EXPECTED_OUTPUT", 0, "the result has none of what the contract asks for", "write a complete result")
	}
}

// fencedFiles splits a result into the bodies of its blocks, by name.
func (c *Contract) fencedFiles(out reporter, lines []line) map[string][]line {
	declared, bodies := map[string]bool{}, map[string][]line{}
	for _, a := range c.Artifacts {
		declared[a.Path] = true
	}
	closes := func(l line) bool { return text.TrimRight(l.text) == "```" }
	lastCloser, complained := len(lines)-1, false
	for lastCloser >= 0 && !closes(lines[lastCloser]) {
		lastCloser--
	}
	for i := 0; i < len(lines); i++ {
		name, start := blockStart(lines, i)
		if name == "" || start > lastCloser {
			if level, _ := heading(lines[i].text); level != 1 && !isBlank(lines[i].text) && lines[i].text != banner && !complained {
				out.fail("UNDECLARED_OUTPUT_CONTENT", i+1, "there is text outside the file blocks", "move it into a block, or delete it")
				complained = true // once, until the next block
			}
			continue
		}
		if !declared[name] {
			out.fail("UNDECLARED_OUTPUT_ARTIFACT", i+1, "the contract declares no file "+text.Quote(name), "correct the name, or declare it in "+ContractFile)
		}
		end := start + slices.IndexFunc(lines[start:], closes)
		if _, repeated := bodies[name]; repeated {
			out.fail("DUPLICATE_OUTPUT_ARTIFACT", i+1, "there is a second block for "+text.Quote(name), "keep one")
		} else {
			bodies[name] = slices.Clone(lines[start:end])
			markFences(bodies[name])
		}
		i, complained = end, false
	}
	return bodies
}

// blockStart gives the name and the first body line of a block that opens at
// lines[i], or no name.
func blockStart(lines []line, i int) (name string, body int) {
	rest, opens := strings.CutPrefix(lines[i].text, "## File: `")
	if !opens {
		return "", 0
	}
	name, rest, closed := strings.Cut(rest, "`")
	fence := i + 1 + slices.IndexFunc(lines[i+1:], func(l line) bool { return !isBlank(l.text) })
	if opener := text.TrimRight(lines[fence].text); !closed || !isBlank(rest) || opener != "```markdown" && opener != "```md" {
		return "", 0
	}
	return name, fence + 1
}

// material is a body with its fences blanked and its comments cut out. The
// lines around a comment join up, and keep the number of the first.
func material(body []line) []line {
	kept := make([]line, 0, len(body))
	var joined strings.Builder
	var number int32
	inComment := false
	for _, l := range body {
		rest := l.text
		if l.fenced {
			rest = ""
		}
		if !inComment && !strings.Contains(rest, "<!--") {
			kept = append(kept, line{text: rest, number: l.number})
			continue
		}
		if !inComment {
			number = l.number
		}
		for found := true; found; inComment = inComment != found {
			var before string
			if inComment {
				_, rest, found = strings.Cut(rest, "-->")
			} else {
				before, rest, found = strings.Cut(rest, "<!--")
			}
			joined.WriteString(before)
		}
		if !inComment {
			kept = append(kept, line{text: joined.String(), number: number})
			joined.Reset()
		}
	}
	if inComment {
		kept = append(kept, line{text: joined.String(), number: number})
	}
	return kept
}

// hold checks one artifact's material, and reports whether it has any of the
// headings or evidence that are asked for.
func (a Artifact) hold(out reporter, lines []line) (substantial bool) {
	if a.RequiresTitle {
		checkOneTitle(out, "INVALID_OUTPUT_TITLE_COUNT", a.Path, lines)
	}
	anyHeading := a.holdHeadings(out, lines)
	a.holdLiterals(out, lines)
	cited := references(lines)
	switch count := int64(len(cited.order)); {
	case a.Evidence == "required" && count == 0:
		out.fail("MISSING_OUTPUT_EVIDENCE", 0, a.Path+" cites no evidence outside code fences and comments", "cite the input's evidence by id, such as E1")
	case count < a.MinimumReferences:
		out.fail("INSUFFICIENT_OUTPUT_EVIDENCE", 0, fmt.Sprintf("%s cites %d of the %d distinct evidence ids that it must", a.Path, count, a.MinimumReferences), "cite more of the input's evidence")
	case a.Evidence == "forbidden" && count > 0:
		out.fail("PUBLIC_OUTPUT_EVIDENCE_LEAK", cited.line[cited.order[0]], a.Path+" cites "+cited.order[0]+", and must cite no evidence", "keep evidence ids to the internal documents")
	}
	return anyHeading || a.Evidence == "required" && len(cited.order) > 0
}

func (a Artifact) holdHeadings(out reporter, lines []line) (anyFound bool) {
	first := map[string]int{}
	for i, l := range slices.Backward(lines) {
		if level, title := l.heading(); level > 0 {
			first[withoutClosingHashes(title)] = i
		}
	}
	for _, title := range a.Headings {
		at, found := first[title]
		anyFound = anyFound || found
		if !found {
			out.fail("MISSING_OUTPUT_HEADING", 0, a.Path+" has no heading "+text.Quote(title), "add it, spelled exactly so")
		} else if !hasSubstance(lines[at:]) {
			out.fail("EMPTY_OUTPUT_SECTION", int(lines[at].number), "the section "+text.Quote(title)+" of "+a.Path+" is empty", "write something there, outside code fences and comments")
		}
	}
	return anyFound
}

// hasSubstance reports whether the section that lines[0] heads says anything.
func hasSubstance(lines []line) bool {
	own, _ := lines[0].heading()
	isDecoration := func(r rune) bool { return text.IsSpace(r) || strings.ContainsRune("0123456789>*+.-|", r) }
	for _, l := range lines[1:] {
		if level, _ := l.heading(); level > 0 && level <= own {
			break
		}
		content := text.Trim(l.text)
		if level, _ := heading(content); level == 0 && content != banner && text.Any(strings.TrimLeftFunc(content, isDecoration), text.IsAlphanumeric) {
			return true
		}
	}
	return false
}

func (a Artifact) holdLiterals(out reporter, lines []line) {
	if len(a.Literals) == 0 {
		return
	}
	texts, rows := make([]string, len(lines)), make([]string, len(lines))
	for i, l := range lines {
		texts[i], rows[i] = l.text, text.Trim(l.text)
	}
	whole := strings.Join(texts, "\n")
	for _, literal := range a.Literals {
		if !strings.Contains(whole, literal) {
			out.fail("MISSING_OUTPUT_LITERAL", 0, a.Path+" lacks the text "+text.Quote(literal), "add it, outside code fences and comments")
		} else if strings.HasPrefix(literal, "|") {
			if at := slices.Index(rows, literal); at < 0 || !isFilledTable(rows[at+1:]) {
				number := 0
				if at >= 0 {
					number = int(lines[at].number)
				}
				out.fail("EMPTY_REQUIRED_TABLE", number, a.Path+" has no filled table headed "+text.Quote(literal),
					`put that header alone on a line, then a row such as "| --- | --- |", then at least one row of content`)
			}
		}
	}
}

// isFilledTable looks at the trimmed lines that follow a table's header.
func isFilledTable(rows []string) bool {
	if len(rows) == 0 || !isSeparatorRow(rows[0]) {
		return false
	}
	for _, row := range rows[1:] {
		if !strings.HasPrefix(row, "|") {
			break
		}
		if text.Any(row, text.IsAlphanumeric) {
			return true
		}
	}
	return false
}

func isSeparatorRow(row string) bool {
	cells, closed := strings.CutSuffix(strings.TrimPrefix(row, "|"), "|")
	for cell := range strings.SplitSeq(cells, "|") {
		dashes := strings.TrimSuffix(strings.TrimPrefix(text.Trim(cell), ":"), ":")
		if len(dashes) < 3 || strings.Trim(dashes, "-") != "" {
			return false
		}
	}
	return closed
}
