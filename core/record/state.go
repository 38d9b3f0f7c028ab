package record

import (
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/recipe"
)

// settle runs the checks that need the other records and the catalog, and
// then gives each record its state.
func (e *Evidence) settle(sound []*Entry) {
	recipes := map[string]*recipe.Recipe{}
	for _, r := range e.catalog.Recipes {
		recipes[r.ID] = r
	}
	holders := e.checkIDs()
	for _, entry := range sound {
		entry.checkRecipe(recipes[entry.Record.Recipe])
		entry.checkLink(holders[entry.Record.Supersedes])
	}
	newestFirst := untangle(sound)

	for _, entry := range sound {
		if entry.link != nil && entry.matches && len(entry.Findings) == 0 {
			entry.link.SupersededBy = append(entry.link.SupersededBy, entry.Record.ID)
		}
	}
	for _, entry := range e.Entries {
		entry.State = entry.state()
	}

	traceLineage(newestFirst)
	checkActiveClaims(sound)
	digests := map[string]recipe.Digests{}
	for _, entry := range sound {
		if entry.State != Stale {
			continue
		}
		r := entry.Record
		if _, known := digests[r.Recipe]; !known {
			digests[r.Recipe] = recipes[r.Recipe].Files.Digests()
		}
		if digests[r.Recipe].OnlyLineEndings(r.Digest) {
			entry.Findings.Advise("STALE_BY_LINE_ENDINGS", entry.Path, r.lines.digest,
				"the record is stale, though only the line endings of the recipe's files differ from what it cites", keepLineEndings)
		}
	}
}

func (entry *Entry) state() State {
	switch {
	case entry.Findings.Failed():
		return Invalid
	case !entry.matches:
		return Stale
	case len(entry.SupersededBy) > 0:
		return Superseded
	case entry.Findings.Count(finding.NotChecked) > 0:
		return Unconfirmed
	}
	return Current
}

// checkIDs refuses an id that is held twice, and gives the holders of each.
func (e *Evidence) checkIDs() map[string][]*Entry {
	holders := map[string][]*Entry{}
	for _, entry := range e.Entries {
		if entry.ID != nil {
			holders[*entry.ID] = append(holders[*entry.ID], entry)
		}
	}
	for _, entry := range e.Entries {
		if entry.ID == nil || len(holders[*entry.ID]) == 1 {
			continue
		}
		other, line := holders[*entry.ID][0], 0
		if other == entry {
			other = holders[*entry.ID][1]
		}
		if entry.Record != nil {
			line = entry.Record.lines.id
		}
		entry.Findings.Fail("DUPLICATE_RECORD_ID", entry.Path, line, other.Path+" has the id "+text.Quote(*entry.ID)+" as well", "give each record an id of its own")
	}
	return holders
}

func (entry *Entry) checkRecipe(now *recipe.Recipe) {
	r := entry.Record
	if folder := (File{Path: entry.Path}).folder(); folder != r.Recipe {
		entry.Findings.Fail("RECORD_MISPLACED", entry.Path, r.lines.recipe,
			"the record is for the recipe "+r.Recipe+", but lies in the folder "+text.Quote(folder), "move it to "+Dir+"/"+r.Recipe+"/")
	}
	if now == nil {
		entry.Findings.Fail("UNKNOWN_RECIPE", entry.Path, r.lines.recipe, "the catalog has no recipe "+r.Recipe, "restore the recipe, or move its records to "+Dir+"/archive/")
		return
	}
	entry.StaleReason = r.Mismatch(now)
	entry.matches = entry.StaleReason == ""
}

// checkLink links a record to the one that it supersedes, given the holders of
// that id. A target that is ambiguous or of bad shape has its own finding.
func (entry *Entry) checkLink(holders []*Entry) {
	r := entry.Record
	switch {
	case r.Supersedes == "":
	case len(holders) == 0:
		entry.Findings.Fail("SUPERSEDES_UNKNOWN", entry.Path, r.lines.supersedes, "it supersedes "+r.Supersedes+", and no record has that id", "restore that record: evidence is superseded, never deleted")
	case len(holders) > 1 || holders[0].Record == nil:
	case holders[0].Record.Recipe != r.Recipe || holders[0].Record.Agent != r.Agent:
		target := holders[0].Record
		entry.Findings.Fail("SUPERSEDES_CROSS", entry.Path, r.lines.supersedes,
			"it supersedes "+r.Supersedes+", which is for "+target.Recipe+" on "+target.Agent, "supersede only a record of the same recipe and agent")
	default:
		entry.link = holders[0]
	}
}
