package core

import (
	"fmt"
	"slices"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/text"
)

// Wording may differ between the reverify that built a site and the one that checks it.
var proseKeys = []string{"findings", "summary", "detail", "stale_reason"}

// compareReport holds the report in the manifest against the recomputed one.
func (s *siteCheck) compareReport(report *Report) {
	before := len(s.findings)
	recomputed, _ := jsjson.From(report)         // it was decoded from JSON and YAML, so it encodes
	stated, _ := jsjson.Parse(s.manifest.Report) // the whole manifest has parsed
	s.compareValues("report", stated, recomputed)

	statedFailures := map[[2]string]bool{}
	for _, f := range stated.Get("findings").Items() {
		if f.Get("status").Text() == string(finding.Failed) {
			statedFailures[[2]string{f.Get("file").Text(), f.Get("code").Text()}] = true
		}
	}
	for _, f := range report.Findings {
		if f.Status == finding.Failed && !statedFailures[[2]string{f.File, f.Code}] {
			s.findings.Fail(codeReport, ManifestPath, 0, "the stated report leaves out "+f.Code+" on "+text.Quote(f.File), remedyBelieveEvidence)
		}
	}
	if len(s.findings) == before {
		s.findings.Pass(codeRecomputed, ManifestPath, describe(report)+" were recomputed from the raw evidence, and equal the stated report")
	}
}

func describe(report *Report) string {
	return fmt.Sprintf("%s, %s, %s and the matrix", text.Count(len(report.Receipts), "receipt", "receipts"),
		text.Count(len(report.Recipes), "recipe", "recipes"), text.Count(len(report.Records), "record", "records"))
}

// compareValues passes over a key that only one side has, below the report's
// own lists, since a later version may add keys.
func (s *siteCheck) compareValues(path string, stated, recomputed jsjson.Value) {
	switch sameKind := stated.Kind() == recomputed.Kind(); {
	case sameKind && stated.Kind() == jsjson.Object:
		for key, value := range recomputed.Members() {
			if other := stated.Get(key); !slices.Contains(proseKeys, key) && (other.Kind() != jsjson.Absent || isFirstVersionList(path, key)) {
				s.compareValues(path+"."+key, other, value)
			}
		}
	case sameKind && stated.Kind() == jsjson.Array && stated.Len() == recomputed.Len():
		var others []jsjson.Value
		for _, other := range stated.Items() {
			others = append(others, other)
		}
		for i, value := range recomputed.Items() {
			s.compareValues(fmt.Sprintf("%s[%s]", path, rowName(i, value)), others[i], value)
		}
	default:
		if want, got := brief(recomputed), brief(stated); want != got {
			s.findings.Mismatch(codeReport, ManifestPath, 0, "the stated "+path+" does not follow from the evidence", remedyBelieveEvidence, want, got)
		}
	}
}

func isFirstVersionList(path, key string) bool {
	return path == "report" && slices.Contains([]string{"recipes", "records", "matrix", "receipts"}, key)
}

func rowName(position int, row jsjson.Value) string {
	for _, key := range []string{"path", "id", "agent"} {
		if name := row.Get(key).Text(); name != "" {
			return name
		}
	}
	return fmt.Sprint(position)
}

func brief(value jsjson.Value) string {
	switch value.Kind() {
	case jsjson.Absent:
		return "nothing"
	case jsjson.Array:
		return "a list of " + fmt.Sprint(value.Len())
	case jsjson.Object:
		return "an object"
	}
	return string(jsjson.Marshal(value))
}
