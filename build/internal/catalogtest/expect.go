package catalogtest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
)

// Expectation is what "reverify check --json" must give.
type Expectation struct {
	Exit                     int
	Failed, Advisory         finding.List
	Exact                    bool
	Recipes, Records, Matrix map[string]any
	RecordCount              *int `json:"record_count"`
	Mentions                 string
}

// Problems lists the ways in which a run falls short.
func (e Expectation) Problems(exit int, stdout, stderr string) (problems []string) {
	if exit != e.Exit || !containsFold(stdout+stderr, e.Mentions) {
		problems = append(problems, fmt.Sprintf("exit %d with %q; want exit %d and a mention of %q", exit, stderr, e.Exit, e.Mentions))
	}
	if e.Exit == 2 {
		return problems
	}
	var report struct {
		Findings                 finding.List
		Recipes, Records, Matrix []object
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.Findings == nil || report.Recipes == nil || report.Records == nil {
		return append(problems, fmt.Sprintf("stdout is not a report with all its lists: %v", err))
	}
	if e.RecordCount != nil && *e.RecordCount != len(report.Records) {
		problems = append(problems, fmt.Sprintf("%d records, want %d", len(report.Records), *e.RecordCount))
	}
	return slices.Concat(problems, e.findingProblems(report.Findings),
		rowProblems("id", e.Recipes, report.Recipes), rowProblems("path", e.Records, report.Records), rowProblems("agent", e.Matrix, report.Matrix))
}

func containsFold(s, part string) bool {
	return strings.Contains(strings.ToLower(s), strings.ToLower(part))
}

func (e Expectation) findingProblems(found finding.List) (problems []string) {
	same := func(a, b finding.Finding) bool { return a.Code == b.Code && a.File == b.File }
	for status, wanted := range map[finding.Status]finding.List{finding.Failed: e.Failed, finding.Advisory: e.Advisory} {
		for _, want := range wanted {
			if !slices.ContainsFunc(found, func(f finding.Finding) bool {
				return f.Status == status && same(f, want) && (want.Line == 0 || want.Line == f.Line) && containsFold(f.Detail, want.Detail)
			}) {
				problems = append(problems, fmt.Sprintf("no %s finding %s on %s", status, want.Code, want.Place()))
			}
		}
	}
	for _, f := range found {
		expected := slices.ContainsFunc(e.Failed, func(want finding.Finding) bool { return same(f, want) })
		if f.Status == finding.Failed && (e.Exact || e.Exit == 0) && !expected {
			problems = append(problems, fmt.Sprintf("unexpected %s on %s: %s", f.Code, f.Place(), f.Detail))
		}
		if f.Status != finding.Passed && f.Remedy == "" {
			problems = append(problems, f.Code+" has no remedy")
		}
	}
	return problems
}

func rowProblems(key string, wanted map[string]any, rows []object) (problems []string) {
	for name, want := range wanted {
		var got any
		if i := slices.IndexFunc(rows, func(row object) bool { return row[key] == name }); i >= 0 {
			got = rows[i]
		}
		problems = append(problems, differences(name, want, got)...)
	}
	return problems
}

// differences holds got to want, whose mappings need list only some of their keys.
func differences(where string, want, got any) (problems []string) {
	wantKeys, isSubset := want.(object)
	gotKeys, isMapping := got.(object)
	if !isSubset || !isMapping {
		if !reflect.DeepEqual(want, got) {
			problems = append(problems, fmt.Sprintf("%s is %v, want %v", where, got, want))
		}
		return problems
	}
	for key, value := range wantKeys {
		actual, present := gotKeys[key]
		if !present {
			actual = "(absent)"
		}
		problems = append(problems, differences(where+"."+key, value, actual)...)
	}
	return problems
}
