package record

import (
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/stage"
)

// rules holds one record's values to what its stages claim.
type rules struct {
	file     string
	top      shape.Value
	findings finding.List
}

// at is the value of a dotted key.
func (s *rules) at(key string) shape.Value {
	v := s.top
	for part := range strings.SplitSeq(key, ".") {
		v = v.Optional(part)
	}
	return v
}

func (s *rules) fail(rule string, line int, detail string) {
	s.findings.Fail("RECORD_STAGE_RULE", s.file, line, detail+" (rule "+rule+")", "claim only the stages that were observed, each with its evidence")
}

func (s *rules) demand(holds bool, rule, key, detail string) {
	if !holds {
		s.fail(rule, s.at(key).Line(), detail)
	}
}

func (s *rules) set(rule, because string, keys ...string) {
	for _, key := range keys {
		if v := s.at(key); !v.Nullable().Present() {
			s.fail(rule, v.Line(), because+", so "+key+" must be set")
		}
	}
}

func (s *rules) null(rule, because string, keys ...string) {
	for _, key := range keys {
		if v := s.at(key); v.Nullable().Present() {
			s.fail(rule, v.Line(), because+", so "+key+" must be null")
		}
	}
}

func (r *Record) checkStages(file string, top shape.Value) finding.List {
	s := &rules{file: file, top: top}
	r.checkRun(s)
	r.checkOutcome(s)
	r.checkCitations(s)
	return s.findings
}

func (r *Record) checkRun(s *rules) {
	installation, execution := r.Stages.Installation, r.Stages.Execution
	run := []string{"command", "exit_code", "started_at", "finished_at"}
	if installation.Observed() || execution.Observed() || r.Stages.Outcome.Observed() {
		s.set("S1", "a stage is observed", run...)
		s.set("S1", "a stage is observed", "environment.runner_image", "environment.os", "environment.node_version",
			"environment.pnpm_version", "evidence.command_log", "evidence.stdout", "evidence.stderr")
	} else {
		s.null("S11", "no stage is observed", run...)
	}
	started, hasStart := text.Instant(r.StartedAt)
	finished, hasFinish := text.Instant(r.FinishedAt)
	s.demand(!hasStart || !hasFinish || started <= finished, "S2", "started_at", "started_at is after finished_at")

	succeeded := r.ExitCode != nil && *r.ExitCode == 0
	if installation == stage.Passing {
		s.set("S3", "installation is passing", "evidence.installation_artifact")
		s.demand(succeeded || execution == stage.Failing, "S3", "exit_code", "installation is passing and execution is not failing, so exit_code must be 0")
	}
	if execution.Observed() {
		s.demand(installation == stage.Passing, "S4", "installation.status", "execution is observed, so installation must be passing")
		s.set("S4", "execution is observed", "agent_version", "evidence.input_file", "evidence.output_file")
	} else {
		s.null("S6", "execution is not observed", "agent_version")
	}
	s.demand(succeeded || execution != stage.Passing, "S5", "exit_code", "execution is passing, so exit_code must be 0")
}

func (r *Record) checkOutcome(s *rules) {
	outcome := r.Stages.Outcome
	some := func(status string) bool {
		return slices.ContainsFunc(r.Criteria, func(c Criterion) bool { return c.Status == status })
	}
	if outcome.Observed() {
		s.demand(r.Stages.Execution == stage.Passing, "S7", "execution.status", "outcome is observed, so execution must be passing")
		s.set("S7", "outcome is observed", "evidence.outcome_review", "reviewer", "reviewed_at")
		s.demand(len(r.Criteria) > 0 && !some(notReviewed), "S7", "criteria", "outcome is observed, so there must be criteria, and none not-reviewed")
	} else {
		s.null("S10", "outcome is not observed", "reviewer", "reviewed_at")
		s.demand(len(r.Criteria) == 0, "S10", "criteria", "outcome is not observed, so criteria must be empty")
	}
	s.demand(outcome != stage.Passing || !some("failing") && !some(notReviewed), "S8", "outcome.status", "outcome is passing, so every criterion must be passing")
	s.demand(outcome != stage.Failing || some("failing"), "S9", "outcome.status", "outcome is failing, so some criterion must be failing")
	s.demand(r.Stages.Execution != stage.NotApplicable || outcome == stage.NotApplicable, "S12", "outcome.status", "execution is not-applicable, so outcome must be too")
}

func (r *Record) checkCitations(s *rules) {
	for i, a := range r.Artifacts {
		if first := slices.IndexFunc(r.Artifacts, func(b Artifact) bool { return b.Path == a.Path }); first < i {
			s.fail("S13", a.Line, "the slots "+r.Artifacts[first].Slot+" and "+a.Slot+" have one path")
		}
	}
	for i, item := range s.at("criteria").Items(0) {
		c := r.Criteria[i]
		if (len(c.Evidence) == 0) != (c.Status == notReviewed) {
			s.fail("S14", item.Line(), "the criterion "+text.Quote(c.ID)+" must cite evidence if it is reviewed, and none if it is not")
		}
		for _, slot := range c.Evidence {
			if r.Artifact(slot) == nil {
				s.fail("S15", item.Line(), "the criterion "+text.Quote(c.ID)+" cites the slot "+slot+", which is not set")
			}
		}
	}
}
