package journal

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/finding"
)

//go:embed testdata/export.json
var sample []byte

func failedCodes(findings finding.List) (codes []string) {
	for _, f := range findings {
		if f.Status == finding.Failed {
			codes = append(codes, f.Code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

func TestTheSamplePassesHoweverItIsSaved(t *testing.T) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, sample, "", "\t"); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{sample, append([]byte("\ufeff"), bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte("\r\n"))...)} {
		e, findings := Check("export.json", data)
		if len(findings) != 1 || findings[0].Status != finding.Passed || !IsExport(data) || !bytes.Equal(e.Encode(), sample) {
			t.Errorf("got %v", findings)
		}
	}
}

// forged is the sample after an edit, with an export id that matches again.
func forged(t *testing.T, edit func(*Export)) []byte {
	t.Helper()
	e, findings := Check("export.json", sample)
	if e == nil {
		t.Fatal(findings)
	}
	edit(e)
	e.ID = ""
	e.ID = digest(e)
	return canonical(e)
}

func TestAnEditFailsThoughTheExportIDWasRedone(t *testing.T) {
	counted := func(e *Export) *Observation {
		return &e.Calibration.Observations[slices.IndexFunc(e.Calibration.Observations, func(o Observation) bool { return o.Outcome == Failure })]
	}
	for name, c := range map[string]struct {
		edit func(*Export)
		want string
	}{
		"exit code":       {func(e *Export) { e.Items[0].Checkpoints[0].ExitCode = 0 }, CodeID},
		"disposition":     {func(e *Export) { e.Items[1].Closures[0].Disposition = Satisfied }, CodeID},
		"stale label":     {func(e *Export) { e.Items[0].Checkpoints[0].Label = Label{} }, CodeLabel},
		"item state":      {func(e *Export) { e.Items[1].State = "closed" }, CodeLabel},
		"identity":        {func(e *Export) { e.ChangeIdentity = strings.Repeat("0", 40) }, CodeLabel},
		"machine":         {func(e *Export) { e.Machine.Cores++ }, CodeLabel},
		"dropped check":   {func(e *Export) { e.Items[0].Checkpoints = e.Items[0].Checkpoints[1:] }, CodeSequence},
		"dropped timing":  {func(e *Export) { e.Performance = e.Performance[1:] }, CodeSequence},
		"dropped cited":   {func(e *Export) { e.Items[0].Checkpoints = e.Items[0].Checkpoints[:1] }, CodeReference},
		"goal":            {func(e *Export) { e.Items[0].Goal = "Much more" }, CodeReference},
		"repeated item":   {func(e *Export) { e.Items = append(e.Items, e.Items[0]) }, CodeReference},
		"percentile":      {func(e *Export) { e.Performance[1].Timing.P95MS /= 2 }, CodeFigure},
		"interval":        {func(e *Export) { e.Calibration.Features[0].Interval.High = 0.1 }, CodeFigure},
		"direction":       {func(e *Export) { e.Calibration.Features[0].Direction = "mixed" }, CodeFigure},
		"outcome":         {func(e *Export) { counted(e).Outcome = Success }, CodeFigure},
		"delta":           {func(e *Export) { counted(e).Deltas["bytes"]++ }, CodeFigure},
		"bad disposition": {func(e *Export) { e.Items[0].Closures[0].Disposition = "perfect" }, CodeShape},
		"path":            {func(e *Export) { e.Items[1].Goal = "See /home/u/notes" }, CodeShape},
		"credential":      {func(e *Export) { e.Items[1].Goal = "password=fakefake" }, CodeCredential},
		"later version":   {func(e *Export) { e.SchemaVersion = exportFamily + "v2" }, CodeUnknownVersion},
	} {
		if _, findings := Check("export.json", forged(t, c.edit)); !slices.Contains(failedCodes(findings), c.want) {
			t.Errorf("%s: got %v, want %s", name, findings, c.want)
		}
	}
}

func TestTheCheckedExportHoldsRecomputedValues(t *testing.T) {
	e, _ := Check("export.json", forged(t, func(e *Export) { e.Items[0].Checkpoints[0].Label = Label{} }))
	if !e.Items[0].Checkpoints[0].Stale {
		t.Error("the file's label was believed")
	}
}

func TestTheDocumentIsClosed(t *testing.T) {
	for _, edit := range [][3]string{
		{`"exit_code":1,`, `"exit_code":1,"output":"x",`, "checkpoints[0].output"},
		{`"exit_code":1,`, `"Exit_Code":1,`, "checkpoints[0]"},
		{`"exit_code":1,`, ``, "checkpoints[0]: the key exit_code is missing"},
		{`"exit_code":1,`, `"exit_code":"1",`, "checkpoints[0].exit_code"},
		{`"exit_code":1,`, `"exit_code":1e999,`, "checkpoints[0].exit_code"},
		{`"exit_code":1,`, `"exit_code":0,"exit_code":1,`, "exit_code"},
		{`"items":[`, `"items":[` + strings.Repeat("0,", maxEntries), "entries"},
		{`"omitted_items":0`, `"omitted_items":-1`, "omitted_items"},
	} {
		e, findings := Check("export.json", bytes.Replace(sample, []byte(edit[0]), []byte(edit[1]), 1))
		if e != nil || findings[0].Code != CodeShape || !strings.Contains(findings[0].Detail, edit[2]) {
			t.Errorf("%.40s: got %v", edit[1], findings)
		}
	}
}

func TestAdvisesOnWhatFlatters(t *testing.T) {
	e, _ := Check("export.json", sample)
	closure := &e.Items[0].Closures[0]
	closure.Evidence, e.OmittedItems = []Reference{{"checkpoint", e.Items[0].Checkpoints[0].ID}}, 1
	_, findings := Check("export.json", e.Encode())
	if findings.Failed() || findings.Count(finding.Advisory) != 2 {
		t.Errorf("got %v", findings)
	}
}

// What passes is an export that Encode could have written, and nothing is refused in silence.
func FuzzCheck(f *testing.F) {
	f.Add(sample)
	e, _ := Check("", sample)
	f.Add(Export{ChangeIdentity: e.ChangeIdentity, Items: e.Items[1:]}.Encode())
	f.Add(Export{ChangeIdentity: e.ChangeIdentity, Performance: e.Performance[:1]}.Encode())
	f.Add(Export{ChangeIdentity: e.ChangeIdentity, Calibration: Calibrate(e.Calibration.Repository, e.Calibration.Observations[:2])}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		e, findings := Check("export.json", data)
		if findings.Failed() {
			return
		}
		if again, findings := Check("export.json", e.Encode()); findings.Failed() || again.ID != e.ID {
			t.Fatalf("its own encoding gives %v", findings)
		}
	})
}
