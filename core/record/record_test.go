package record_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

var (
	commit = strings.Repeat("c0", 20)
	digest = strings.Repeat("d1", 32)
	sample = &recipe.Recipe{ID: "sample", Version: new("1.0.0"), Digest: &digest}
)

// TestMain seeds the property tests. -rapid.seed still overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type oneCommit struct{}

func (oneCommit) Holds(id, _ string) (record.Holding, error) {
	if id != commit {
		return record.Holding{Standing: record.Unavailable}, nil
	}
	return record.Holding{Standing: record.Found, Digests: recipe.Digests{Exact: digest}}, nil
}

// add writes the artifacts of a valid record, whose stages are given like "PFU".
func add(project fstest.MapFS, id, letters string) *record.Record {
	status := map[byte]stage.Status{'P': stage.Passing, 'F': stage.Failing, 'U': stage.Untested, 'N': stage.NotApplicable}
	r := &record.Record{
		ID: id, Recipe: "sample", RecipeVersion: "1.0.0", Digest: digest, Agent: "codex", AdapterVersion: "1.0.0", Revision: commit,
		Command: "run", ExitCode: new(0), StartedAt: "2026-02-01T10:00Z", FinishedAt: "2026-02-01T10:05Z",
		Environment: record.Environment{RunnerImage: "none", OS: "linux", NodeVersion: "none", PnpmVersion: "none"},
		Stages:      stage.Each[stage.Status]{Installation: status[letters[0]], Execution: status[letters[1]], Outcome: status[letters[2]]},
	}
	if r.Stages.Execution.Observed() {
		r.AgentVersion = "1.4.0"
	}
	if r.Stages.Outcome.Observed() {
		r.Reviewer, r.ReviewedAt = "Example Reviewer", "2026-02-02T09:00Z"
		r.Criteria = []record.Criterion{{ID: "c", Description: "It holds.", Status: string(r.Stages.Outcome), Evidence: []string{record.OutputFile}}}
	}
	for _, slot := range []string{record.CommandLog, record.Stdout, record.Stderr, record.InstallationArtifact, record.InputFile, record.OutputFile, record.OutcomeReview} {
		name, data := "verification/artifacts/"+id+"-"+slot, []byte(slot+"\n")
		project[name] = &fstest.MapFile{Data: data}
		r.Artifacts = append(r.Artifacts, record.Artifact{Slot: slot, Path: name, SHA256: tree.Sum(data)})
	}
	return r
}

// check files the records under the given names, and checks them.
func check(t rapid.TB, project fstest.MapFS, records []*record.Record, names []int) *record.Evidence {
	project = maps.Clone(project)
	for i, r := range records {
		project[fmt.Sprintf("verification/sample/%d.yml", names[i])] = &fstest.MapFile{Data: r.YAML()}
	}
	evidence, err := record.Check(project, &recipe.Catalog{Recipes: []*recipe.Recipe{sample}}, oneCommit{})
	if err != nil {
		t.Fatal(err)
	}
	return evidence
}

func statuses(e *record.Evidence) stage.Each[stage.Status] {
	return stage.Map(func(s stage.Stage) stage.Status { return e.Results(sample, "codex").Of(s).Status })
}

// drawRecords makes records with any links, of which some are stale or invalid.
func drawRecords(t *rapid.T) (project fstest.MapFS, records []*record.Record, names []int) {
	project = fstest.MapFS{}
	n := rapid.IntRange(1, 8).Draw(t, "records")
	for i := range n {
		r := add(project, fmt.Sprint("r", i), rapid.SampledFrom([]string{"PPU", "PFU", "PPP", "PPF", "FUU", "PNN"}).Draw(t, "stages"))
		if target := rapid.IntRange(-1, min(i+1, n-1)).Draw(t, "supersedes"); target >= 0 {
			r.Supersedes = fmt.Sprint("r", target)
		}
		switch rapid.IntRange(0, 7).Draw(t, "fate") {
		case 6:
			r.RecipeVersion = "0.9.0"
		case 7:
			delete(project, r.Artifacts[0].Path)
		}
		records, names = append(records, r), append(names, i)
	}
	return project, records, names
}

func TestTheOrderOfRecordsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		project, records, names := drawRecords(t)
		summary := func(e *record.Evidence) string {
			states := map[string]record.State{}
			for _, entry := range e.Entries {
				states[*entry.ID] = entry.State
			}
			return fmt.Sprint(states, statuses(e), e.Findings.Failed())
		}
		before, after := check(t, project, records, names), check(t, project, records, rapid.Permutation(names).Draw(t, "names"))
		if summary(before) != summary(after) {
			t.Fatalf("%s\nbecame\n%s", summary(before), summary(after))
		}
	})
}

// The check numbers the records to see which reach which. This follows links.
func TestClaimsAndChainsAgreeWithFollowingLinks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		project, records, names := drawRecords(t)
		entries := check(t, project, records, names).Entries
		reaches := func(from, to int) bool {
			for range records {
				if from = slices.IndexFunc(records, func(r *record.Record) bool { return r.ID == records[from].Supersedes }); from < 0 || from == to {
					break
				}
			}
			return from == to
		}
		for i, entry := range entries {
			want := map[string]bool{"SUPERSEDES_CYCLE": reaches(i, i), "DUPLICATE_ACTIVE_CLAIM": false, "SUPERSESSION_CHAIN_BROKEN": false}
			for j, other := range entries {
				if entry.State == record.Current && other.State == record.Current && i != j {
					twins := j < i && records[i].Stages == records[j].Stages && !reaches(i, j) && !reaches(j, i)
					want["DUPLICATE_ACTIVE_CLAIM"] = want["DUPLICATE_ACTIVE_CLAIM"] || twins
					want["SUPERSESSION_CHAIN_BROKEN"] = want["SUPERSESSION_CHAIN_BROKEN"] || reaches(j, i)
				}
			}
			for code, wanted := range want {
				if slices.ContainsFunc(entry.Findings, func(f finding.Finding) bool { return f.Code == code }) != wanted {
					t.Fatalf("%s on r%d: want %v, got %v", code, i, wanted, entry.Findings)
				}
			}
		}
	})
}

// A record rewritten into another consistent one is beyond any hash: only a
// commit or a signature shows that. These are the edits short of it.
func TestNoEditImprovesAStatusUnnoticed(t *testing.T) {
	rank := map[stage.Status]int{stage.Failing: -1, stage.Passing: 1}
	rapid.Check(t, func(t *rapid.T) {
		project, records, names := drawRecords(t)
		before := check(t, project, records, names)
		i := rapid.IntRange(0, len(records)-1).Draw(t, "victim")
		r, artifact := records[i], records[i].Artifacts[rapid.IntRange(1, 6).Draw(t, "artifact")].Path
		edits := []func(){
			func() { delete(project, artifact) },
			func() { project[artifact] = &fstest.MapFile{Data: []byte("all is well\n")} },
			func() { r.Artifacts[0].SHA256 = digest },
			func() { r.Revision = strings.Repeat("ee", 20) },
			func() { r.Digest = strings.Repeat("ee", 32) },
			func() { r.Recipe = "other" },
			func() { r.Supersedes = "nobody" },
			func() { r.Notes = []string{" "} },
			func() { r.Stages.Outcome = stage.Passing },
			func() { r.StartedAt = "" },
		}
		edits[rapid.IntRange(0, len(edits)-1).Draw(t, "edit")]()
		after := check(t, project, records, names)
		for _, s := range stage.All() {
			if rank[statuses(after).Of(s)] > rank[statuses(before).Of(s)] && after.Entries[i].State != record.Invalid {
				t.Fatalf("%s went from %s to %s, and the edited record is %s", s, statuses(before).Of(s), statuses(after).Of(s), after.Entries[i].State)
			}
		}
	})
}

func TestAnArtifactIsCheckedAlone(t *testing.T) {
	a := record.Artifact{Slot: record.Stdout, Path: "verification/a.txt", SHA256: tree.Sum([]byte("a\nb\n")), Line: 7}
	for content, want := range map[string]string{"a\nb\n": "", "a\r\nb\r\n": "only line endings differ", "a\nc\n": "the recorded hash"} {
		findings := a.CheckContent("r.yml", int64(len(content)), tree.Sum([]byte(content)), func() ([]byte, error) { return []byte(content), nil })
		if (len(findings) == 0) != (want == "") || want != "" && (!strings.HasSuffix(findings[0].Detail, want) || findings[0].Place() != "r.yml:7") {
			t.Errorf("%q gives %v, want %q", content, findings, want)
		}
	}
}

func TestSniff(t *testing.T) {
	valid := string(add(fstest.MapFS{}, "r1", "PPU").YAML())
	for content, want := range map[string]string{
		valid:                 "2",
		valid + "broken: [\n": "2",
		"\xff\xfe" + strings.Join(strings.Split(valid, ""), "\x00"):                                            "2",
		strings.Replace(valid, "schema_version: 2", "schema_version: 3 # next", 1):                             "3",
		`{"schema_version": 2, "recipe_version": "1.0.0", "installation": {}, "execution": {}, "outcome": {}}`: "2",
		"# A manual\n\n```yaml\n" + valid + "```\n":                                                            "no record",
		"schema_version: 4\nid: a\nverification:\n  installation:\n  execution:\n  outcome:\n":                 "no record",
	} {
		version, ok := record.Sniff([]byte(content))
		if got := cmp.Or(map[bool]string{false: "no record"}[ok], version); got != want {
			t.Errorf("%.50q is %q, want %q", content, got, want)
		}
	}
}

func FuzzARecordIsRefusedOrSurvivesRewriting(f *testing.F) {
	for _, stages := range []string{"PPF", "FUU"} {
		f.Add(add(fstest.MapFS{}, "r1", stages).YAML())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, findings := record.Parse("r.yml", data)
		if r == nil {
			if !findings.Failed() {
				t.Fatalf("refused %q without saying why", data)
			}
			return
		}
		again, findingsAgain := record.Parse("r.yml", r.YAML())
		if again == nil || !bytes.Equal(again.YAML(), r.YAML()) || len(findings) != len(findingsAgain) {
			t.Fatalf("%q was rewritten as %q, which gives %v", data, r.YAML(), findingsAgain)
		}
	})
}
