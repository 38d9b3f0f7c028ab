package recipe

import (
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

func checkLabelled(out reporter, code string, file *markdown) {
	for _, word := range words(file.text) {
		if startsWithWords(word, "synthetic") || startsWithWords(word, "fictional") {
			return
		}
	}
	out.fail(code, 0, "the example does not say that it is made up", `call it "synthetic" or "fictional"`)
}

func checkExampleInput(out reporter, file *markdown) {
	checkLabelled(out, "UNLABELED_SYNTHETIC_INPUT", file)
	const inventory = "## Evidence inventory"
	at := slices.IndexFunc(file.lines, func(l line) bool { return text.TrimRight(l.text) == inventory })
	isProse := func(l line) bool { level, _ := heading(l.text); return level == 0 && !isBlank(l.text) }
	if at < 0 {
		out.fail("TRIVIAL_EXAMPLE_INPUT", 0, "the example has no line "+text.Quote(inventory), "describe the situation, then list the evidence under that heading")
	} else if !slices.ContainsFunc(file.lines[:at], isProse) {
		out.fail("TRIVIAL_EXAMPLE_INPUT", at+1, "nothing but headings comes before the evidence inventory", "describe the situation first")
	}
}

func checkExampleOutput(out reporter, file *markdown) {
	checkLabelled(out, "UNLABELED_SYNTHETIC_OUTPUT", file)
	for _, l := range file.lines {
		if describesOutput(l.text) {
			out.fail("DESCRIPTIVE_OUTPUT", int(l.number), text.Quote(l.text)+" describes a result instead of being one", "show the finished result itself")
		}
	}
}

// describesOutput knows a line that starts like "The report will".
func describesOutput(s string) bool {
	for _, choices := range [][]string{{"this", "the"}, {"output", "report", "result"}} {
		word, rest, _ := strings.Cut(s, " ")
		if !slices.ContainsFunc(choices, func(choice string) bool { return len(word) == len(choice) && startsWithWords(word, choice) }) {
			return false
		}
		s = rest
	}
	return slices.ContainsFunc([]string{"will", "should", "include", "includes"}, func(verb string) bool { return startsWithWords(s, verb) })
}

func (c *checker) checkEvidenceIDs() {
	input, output := c.texts[InputFile], c.texts[OutputFile]
	var defined labels
	if input == nil {
		c.skip(evidenceCheck, "the evidence definitions, and references to them", InputFile)
	} else {
		defined = checkDefinitions(c.in(evidenceCheck, InputFile), input)
	}
	if output == nil {
		c.skip(evidenceCheck, "the evidence references", OutputFile)
		return
	}
	out, cited := c.in(evidenceCheck, OutputFile), references(output.lines)
	if len(cited.order) == 0 {
		out.fail("MISSING_OUTPUT_EVIDENCE", 0, "the example result cites no evidence", "cite the input's evidence by id, such as E1")
	}
	for _, id := range cited.order {
		if input != nil && defined.line[id] == 0 {
			out.fail("UNKNOWN_EVIDENCE_ID", cited.line[id], id+" is not defined in "+InputFile, "correct the id, or define it there as "+text.Quote("### "+id+" - Name"))
		}
	}
}

func checkDefinitions(out reporter, input *markdown) (defined labels) {
	endsEvidence := func(l line) bool { level, _ := l.heading(); return level == 3 }
	for i, l := range input.lines {
		id := definition(l.text)
		if id == "" {
			continue
		}
		if !defined.add(id, l.number) {
			out.fail("DUPLICATE_EVIDENCE_ID", int(l.number), id+" is defined twice", "give each piece of evidence its own number")
		}
		if l.fenced {
			continue
		}
		body := input.lines[i+1:]
		if end := slices.IndexFunc(body, endsEvidence); end >= 0 {
			body = body[:end]
		}
		if !meaningful(body) {
			out.fail("TRIVIAL_EVIDENCE_RECORD", int(l.number), id+" has no content", "say what the evidence is, outside code fences")
		}
	}
	if len(defined.order) == 0 {
		out.fail("MISSING_EVIDENCE", 0, "the example defines no evidence", `define each piece with a heading such as "### E1 - Build log"`)
	}
	return defined
}

// definition is the id that a heading such as "### E1 - Log" defines, or "".
func definition(s string) string {
	level, title := heading(s)
	if level != 3 || title[0] != 'E' {
		return ""
	}
	digits, rest := text.CutDigits(title[1:])
	if rest, spaced := text.CutSpace(rest); digits == "" || !spaced || rest[0] != '-' && rest[0] != ':' {
		return ""
	}
	return "E" + digits
}

// references are the evidence ids that lines cite, each at its first line.
func references(lines []line) (cited labels) {
	for _, l := range lines {
		if strings.IndexByte(l.text, 'E') < 0 {
			continue
		}
		for _, word := range words(l.text) {
			if word[0] == 'E' && text.MadeOf(word[1:], text.IsDigit) {
				cited.add(word, l.number)
			}
		}
	}
	return cited
}
