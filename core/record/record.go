// Package record reads and checks evidence records: what happened when a
// recipe was installed for an agent, run by it, and its result reviewed. The
// format (schema version 2) is the agentic-workflows project's.
//
// A record is tied to a recipe's digest, to a commit that holds those bytes,
// and by hash to its artifacts. [Parse] reads one alone. [Check] checks all of
// a project's, gives each its [State], and sums them up so that no doubtful
// record improves a status and no damage hides a failure.
package record

import (
	"fmt"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

// The sizes of the largest record and the largest artifact.
const (
	MaxBytes         = 1 << 20
	MaxArtifactBytes = 4 << 20
)

// Record is what a file of sound shape claims. "" stands for null.
type Record struct {
	ID, Supersedes        string
	Recipe, RecipeVersion string
	Digest                string // of the recipe
	Agent, AdapterVersion string
	AgentVersion          string
	Fixture               string
	Command               string
	ExitCode              *int
	StartedAt, FinishedAt string // as written
	Environment           Environment
	Revision              string // the commit that holds the recipe
	RunURL, Runner        string
	Stages                stage.Each[stage.Status]
	Artifacts             []Artifact // the slots that are set, in the format's order
	Reviewer, ReviewedAt  string
	Criteria              []Criterion
	Notes                 []string

	lines struct{ id, supersedes, recipe, digest, revision int }
}

// Environment is where a record was made. A tool that was absent is "none".
type Environment struct{ RunnerImage, OS, NodeVersion, PnpmVersion string }

// Criterion is one point of an outcome review.
type Criterion struct {
	ID, Description string
	Status          string   // passing, failing or not-reviewed
	Evidence        []string // names of slots
}

const notReviewed = "not-reviewed"

// Sniff reports whether data is meant as a record, valid or not, and gives its
// schema_version as written.
func Sniff(data []byte) (version string, ok bool) {
	return shape.Sniff(data, "recipe_version", "recipe_content_sha256", "adapter_version", "installation", "execution", "outcome")
}

// Parse reads one record, and holds it to the stage rules. The record is nil
// if its shape is unsound. The findings are on file.
func Parse(file string, data []byte) (*Record, finding.List) {
	r, _, findings := parse(file, data)
	return r, findings
}

// parse also gives the id, which even a record of bad shape may have.
func parse(file string, data []byte) (r *Record, id *string, findings finding.List) {
	if len(data) > MaxBytes {
		findings.Fail("RECORD_UNREADABLE", file, 0, "the record is over 1 MiB", "keep long text in artifacts")
		return nil, nil, findings
	}
	doc := shape.YAML(data)
	if raw, ok := doc.Root().Optional("id").Raw(); ok {
		id = &raw
	}
	r = read(doc.Root())
	if findings = doc.Findings("RECORD_SHAPE", file, `correct it, or let "reverify record" write the record`); len(findings) > 0 {
		return nil, id, findings
	}
	return r, id, r.checkStages(file, doc.Root())
}

func read(top shape.Value) *Record {
	top.Get("schema_version").Int(2, 2)
	environment, source := top.Get("environment"), top.Get("source")
	optionalText := func(v shape.Value, key string) string { return v.Get(key).Nullable().Text() }
	r := &Record{
		ID:             top.Get("id").Slug(),
		Supersedes:     top.Optional("supersedes").Nullable().Slug(),
		Recipe:         top.Get("recipe").Slug(),
		RecipeVersion:  top.Get("recipe_version").Semver(),
		Digest:         top.Get("recipe_content_sha256").Hex(64),
		Agent:          top.Get("agent").OneOf(recipe.Agents()...),
		AdapterVersion: top.Get("adapter_version").Semver(),
		AgentVersion:   optionalText(top, "agent_version"),
		Fixture:        optionalText(top, "fixture"),
		Command:        optionalText(top, "command"),
		StartedAt:      top.Get("started_at").Nullable().Time(),
		FinishedAt:     top.Get("finished_at").Nullable().Time(),
		Environment: Environment{
			RunnerImage: optionalText(environment, "runner_image"),
			OS:          optionalText(environment, "os"),
			NodeVersion: optionalText(environment, "node_version"),
			PnpmVersion: optionalText(environment, "pnpm_version"),
		},
		Revision: source.Get("repository_revision").Hex(40),
		RunURL:   source.Get("workflow_run_url").Nullable().Matching(text.IsWebURL, "an http or https URL"),
		Runner:   optionalText(source, "runner"),
		Stages: stage.Map(func(s stage.Stage) stage.Status {
			return stage.Status(top.Get(string(s)).Get("status").OneOf("passing", "failing", "untested", "not-applicable"))
		}),
		Artifacts:  readArtifacts(top.Get("evidence")),
		Reviewer:   optionalText(top, "reviewer"),
		ReviewedAt: top.Get("reviewed_at").Nullable().Time(),
		Criteria:   readCriteria(top.Get("criteria")),
		Notes:      top.Get("notes").TextSet(0),
	}
	if code := top.Get("exit_code").Nullable(); code.Present() {
		r.ExitCode = new(int(code.Int(0, 255)))
	}
	r.lines.id, r.lines.supersedes = top.Optional("id").Line(), top.Optional("supersedes").Line()
	r.lines.recipe, r.lines.digest = top.Optional("recipe").Line(), top.Optional("recipe_content_sha256").Line()
	r.lines.revision = source.Optional("repository_revision").Line()
	return r
}

func readArtifacts(evidence shape.Value) (artifacts []Artifact) {
	for _, slot := range slots {
		if v := evidence.Get(slot).Nullable(); v.Present() {
			artifacts = append(artifacts, Artifact{Slot: slot, Path: v.Get("path").Path(), SHA256: v.Get("sha256").Hex(64), Line: v.Line()})
		}
	}
	return artifacts
}

func readCriteria(list shape.Value) (criteria []Criterion) {
	ids := shape.Seen{}
	for _, item := range list.Items(0) {
		c := Criterion{
			ID:          item.Get("id").Text(),
			Description: item.Get("description").Text(),
			Status:      item.Get("status").OneOf("passing", "failing", notReviewed),
			Evidence:    item.Get("evidence").Distinct(0, func(v shape.Value) string { return v.OneOf(slots...) }),
		}
		ids.Once(item.Optional("id"), c.ID)
		criteria = append(criteria, c)
	}
	return criteria
}

// YAML writes the record.
func (r *Record) YAML() []byte {
	var evidence shape.Map
	for _, slot := range slots {
		var cited shape.Map
		if a := r.Artifact(slot); a != nil {
			cited = shape.Map{"path", a.Path, "sha256", a.SHA256}
		}
		evidence = append(evidence, slot, cited)
	}
	var criteria []shape.Map
	for _, c := range r.Criteria {
		criteria = append(criteria, shape.Map{"id", c.ID, "description", c.Description, "status", c.Status, "evidence", c.Evidence})
	}
	env := r.Environment
	return shape.Map{
		"schema_version", 2,
		"id", r.ID,
		"supersedes", r.Supersedes,
		"recipe", r.Recipe,
		"recipe_version", r.RecipeVersion,
		"recipe_content_sha256", r.Digest,
		"agent", r.Agent,
		"adapter_version", r.AdapterVersion,
		"agent_version", r.AgentVersion,
		"fixture", r.Fixture,
		"command", r.Command,
		"exit_code", r.ExitCode,
		"started_at", r.StartedAt,
		"finished_at", r.FinishedAt,
		"environment", shape.Map{"runner_image", env.RunnerImage, "os", env.OS, "node_version", env.NodeVersion, "pnpm_version", env.PnpmVersion},
		"source", shape.Map{"repository_revision", r.Revision, "workflow_run_url", r.RunURL, "runner", r.Runner},
		"installation", shape.Map{"status", string(r.Stages.Installation)},
		"execution", shape.Map{"status", string(r.Stages.Execution)},
		"outcome", shape.Map{"status", string(r.Stages.Outcome)},
		"evidence", evidence,
		"reviewer", r.Reviewer,
		"reviewed_at", r.ReviewedAt,
		"criteria", criteria,
		"notes", r.Notes,
	}.YAML()
}

// Mismatch says in words why the record is not evidence of a recipe as it now
// is, or gives "" if it is.
func (r *Record) Mismatch(now *recipe.Recipe) string {
	var reasons []string
	switch {
	case now.Version == nil || now.Digest == nil:
		reasons = append(reasons, "the recipe can no longer be read in full")
	case *now.Version != r.RecipeVersion:
		reasons = append(reasons, fmt.Sprintf("it is for version %s of the recipe, which is now at %s", r.RecipeVersion, *now.Version))
	case *now.Digest != r.Digest:
		reasons = append(reasons, fmt.Sprintf("the recipe's files have changed: it is for the digest %.12s, which is now %.12s", r.Digest, *now.Digest))
	}
	if a, _ := adapter.Find(r.Agent); a.Version != r.AdapterVersion {
		reasons = append(reasons, fmt.Sprintf("it is for version %s of the adapter, which is now at %s", r.AdapterVersion, a.Version))
	}
	return strings.Join(reasons, "; ")
}
