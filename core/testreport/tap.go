package testreport

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/receipt"
)

const (
	tapIndent   = 4
	maxTAPDepth = 512
	digits      = "0123456789"
)

// point is a TAP test point, with the ones indented before it.
type point struct {
	name, file string
	attempt
	isSuite  bool
	children []*point
}

// tapLevel is the points at one depth that still wait for their parent.
type tapLevel struct {
	points      []*point
	orphans     []*point // deeper ones whose parent never came
	plans       int
	plannedSize float64
}

type tapStream struct {
	levels       []tapLevel
	recent       *point // the point that a YAML block or a comment would describe
	block        *yamlBlock
	points       int
	fault        string
	skipsAll     bool
	totalComment string
}

// startsTAP recognises a version line, a plan or a test point.
func startsTAP(line []byte) bool {
	if !strings.Contains("Tno1", string(line[:1])) {
		return false
	}
	text := strings.TrimRight(string(line), space)
	_, isPlan := parsePlan(text)
	_, _, isPoint := cutStatus(text)
	return isPlan || isPoint || strings.HasPrefix(text, "TAP version ")
}

func cutStatus(text string) (ok bool, rest string, found bool) {
	rest, negated := strings.CutPrefix(text, "not ")
	rest, found = strings.CutPrefix(rest, "ok")
	isGoSummary := strings.HasPrefix(rest, "  \t") // "ok  \tpackage\t0.1s", from go test without -json
	return !negated, rest, found && !isGoSummary && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

func parsePlan(text string) (size float64, found bool) {
	text, found = strings.CutPrefix(text, "1..")
	if !found {
		return 0, false
	}
	text, _, _ = strings.Cut(text, "#")
	text = strings.TrimRight(text, space)
	return parseNumber(text), text != "" && strings.Trim(text, digits) == ""
}

func (r *Report) readTAP(data []byte) {
	s := &tapStream{levels: make([]tapLevel, 1)}
	for line := range bytes.Lines(data) {
		if !s.line(strings.TrimRight(string(line), space)) {
			break
		}
		if s.points > receipt.MaxAttempts {
			r.attempts = s.points
			return
		}
	}
	s.closeBelow(0)
	top := &s.levels[0]
	if r.lacksPlan = top.plans == 0; r.lacksPlan {
		s.fault = cmp.Or(s.fault, "the report has no plan, so it may have been cut off")
	}
	s.checkPlan(top)
	for _, p := range slices.Concat(top.points, top.orphans) {
		r.addPoint(p, nil)
	}
	for _, p := range top.points {
		r.wallMS += duration(p.ms)
	}
	if s.totalComment != "" {
		r.wallMS = parseNumber(s.totalComment)
	}
	if s.fault != "" {
		r.fault(r.whole(), "", s.fault)
	} else if s.skipsAll && s.points == 0 {
		r.add(r.whole(), "", attempt{status: receipt.TestSkipped})
	}
}

func (r *Report) addPoint(p *point, outer *scope) {
	name, troublesBefore := outer.in(p.name), r.troubles
	for _, child := range p.children {
		r.addPoint(child, name)
	}
	if !p.isSuite {
		r.add(name, p.file, p.attempt)
	} else if isTrouble(p.status) && r.troubles == troublesBefore {
		r.fault(name, p.file, p.message, "the suite failed, but none of its tests did")
	}
}

// line takes one line, and reports whether to read on.
func (s *tapStream) line(line string) bool {
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	if s.block != nil {
		if text == "" || indent >= s.block.indent {
			if s.block.line(indent, text) {
				s.block = nil
			}
			return true
		}
		s.block = nil // it was never closed
	}
	ok, rest, isPoint := cutStatus(text)
	size, isPlan := parsePlan(text)
	switch depth := indent / tapIndent; {
	case text == "---" && (indent > 0 || s.recent != nil):
		s.block, s.recent = &yamlBlock{indent: indent, point: cmp.Or(s.recent, &point{})}, nil
	case strings.HasPrefix(text, "Bail out!"):
		s.fault = text
		return false
	case strings.HasPrefix(text, "#"):
		s.comment(depth, strings.TrimSpace(text[1:]))
	case indent%tapIndent != 0 || !isPoint && !isPlan:
	case depth >= maxTAPDepth:
		s.fault = "the subtests nest more than " + strconv.Itoa(maxTAPDepth) + " levels deep"
		return false
	case isPoint:
		s.addPoint(depth, ok, rest)
	default:
		level := s.level(depth)
		level.plans, level.plannedSize, s.recent = level.plans+1, size, nil
		if _, directive := cutDirective(text); depth == 0 {
			s.skipsAll = size == 0 && directive == "skip"
		}
	}
	return true
}

func (s *tapStream) comment(depth int, text string) {
	word, rest, _ := strings.Cut(text, " ")
	switch {
	case word == "duration_ms" && depth == 0:
		s.totalComment = rest
	case word == "Subtest:" || strings.Trim(rest, digits+" ") == "": // a heading, or a total such as "fail 2"
	case s.recent != nil && s.recent.status.Failing() && len(s.recent.message) < maxMessage:
		s.recent.message += text + "\n"
	}
}

func (s *tapStream) level(depth int) *tapLevel {
	for len(s.levels) <= depth {
		s.levels = append(s.levels, tapLevel{})
	}
	return &s.levels[depth]
}

// closeBelow ends the levels deeper than depth. Their points become its orphans.
func (s *tapStream) closeBelow(depth int) {
	for last := len(s.levels) - 1; last > depth; last-- {
		level, above := &s.levels[last], &s.levels[last-1]
		s.checkPlan(level)
		if above.orphans = level.orphans; len(level.points) > 0 {
			above.orphans = append(level.points, level.orphans...)
		}
		s.levels = s.levels[:last]
	}
}

func (s *tapStream) checkPlan(level *tapLevel) {
	if level.plans > 1 || level.plans == 1 && level.plannedSize != float64(len(level.points)) {
		s.fault = cmp.Or(s.fault, "the tests that ran are not those of the plan")
	}
}

func (s *tapStream) addPoint(depth int, ok bool, rest string) {
	s.closeBelow(depth)
	level := s.level(depth)
	rest, directive := cutDirective(rest)
	p := &point{name: pointName(rest, len(level.points)+1), children: level.orphans}
	switch {
	case ok && directive == "skip", !ok && directive == "todo":
		p.status = receipt.TestSkipped
	case ok:
		p.status = receipt.TestPassed
	default:
		p.status = receipt.TestFailed
	}
	level.points, level.orphans, s.recent = append(level.points, p), nil, p
	s.points++
}

// cutDirective splits off "# SKIP" or "# TODO". Any other hash is part of the name.
func cutDirective(text string) (before, directive string) {
	for at := 1; at < len(text); at++ {
		if text[at] != '#' || text[at-1] != ' ' && text[at-1] != '\t' {
			continue
		}
		word := strings.TrimLeft(text[at+1:], " \t")
		if word = strings.ToLower(word[:min(len(word), 4)]); word == "skip" || word == "todo" {
			return text[:at], word
		}
	}
	return text, ""
}

// pointName leaves out the number and the timing, which change from run to run.
func pointName(text string, position int) string {
	text = strings.TrimLeft(text, " \t")
	number := strconv.Itoa(position)
	if rest := strings.TrimLeft(text, digits); rest != text && (rest == "" || rest[0] == ' ' || rest[0] == '\t') {
		number, text = text[:len(text)-len(rest)], strings.TrimLeft(rest, " \t")
	}
	if text == "-" || strings.HasPrefix(text, "- ") {
		text = text[1:]
	}
	if at := strings.LastIndex(text, " # "); at >= 0 && isTiming(strings.TrimSpace(text[at+3:])) {
		text = text[:at]
	}
	if strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(text)
	}
	return cmp.Or(strings.TrimSpace(text), "test "+number)
}

// isTiming recognises node-tap's "time=12ms" and Bats's "in 12 ms".
func isTiming(comment string) bool {
	rest := strings.Trim(comment, digits+". ms")
	return strings.HasPrefix(comment, "time=") || strings.HasPrefix(comment, "in ") && rest == "in"
}
