package author

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// shelf is the records that a project has already.
type shelf struct {
	byID    map[string]*record.Entry
	current map[[2]string][]*record.Record // by recipe and agent
}

func newShelf(entries []*record.Entry) *shelf {
	s := &shelf{byID: map[string]*record.Entry{}, current: map[[2]string][]*record.Record{}}
	for _, entry := range entries {
		if entry.ID != nil {
			s.byID[*entry.ID] = entry
		}
		if r := entry.Record; entry.State == record.Current {
			s.current[[2]string{r.Recipe, r.Agent}] = append(s.current[[2]string{r.Recipe, r.Agent}], r)
		}
	}
	return s
}

// noClaim is the stages of a record that only withdraws another.
var noClaim = stage.Map(func(stage.Stage) stage.Status { return stage.Untested })

// claiming returns a current record of the same recipe and agent as next that
// has the given stages, other than the one that next supersedes; or nil.
func (s *shelf) claiming(next *record.Record, stages stage.Each[stage.Status]) *record.Record {
	for _, r := range s.current[[2]string{next.Recipe, next.Agent}] {
		if r.Stages == stages && r.ID != next.Supersedes {
			return r
		}
	}
	return nil
}

func (s *shelf) hasInstallation(recipeID, agent string) bool {
	return slices.ContainsFunc(s.current[[2]string{recipeID, agent}], func(r *record.Record) bool { return r.Stages.Installation == stage.Passing })
}

// checkSupersedes refuses a target that would make the new record invalid.
func (s *shelf) checkSupersedes(id, recipeID, agent string) error {
	switch target := s.byID[id]; {
	case id == "":
	case target == nil:
		return refuse(`there is no record with the id %q to supersede; "reverify check --json" lists them`, id)
	case target.Record == nil:
		return refuse("%s cannot be superseded, since its shape is unsound; correct it, or move it to %s/archive/", target.Path, record.Dir)
	case target.Record.Recipe != recipeID || target.Record.Agent != agent:
		return refuse("the record %s is for %s on %s, and can be superseded only by another such", id, target.Record.Recipe, target.Record.Agent)
	}
	return nil
}

// link settles what next supersedes, so that no claim is left standing twice.
//
// A record supersedes only one other. If next is told to supersede one, and a
// second makes the same claim as next, then that second needs a record of its
// own to withdraw it, which link returns. A later record absorbs it in turn.
func (s *shelf) link(next *record.Record) (withdrawal *record.Record, err error) {
	if err := s.checkSupersedes(next.Supersedes, next.Recipe, next.Agent); err != nil {
		return nil, err
	}
	twin, idle := s.claiming(next, next.Stages), s.claiming(next, noClaim)
	switch {
	case next.Supersedes == "" && twin != nil:
		next.Supersedes = twin.ID
	case next.Supersedes == "" && idle != nil:
		next.Supersedes = idle.ID
	case twin != nil && idle != nil:
		return nil, refuse("%s makes the same claim already, and a record can supersede only one other; leave out --supersedes, or raise the recipe's version to start afresh", twin.ID)
	case twin != nil:
		withdrawal = &record.Record{
			Supersedes: twin.ID, Recipe: next.Recipe, RecipeVersion: next.RecipeVersion, Digest: next.Digest,
			Agent: next.Agent, AdapterVersion: next.AdapterVersion, Revision: next.Revision, Stages: noClaim,
			Notes: []string{"This record claims nothing. It withdraws " + twin.ID + ", whose claim " + next.ID + " makes again while superseding " + next.Supersedes + "."},
		}
	}
	return withdrawal, nil
}

// standingFailures are the ids of the current failing records that next leaves.
func (s *shelf) standingFailures(next *record.Record) (ids []string) {
	for _, r := range s.current[[2]string{next.Recipe, next.Agent}] {
		contradicts := func(at stage.Stage) bool {
			return r.Stages.Of(at) == stage.Failing && next.Stages.Of(at) == stage.Passing
		}
		if r.ID != next.Supersedes && slices.ContainsFunc(stage.All(), contradicts) {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

// freeID names a record by its recipe, agent, time and kind.
func (d *Desk) freeID(s *shelf, r *record.Record, kind string) string {
	base := strings.Join([]string{r.Recipe, r.Agent, time.Now().UTC().Format("20060102-150405"), kind}, "-")
	for id, n := base, 2; ; id, n = base+"-"+strconv.Itoa(n), n+1 {
		if s.byID[id] == nil && !d.exists(recordPath(r.Recipe, id)) && !d.exists(artifactsDir+"/"+id) {
			return id
		}
	}
}
