package recipe

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/stage"
)

// Metadata is a valid recipe.yml. All of it is the author's statement.
type Metadata struct {
	ID, Title, Summary, Version string
	Category                    string
	ExecutionMode               string // supervised or autonomous
	FailurePolicy               string // of an autonomous recipe
	Difficulty                  string
	RiskLevel                   string
	EstimatedDuration           string // such as 15m or 2h
	Tags                        []string

	RequiredInputs, OptionalInputs []string
	Outputs, Prerequisites         []string

	Destructive      bool
	Approvals        []string // what a person must approve
	ForbiddenActions []string
	Effects          []string // those that are true, such as writes_code
	Capabilities     []string

	Agents      map[string]Compatibility
	Declared    stage.Each[stage.Status] // each untested or not-applicable
	Maintainers []string
	License     string

	titleLine int
}

// Compatibility is what a recipe's author says of one agent.
type Compatibility struct {
	Bundle      string // can it be exported without loss?
	Capability  string // does the agent have what it needs?
	Limitations []string
}

var capabilities = []string{
	"repository-read", "repository-write", "shell", "git", "github", "network", "browser", "test-execution",
	"database", "production-access", "persistent-execution", "subagent-orchestration", "distributed-coordination",
}

var effects = []struct {
	name, capability string
	highRisk         bool
}{
	{"writes_code", "repository-write", false},
	{"writes_configuration", "repository-write", false},
	{"writes_documentation", "repository-write", false},
	{"changes_dependencies", "repository-write", false},
	{"changes_database", "database", true},
	{"changes_issue_tracker", "github", false},
	{"changes_production_traffic", "production-access", true},
	{"deletes_state", "repository-write", true},
	{"publishes_artifacts", "network", true},
}

func (c *checker) checkMetadata() {
	data, present := c.recipe.Files[MetadataFile]
	if !present {
		c.skip(schemaCheck, "the metadata", MetadataFile)
		return
	}
	_, misencoded := text.EncodingFault(data)
	if misencoded != "" { // already reported
		data = []byte(c.texts[MetadataFile].text)
	}
	doc := shape.YAML(data)
	top := doc.Root()
	if version, ok := top.Optional("version").Raw(); ok {
		c.recipe.Version = &version
	}
	meta := readMetadata(top)
	if doc.Sound() {
		meta.checkRules(top)
	}
	if meta.ID != c.recipe.ID && meta.ID != "" && !c.alone {
		top.Get("id").Fail("must be the folder's name, " + text.Quote(c.recipe.ID) + ", not " + text.Quote(meta.ID))
	}
	faults := doc.Findings("INVALID_RECIPE_CONTRACT", path.Join(c.recipe.Dir, MetadataFile), `correct it; "reverify new recipe" writes a sample with every key`)
	c.results[schemaCheck].findings = append(c.results[schemaCheck].findings, faults...)
	if len(faults) == 0 && misencoded == "" {
		c.recipe.Metadata = meta
	}
}

func readMetadata(top shape.Value) *Metadata {
	top.Get("schema_version").Int(4, 4)
	inputs, safety, needs := top.Get("inputs"), top.Get("safety"), top.Get("agent_requirements")
	m := &Metadata{
		ID:                top.Get("id").Slug(),
		Title:             sizedText(top.Get("title"), 4, 100),
		Summary:           sizedText(top.Get("summary"), 20, 240),
		Version:           top.Get("version").Semver(),
		Category:          top.Get("category").Slug(),
		ExecutionMode:     top.Get("execution_mode").OneOf("supervised", "autonomous"),
		FailurePolicy:     readAutonomy(top.Optional("autonomy")),
		Difficulty:        top.Get("difficulty").OneOf("beginner", "intermediate", "advanced"),
		RiskLevel:         top.Get("risk_level").OneOf("low", "medium", "high", "critical"),
		EstimatedDuration: top.Get("estimated_duration").Matching(isDuration, "whole minutes or hours, such as 15m or 2h"),
		Tags:              top.Get("tags").Distinct(1, shape.Value.Slug),
		RequiredInputs:    inputs.Get("required").TextSet(1),
		OptionalInputs:    inputs.Get("optional").TextSet(0),
		Outputs:           top.Get("outputs").TextSet(1),
		Prerequisites:     top.Get("prerequisites").TextSet(1),
		Destructive:       safety.Get("destructive").Bool(),
		Approvals:         safety.Get("requires_human_approval").TextSet(0),
		ForbiddenActions:  safety.Get("forbidden_actions").TextSet(1),
		Capabilities:      needs.Get("capabilities").Distinct(1, func(v shape.Value) string { return v.OneOf(capabilities...) }),
		Maintainers:       top.Get("maintainers").Distinct(1, shape.Value.Text),
		License:           top.Get("license").Text(),
		Agents:            map[string]Compatibility{},
		titleLine:         top.Optional("title").Line(),
	}
	needs.Get("manual_invocation_required").True()
	top.Get("output_contract").Get("schema").OneOf(ContractFile)
	top.Get("canonical").Get("file").OneOf(WorkflowFile)

	declaredEffects, agents, verification := top.Get("effects"), top.Get("agents"), top.Get("verification")
	for _, effect := range effects {
		if declaredEffects.Get(effect.name).Bool() {
			m.Effects = append(m.Effects, effect.name)
		}
	}
	for _, id := range Agents() {
		agent := agents.Get(id)
		m.Agents[id] = Compatibility{
			Bundle:      agent.Get("bundle_compatibility").OneOf("compatible", "limited", "incompatible", "unknown"),
			Capability:  agent.Get("capability_status").OneOf("confirmed", "partial", "unknown", "missing", "not-applicable"),
			Limitations: agent.Get("limitations").TextSet(0),
		}
	}
	verification.Get("structural").Get("status").OneOf("derived")
	m.Declared = stage.Map(func(s stage.Stage) stage.Status {
		return stage.Status(verification.Get(string(s)).Get("status").OneOf(string(stage.Untested), string(stage.NotApplicable)))
	})
	return m
}

func readAutonomy(autonomy shape.Value) (failurePolicy string) {
	autonomy.Get("unattended_execution").True()
	autonomy.Get("authorization").OneOf("upfront")
	autonomy.Get("mid_run_human_input").OneOf("not-required")
	for _, key := range []string{"user_stop_signal", "hard_deadline", "durable_checkpoints", "resume"} {
		autonomy.Get(key).OneOf("required")
	}
	return autonomy.Get("failure_policy").OneOf("fail-closed", "defer-and-continue")
}

func sizedText(v shape.Value, least, most int) string {
	s := v.Text()
	if n := text.Length(s); n < least || n > most {
		v.Fail(fmt.Sprintf("must be %d to %d characters long, not %d", least, most, n))
	}
	return s
}

func isDuration(s string) bool {
	digits, unit := text.CutDigits(s)
	return digits != "" && digits[0] != '0' && (unit == "m" || unit == "h")
}

// checkRules holds values of a sound shape to each other.
func (m *Metadata) checkRules(top shape.Value) {
	autonomous, autonomy := m.ExecutionMode == "autonomous", top.Optional("autonomy")
	if autonomous && !autonomy.Present() {
		top.Get("execution_mode").Fail(`is autonomous, so the key "autonomy" is required`)
	}
	if autonomous && !slices.Contains(m.Capabilities, "persistent-execution") {
		top.Get("agent_requirements").Get("capabilities").Fail("must hold persistent-execution, since the recipe is autonomous")
	}
	if !autonomous {
		autonomy.Fail("is not allowed in a supervised recipe")
	}
	m.checkEffects(top)
	for _, id := range Agents() {
		m.Agents[id].checkRules(id, top.Get("agents").Get(id))
	}
	required := map[string]bool{}
	for _, input := range m.RequiredInputs {
		required[strings.ToLower(input)] = true
	}
	for i, input := range top.Get("inputs").Get("optional").Items(0) {
		if required[strings.ToLower(m.OptionalInputs[i])] {
			input.Fail("is a required input as well")
		}
	}
}

func (m *Metadata) checkEffects(top shape.Value) {
	safety := top.Get("safety")
	for _, effect := range effects {
		if !slices.Contains(m.Effects, effect.name) {
			continue
		}
		because := ", since effects." + effect.name + " is true"
		if len(m.Approvals) == 0 {
			safety.Get("requires_human_approval").Fail("must not be empty" + because)
		}
		if effect.name == "deletes_state" && !m.Destructive {
			safety.Get("destructive").Fail("must be true" + because)
		}
		if effect.highRisk && m.RiskLevel != "high" && m.RiskLevel != "critical" {
			top.Get("risk_level").Fail("must be high or critical" + because)
		}
		if !slices.Contains(m.Capabilities, effect.capability) {
			top.Get("effects").Get(effect.name).Fail("is true, so agent_requirements.capabilities must hold " + effect.capability)
		}
	}
}

func (c Compatibility) checkRules(id string, agent shape.Value) {
	if id == Generic {
		agent.Get("bundle_compatibility").OneOf("compatible")
		agent.Get("capability_status").OneOf("not-applicable")
	} else if c.Capability == "not-applicable" {
		agent.Get("capability_status").Fail("may be not-applicable only for the generic agent")
	}
	restricted := c.Bundle == "limited" || c.Bundle == "incompatible" || c.Capability == "partial" || c.Capability == "missing"
	if restricted && len(c.Limitations) == 0 {
		agent.Get("limitations").Fail("must say what is limited, incompatible, partial or missing")
	}
}
