package record

import (
	"slices"

	"github.com/reverify-dev/reverify/core/stage"
)

// lineage is a record's place in the forest that the links make once rings
// are cut. Numbering that forest depth first tells in one comparison whether a
// record reaches another, so a long chain costs no more than as many short ones.
type lineage struct {
	linkedFrom   int    // how many records link to it and are not yet placed
	first, count int    // it and the records that reach it are numbered first, first+1, ...
	next         int    // the lowest of those numbers not yet given out
	currentHeir  *Entry // a current record that reaches it
}

func (l *lineage) end() int { return l.first + l.count }

// untangle refuses the members of rings and cuts their links. It gives the
// records so that each comes before the one that it links to.
func untangle(sound []*Entry) (newestFirst []*Entry) {
	for _, entry := range sound {
		if entry.link != nil {
			entry.link.linkedFrom++
		}
	}
	for _, entry := range sound {
		if entry.linkedFrom == 0 {
			newestFirst = append(newestFirst, entry)
		}
	}
	for i := 0; i < len(newestFirst); i++ {
		if target := newestFirst[i].link; target != nil {
			if target.linkedFrom--; target.linkedFrom == 0 {
				newestFirst = append(newestFirst, target)
			}
		}
	}
	// Only a ring keeps its members from being peeled off in that way.
	for _, entry := range sound {
		if entry.linkedFrom > 0 {
			entry.Findings.Fail("SUPERSEDES_CYCLE", entry.Path, entry.Record.lines.supersedes,
				"following supersedes from "+entry.Record.Supersedes+" comes back to this record", "set supersedes to null in the oldest record of the ring")
			entry.link = nil
			newestFirst = append(newestFirst, entry)
		}
	}
	return newestFirst
}

func traceLineage(newestFirst []*Entry) {
	for _, entry := range newestFirst {
		entry.count++
		if target := entry.link; target != nil {
			target.count += entry.count
			if entry.State == Current {
				target.currentHeir = entry
			} else if entry.currentHeir != nil {
				target.currentHeir = entry.currentHeir
			}
		}
	}
	nextRoot := 0
	for _, entry := range slices.Backward(newestFirst) {
		next := &nextRoot
		if entry.link != nil {
			next = &entry.link.next
		}
		entry.first, entry.next = *next, *next+1
		*next += entry.count
	}
}

// checkActiveClaims looks for current records that say the same thing twice,
// and for those that a newer record only seems to replace.
func checkActiveClaims(sound []*Entry) {
	type claim struct {
		recipe, agent string
		stages        stage.Each[stage.Status]
	}
	// Two records are unrelated when their ranges of numbers do not overlap,
	// so of the earlier ones it is enough to keep the two outermost.
	type outermost struct{ endsFirst, startsLast *Entry }
	earlier := map[claim]outermost{}
	for _, entry := range sound {
		if entry.State != Current {
			continue
		}
		r := entry.Record
		if heir := entry.currentHeir; heir != nil {
			entry.Findings.Advise("SUPERSESSION_CHAIN_BROKEN", entry.Path, 0,
				"this record still counts: "+heir.Record.ID+" reaches it only through a stale or invalid one, so supersede it directly",
				"make a new record with --supersedes "+r.ID)
		}
		key := claim{r.Recipe, r.Agent, r.Stages}
		known, seen := earlier[key]
		if !seen {
			known = outermost{entry, entry}
		}
		for _, twin := range []*Entry{known.endsFirst, known.startsLast} {
			if twin.end() <= entry.first || entry.end() <= twin.first {
				entry.Findings.Fail("DUPLICATE_ACTIVE_CLAIM", entry.Path, 0,
					twin.Path+" makes the same claim for the same recipe and agent", "let the newer of the two supersede the older")
				break
			}
		}
		if entry.end() < known.endsFirst.end() {
			known.endsFirst = entry
		}
		if entry.first > known.startsLast.first {
			known.startsLast = entry
		}
		earlier[key] = known
	}
}
