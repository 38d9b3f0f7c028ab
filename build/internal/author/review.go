package author

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// Review is a person's judgement of a run's output.
type Review struct {
	Reviewer string
	Notes    []byte
	Verdicts []Verdict
}

// Verdict is the judgement on one criterion.
type Verdict struct {
	Criterion string
	Met       bool
}

// Subject is what a reviewer needs to judge a record.
type Subject struct {
	Record   *record.Record
	Criteria []string // the recipe's completion criteria
}

// Subject finds a record that can be reviewed.
func (d *Desk) Subject(id string) (*Subject, error) {
	entries, err := d.entries()
	if err != nil {
		return nil, err
	}
	r, err := newShelf(entries).reviewable(id)
	if err != nil {
		return nil, err
	}
	return &Subject{r, d.catalog.Find(r.Recipe).CompletionCriteria()}, nil
}

func (s *shelf) reviewable(id string) (*record.Record, error) {
	switch entry := s.byID[id]; {
	case entry == nil:
		return nil, fmt.Errorf(`there is no record with the id %q; "reverify check --json" lists them`, id)
	case entry.State == record.Stale:
		return nil, refuse("the record %s is stale, since %s; record a new run, and review that", id, entry.StaleReason)
	case entry.State == record.Superseded:
		return nil, refuse("the record %s is superseded by %s; review that one", id, strings.Join(entry.SupersededBy, " and "))
	case entry.State != record.Current:
		return nil, refuse(`the record %s is %s; "reverify check" says why`, id, entry.State)
	case entry.Record.Stages.Execution != stage.Passing:
		return nil, refuse("only a passing execution has an outcome to review, and that of %s is %s", id, entry.Record.Stages.Execution)
	default:
		return entry.Record, nil
	}
}

// Review writes a record that has the run of another, and its outcome. The new
// one supersedes the old, and cites the same artifacts.
func (d *Desk) Review(ctx context.Context, id string, review Review) error {
	return d.exclusively(ctx, func(s *shelf) error {
		old, err := s.reviewable(id)
		if err != nil {
			return err
		}
		next := &draft{Record: *old, kind: "review", content: map[string][]byte{}}
		next.Artifacts = slices.DeleteFunc(slices.Clone(old.Artifacts), func(a record.Artifact) bool { return a.Slot == record.OutcomeReview })
		next.Notes = slices.Clone(old.Notes)
		keep := d.newKeeper(next, "")
		keep.artifact(record.OutcomeReview, review.Notes, false)
		next.Supersedes, next.Reviewer, next.ReviewedAt = id, keep.text(review.Reviewer), timestamp(time.Now())
		if err := judge(keep, review.Verdicts); err != nil {
			return err
		}
		if len(keep.masked)+len(keep.cut)+len(keep.recoded) > 0 {
			keep.addNotes()
		}
		return d.file(s, next)
	})
}

// judge fills in the criteria. The outcome passes only if all of them do.
func judge(keep *keeper, verdicts []Verdict) error {
	next := keep.draft
	switch {
	case next.Reviewer == "":
		return errors.New("a review needs the name of the person who made it")
	case len(bytes.TrimSpace(bytes.TrimPrefix(next.content[record.OutcomeReview], []byte("\ufeff")))) == 0:
		return errors.New("the review's notes are empty; say what was looked at, and what was found")
	case len(verdicts) == 0:
		return errors.New("a review needs at least one criterion; give --pass TEXT or --fail TEXT")
	}
	next.Stages.Outcome, next.Criteria = stage.Passing, nil
	seen := map[string]bool{}
	for i, verdict := range verdicts {
		description, status := keep.text(verdict.Criterion), stage.Passing
		if description == "" || seen[description] {
			return fmt.Errorf("the criterion %q is empty, or is judged twice", description)
		}
		if seen[description] = true; !verdict.Met {
			status, next.Stages.Outcome = stage.Failing, stage.Failing
		}
		next.Criteria = append(next.Criteria, record.Criterion{
			ID: "criterion-" + strconv.Itoa(i+1), Description: description, Status: string(status),
			Evidence: []string{record.OutputFile, record.OutcomeReview},
		})
	}
	return nil
}
