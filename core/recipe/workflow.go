package recipe

import (
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
)

var workflowSections = []string{
	"Objective", "When to use", "When not to use", "Required inputs", "Optional inputs", "Preconditions", "Workflow",
	"Decision points", "Safety guardrails", "Human approval gates", "Expected output", "Completion criteria",
	"Failure modes", "Recovery procedure", "Example",
}

func (c *checker) checkWorkflow(out reporter, file *markdown) {
	checkSections(out, file, workflowSections, "MISSING_SECTION", "EMPTY_SECTION")
	checkOrder(out, file)
	checkFailurePairs(out, file)
	checkDecisions(out, file.section("Decision points"))
	meta := c.recipe.Metadata
	if meta == nil {
		c.skip(contentCheck, "that the workflow covers the metadata, and that the title is unique", MetadataFile)
		return
	}
	checkCoverage(out, "MISSING_REQUIRED_INPUT", file.section("Required inputs"), "inputs.required", meta.RequiredInputs)
	checkCoverage(out, "MISSING_OUTPUT", file.section("Expected output"), "outputs", meta.Outputs)
	checkCoverage(out, "MISSING_FORBIDDEN_ACTION", file.section("Safety guardrails"), "safety.forbidden_actions", meta.ForbiddenActions)
	checkCoverage(out, "MISSING_APPROVAL", file.section("Human approval gates"), "safety.requires_human_approval", meta.Approvals)
}

func checkOrder(out reporter, file *markdown) {
	var previous section
	for _, name := range workflowSections {
		s := file.section(name)
		if s.line == 0 {
			continue
		}
		if s.line < previous.line {
			out.fail("SECTION_ORDER", s.line, "the section "+text.Quote(name)+" must come after "+text.Quote(previous.name),
				"order the sections: "+strings.Join(workflowSections, "; "))
		}
		previous = s
	}
}

// checkCoverage demands that a section has at least half the words of each
// item that recipe.yml lists under key.
func checkCoverage(out reporter, code string, s section, key string, items []string) {
	inBody := map[string]bool{}
	for _, l := range s.lines {
		for _, token := range tokens(l.text) {
			inBody[token] = true
		}
	}
	for _, item := range items {
		wanted := tokens(item)
		slices.Sort(wanted)
		wanted = slices.Compact(wanted)
		total := len(wanted)
		if absent := slices.DeleteFunc(wanted, func(token string) bool { return inBody[token] }); 2*len(absent) > total {
			out.fail(code, s.line, "the section "+text.Quote(s.name)+" does not cover "+text.Quote(item)+" from "+key+" in recipe.yml",
				"use at least half of its words there; it lacks "+text.Quote(strings.Join(absent, " ")))
		}
	}
}

func tokens(s string) (found []string) {
	outside := func(r rune) bool { return r != '-' && (r > 'z' || !text.IsAlphanumeric(byte(r))) }
	for run := range strings.FieldsFuncSeq(without(strings.ToLower(s), "`*_"), outside) {
		switch run = strings.TrimLeft(run, "-"); run {
		case "and", "before", "for", "from", "into", "the", "with":
		default:
			if len(run) >= 3 {
				found = append(found, run)
			}
		}
	}
	return found
}

// labels are the ids of one kind that a file defines, such as F1 and F2.
type labels struct {
	order []string
	line  map[string]int
}

// add defines an id, and reports whether it is new.
func (l *labels) add(id string, line int32) bool {
	if l.line[id] != 0 {
		return false
	}
	if l.line == nil {
		l.line = map[string]int{}
	}
	l.order, l.line[id] = append(l.order, id), int(line)
	return true
}

// labelledItems finds the items that begin like **F1** or **F1:**, by digits.
func labelledItems(out reporter, file *markdown, letter, duplicateCode string) (found labels) {
	for _, l := range file.lines {
		item, isItem := cutItem(l.text)
		if !isItem || !strings.HasPrefix(item, "**"+letter) {
			continue
		}
		digits, rest := text.CutDigits(item[len("**"+letter):])
		if digits != "" && strings.HasPrefix(strings.TrimPrefix(rest, ":"), "**") && !found.add(digits, l.number) {
			out.fail(duplicateCode, int(l.number), letter+digits+" is defined twice", "give each its own number")
		}
	}
	return found
}

func checkFailurePairs(out reporter, file *markdown) {
	const remedy = `pair each "- **F1:** ..." with a "- **R1:** ..." of the same number`
	failures := labelledItems(out, file, "F", "DUPLICATE_FAILURE_ID")
	recoveries := labelledItems(out, file, "R", "DUPLICATE_RECOVERY_ID")
	if len(failures.order) == 0 {
		out.fail("UNPAIRED_FAILURE_RECOVERY", file.section("Failure modes").line, "no failure mode is defined", remedy)
	}
	for _, digits := range failures.order {
		if recoveries.line[digits] == 0 {
			out.fail("UNPAIRED_FAILURE_RECOVERY", failures.line[digits], "F"+digits+" has no recovery R"+digits, remedy)
		}
	}
	for _, digits := range recoveries.order {
		if failures.line[digits] == 0 {
			out.fail("ORPHAN_RECOVERY", recoveries.line[digits], "R"+digits+" has no failure mode F"+digits, remedy)
		}
	}
}

func checkDecisions(out reporter, s section) {
	const code, remedy = "NON_CONDITIONAL_DECISION", `write each as "- If CONDITION, ACTION", with the comma and the action on the first line`
	items := 0
	for _, l := range s.lines {
		if item, ok := cutItem(l.text); ok {
			if items++; !isConditional(item) {
				out.fail(code, int(l.number), "the decision "+text.Quote(item)+" is not conditional", remedy)
			}
		}
	}
	if items == 0 {
		out.fail(code, s.line, `"Decision points" lists no decision`, remedy)
	}
}

func isConditional(item string) bool {
	item = text.TrimLeft(strings.ReplaceAll(item, "**", ""))
	if !startsWithWords(item, "if") {
		return false
	}
	condition, action, _ := strings.Cut(item[len("if"):], ",")
	condition, spaced := text.CutSpace(condition)
	return spaced && condition != "" && text.Any(action, text.IsLetter)
}
