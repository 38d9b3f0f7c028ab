package record

import (
	"slices"

	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

// Result is what the records say of one stage, for one recipe and agent.
type Result struct {
	Status       stage.Status `json:"status"`
	Evidence     []string     `json:"evidence"` // the paths of the records that say so
	StaleRecords int          `json:"stale_records"`

	// AgentVersion and At are from the latest record behind an observed status.
	AgentVersion string `json:"agent_version,omitempty"`
	At           string `json:"at,omitempty"`
}

// Results sums up the records of one recipe and agent. The stages are
// independent of each other, and of the structural checks.
func (e *Evidence) Results(r *recipe.Recipe, agent string) stage.Each[Result] {
	return stage.Map(func(s stage.Stage) Result {
		fallback := stage.Untested
		if agent == recipe.Generic && s != stage.Installation || r.Metadata != nil && r.Metadata.Declared.Of(s) == stage.NotApplicable {
			fallback = stage.NotApplicable
		}
		return aggregate(e.byPair[[2]string{r.ID, agent}], s, fallback)
	})
}

// votes reports whether a record has a say on a stage. One that is in doubt
// keeps its say if that is a failure: damaging it must not turn a stage green.
func (entry *Entry) votes(s stage.Stage) bool {
	return entry.State == Current || entry.matches && len(entry.SupersededBy) == 0 && entry.Record.Stages.Of(s) == stage.Failing
}

func aggregate(entries []*Entry, s stage.Stage, fallback stage.Status) Result {
	result, voters := Result{Evidence: []string{}}, map[stage.Status][]*Entry{}
	for _, entry := range entries {
		if entry.State == Stale {
			result.StaleRecords++
		}
		if says := entry.Record.Stages.Of(s); entry.votes(s) {
			voters[says] = append(voters[says], entry)
		}
	}
	switch {
	case len(voters[stage.Failing]) > 0:
		result.Status = stage.Failing
	case len(voters[stage.Passing]) > 0:
		result.Status = stage.Passing
	case len(voters[stage.NotApplicable]) > 0 && len(voters[stage.Untested]) == 0:
		result.Status = stage.NotApplicable
	default:
		result.Status = fallback
	}
	for _, entry := range voters[result.Status] {
		result.Evidence = append(result.Evidence, entry.Path)
	}
	if result.Status.Observed() {
		newest := latest(voters[result.Status], s)
		result.AgentVersion, result.At = newest.AgentVersion, newest.observedAt(s)
	}
	return result
}

func (r *Record) observedAt(s stage.Stage) string {
	if s == stage.Outcome {
		return r.ReviewedAt
	}
	return r.FinishedAt
}

// latest is the record that observed a stage last, or the first of a tie.
func latest(entries []*Entry, s stage.Stage) *Record {
	var newest *Record
	var newestAt int64
	for _, entry := range entries {
		if at, _ := text.Instant(entry.Record.observedAt(s)); newest == nil || at > newestAt {
			newest, newestAt = entry.Record, at
		}
	}
	return newest
}

// Tally is what the records say of one agent over the whole catalog.
type Tally struct {
	Recipes int `json:"recipes"`

	// These count the recipes whose result for a stage is passing, or failing.
	Installations        int `json:"installations"`
	Executions           int `json:"executions"`
	Outcomes             int `json:"outcomes"`
	FailingInstallations int `json:"failing_installations"`
	FailingExecutions    int `json:"failing_executions"`
	FailingOutcomes      int `json:"failing_outcomes"`

	// These come from current passing records of recipes that pass that stage.
	TestedVersions  []string `json:"tested_versions"`
	LastExecutionAt *string  `json:"last_execution_at"`
	LastReviewAt    *string  `json:"last_review_at"`

	StaleRecords      int `json:"stale_records"`
	SupersededRecords int `json:"superseded_records"`
	InvalidRecords    int `json:"invalid_records"`

	// ConsumerParse is passing once the agent has run any exported recipe, and
	// so must have read the format. The other two fail if any recipe does.
	ConsumerParse     Sighting `json:"consumer_parse"`
	ExternalExecution Sighting `json:"external_execution"`
	OutcomeReview     Sighting `json:"outcome_review"`
}

// Sighting is a status seen with a real agent. It comes with the number of
// recipes that it holds for, so that one run never stands for all.
type Sighting struct {
	Status  stage.Status `json:"status"`
	Recipes int          `json:"recipes"`
	Record  string       `json:"record,omitempty"` // the path of one record that shows it
}

// sighter gathers the recipes that pass, and that fail, one stage.
type sighter struct{ passing, failing Sighting }

func (s *sighter) add(status stage.Status, evidence []string) {
	seen := &s.passing
	if status == stage.Failing {
		seen = &s.failing
	} else if status != stage.Passing {
		return
	}
	if seen.Recipes++; seen.Recipes == 1 {
		seen.Status, seen.Record = status, evidence[0]
	}
}

func (s *sighter) sighting(agent string) Sighting {
	switch {
	case agent == recipe.Generic:
		return Sighting{Status: stage.NotApplicable}
	case s.failing.Recipes > 0:
		return s.failing
	case s.passing.Recipes > 0:
		return s.passing
	}
	return Sighting{Status: stage.Untested}
}

// Tally sums up the records of one agent.
func (e *Evidence) Tally(agent string) Tally {
	var installed, executed, reviewed, parsed sighter
	results := map[string]stage.Each[Result]{}
	for _, r := range e.catalog.Recipes {
		result := e.Results(r, agent)
		results[r.ID] = result
		installed.add(result.Installation.Status, result.Installation.Evidence)
		executed.add(result.Execution.Status, result.Execution.Evidence)
		reviewed.add(result.Outcome.Status, result.Outcome.Evidence)
		entries := e.byPair[[2]string{r.ID, agent}]
		if i := slices.IndexFunc(entries, func(entry *Entry) bool { return entry.passes(stage.Execution) }); i >= 0 {
			parsed.add(stage.Passing, []string{entries[i].Path})
		}
	}
	t := Tally{
		Recipes:       len(e.catalog.Recipes),
		Installations: installed.passing.Recipes, FailingInstallations: installed.failing.Recipes,
		Executions: executed.passing.Recipes, FailingExecutions: executed.failing.Recipes,
		Outcomes: reviewed.passing.Recipes, FailingOutcomes: reviewed.failing.Recipes,
		ConsumerParse: parsed.sighting(agent), ExternalExecution: executed.sighting(agent), OutcomeReview: reviewed.sighting(agent),
	}
	t.addRecords(e.Entries, agent, results)
	return t
}

func (entry *Entry) passes(s stage.Stage) bool {
	return entry.State == Current && entry.Record.Stages.Of(s) == stage.Passing
}

func (t *Tally) addRecords(entries []*Entry, agent string, results map[string]stage.Each[Result]) {
	states, versions := map[State]int{}, map[string]bool{}
	var executions, reviews []*Entry
	t.TestedVersions = []string{}
	for _, entry := range entries {
		r := entry.Record
		if r == nil || r.Agent != agent {
			continue
		}
		states[entry.State]++
		proves := func(s stage.Stage) bool { return entry.passes(s) && results[r.Recipe].Of(s).Status == stage.Passing }
		if proves(stage.Execution) {
			if executions = append(executions, entry); !versions[r.AgentVersion] {
				t.TestedVersions, versions[r.AgentVersion] = append(t.TestedVersions, r.AgentVersion), true
			}
		}
		if proves(stage.Outcome) {
			reviews = append(reviews, entry)
		}
	}
	if r := latest(executions, stage.Execution); r != nil {
		t.LastExecutionAt = &r.FinishedAt
	}
	if r := latest(reviews, stage.Outcome); r != nil {
		t.LastReviewAt = &r.ReviewedAt
	}
	t.StaleRecords, t.SupersededRecords, t.InvalidRecords = states[Stale], states[Superseded], states[Invalid]
}
