package core

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

const matrixRoute, catalogRoute = "/matrix/", "/recipes/"

func (x *claimIndex) addCatalog(r *Report) {
	// A project without recipes is free to use the route for something else.
	var matrix []string
	if len(r.Recipes) > 0 {
		matrix = []string{matrixRoute}
	}
	x.about(aboutCatalog, "", matrix...).say("summary", catalogSummary(r))
	for _, row := range r.Matrix {
		addAgent(x.about(aboutAgent, row.Agent, matrix...), row)
	}
	// A record that is stale, invalid or unreadable may still be of a run.
	mayHaveRun := map[string]bool{} // by the record's folder
	for _, entry := range r.Records {
		if entry.Record == nil || entry.Record.Stages.Execution.Observed() {
			mayHaveRun[path.Base(path.Dir(entry.Path))] = true
		}
	}
	const why = "Execution and outcome are untested because no external agent has run %s, and no person has reviewed a result."
	if len(mayHaveRun) == 0 {
		x.about(aboutCatalog, "", matrix...).say("untested", fmt.Sprintf(why, "these recipes"))
	}
	for _, entry := range r.Recipes {
		s := x.about(aboutRecipe, entry.ID, catalogRoute+entry.ID+"/")
		if addRecipe(s, entry); !mayHaveRun[entry.ID] {
			s.say("untested", fmt.Sprintf(why, "this recipe"))
		}
	}
	for _, entry := range r.Records {
		name := x.recordNames[entry]
		addRecord(x.about(aboutRecord, name, "/records/"+name+"/"), entry)
	}
}

// catalogSummary is like "2 of 14 recipes have been run by an agent; 1 run failed; 3 records are stale."
func catalogSummary(r *Report) string {
	run, broken := 0, 0
	for _, entry := range r.Recipes {
		if entry.agentsWith(stage.Execution, stage.Passing)+entry.agentsWith(stage.Execution, stage.Failing) > 0 {
			run++
		}
		if entry.Structural == stage.Failing {
			broken++
		}
	}
	var installations, executions, outcomes int
	for _, row := range r.Matrix {
		installations, executions, outcomes = installations+row.FailingInstallations, executions+row.FailingExecutions, outcomes+row.FailingOutcomes
	}
	states := map[record.State]int{}
	for _, entry := range r.Records {
		states[entry.State]++
	}
	verb := " have"
	if run == 1 || len(r.Recipes) == 1 {
		verb = " has"
	}
	parts := []string{fmt.Sprintf("%d of %s%s been run by an agent", run, text.Count(len(r.Recipes), "recipe", "recipes"), verb)}
	mention := func(n int, one, many string) {
		if n > 0 {
			parts = append(parts, text.Count(n, one, many))
		}
	}
	mention(executions, "run failed", "runs failed")
	mention(outcomes, "result failed its review", "results failed their review")
	mention(installations, "installation failed", "installations failed")
	mention(broken, "recipe fails its structural checks", "recipes fail their structural checks")
	mention(states[record.Stale], "record is stale", "records are stale")
	mention(states[record.Invalid], "record is invalid", "records are invalid")
	return strings.Join(parts, "; ") + "."
}

func (r Recipe) agentsWith(s stage.Stage, status stage.Status) (n int) {
	for _, results := range r.Agents {
		if results.Of(s).Status == status {
			n++
		}
	}
	return n
}

// observed is like "2 of 14 passing, 1 failing", and never hides the failures among the untested.
func observed(passing, failing, total int) string {
	if passing+failing == 0 {
		return fmt.Sprintf("0 of %d tested", total)
	}
	sentence := fmt.Sprintf("%d of %d passing", passing, total)
	if failing > 0 {
		sentence += fmt.Sprintf(", %d failing", failing)
	}
	return sentence
}

func addAgent(s subject, row Row) {
	s.status("support", row.Support)
	s.status("generation_contract", string(row.GenerationContract.Status))
	s.status("installation_contract", string(row.InstallationContract.Status))
	s.say("installation", observed(row.Installations, row.FailingInstallations, row.Recipes))
	s.say("execution", observed(row.Executions, row.FailingExecutions, row.Recipes))
	s.say("outcome", observed(row.Outcomes, row.FailingOutcomes, row.Recipes))
	s.status("consumer_parse", string(row.ConsumerParse.Status))
	s.say("versions", cmp.Or(strings.Join(row.TestedVersions, ", "), "none"))
}

func addRecipe(s subject, entry Recipe) {
	s.alsoOn(matrixRoute, catalogRoute).status("structural", string(entry.Structural))
	for _, check := range entry.Checks {
		s.status("check/"+check.Name, string(check.Status))
	}
	if entry.Digest != nil {
		s.say("digest", *entry.Digest)
	}
	for _, st := range stage.All() {
		applicable := len(entry.Agents) - entry.agentsWith(st, stage.NotApplicable)
		summary := subject{s.index, s.prefix, []string{catalogRoute}}
		summary.say(string(st), observed(entry.agentsWith(st, stage.Passing), entry.agentsWith(st, stage.Failing), applicable))
	}
	cell := s.alsoOn(matrixRoute)
	for _, agent := range recipe.Agents() {
		results := entry.Agents[agent]
		for _, st := range stage.All() {
			cell.status(agent+"/"+string(st), string(results.Of(st).Status))
		}
		latest := results.Execution
		if latest.At == "" {
			latest = results.Installation
		}
		if day, _, dated := strings.Cut(latest.At, "T"); dated {
			cell.say(agent+"/date", day)
		}
		if latest.AgentVersion != "" {
			cell.say(agent+"/version", latest.AgentVersion)
		}
		if n := results.Installation.StaleRecords; n > 0 {
			cell.add(Claim{agent + "/stale", text.Count(n, "stale record", "stale records"), string(record.Stale)})
		}
	}
}

func addRecord(s subject, entry *record.Entry) {
	s.status("state", string(entry.State))
	if entry.Record == nil {
		return
	}
	for _, st := range stage.All() {
		status := string(entry.Record.Stages.Of(st))
		if entry.State != record.Current && status == string(stage.Passing) {
			// What a record that does not count says is shown, but never in green.
			s.add(Claim{string(st), "says passing", "untested"})
		} else {
			s.status(string(st), status)
		}
	}
	for i, criterion := range entry.Record.Criteria {
		s.status("criterion/"+strconv.Itoa(i), criterion.Status)
	}
	for _, artifact := range entry.Record.Artifacts {
		s.add(hashClaim("artifact/"+artifact.Slot, artifact.SHA256, artifact.Actual))
	}
}

func hashClaim(field, recorded, actual string) Claim {
	switch actual {
	case recorded:
		return Claim{field, "matches", "passed"}
	case "":
		return Claim{field, "unavailable", "failed"}
	}
	return Claim{field, "differs", "failed"}
}
