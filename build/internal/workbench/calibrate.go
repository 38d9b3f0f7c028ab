package workbench

import (
	"slices"

	"github.com/reverify-dev/reverify/build/internal/workbench/checkout"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Calibrate joins each outcome to the change that came before it, and stores
// the observations and their summary together or not at all.
func (b *Bench) Calibrate() (*journal.Calibration, error) {
	repository, observations, err := b.observe()
	if err != nil {
		return nil, err
	}
	c := journal.Calibrate(repository, observations)
	err = b.ledger.Write(func(tx ledger.Tx) error {
		var latest string
		if _, err := ledger.Find(tx.QueryRow(`SELECT id FROM outcome_calibration_summaries ORDER BY number DESC`), &latest); err != nil || latest == c.ID {
			return err
		}
		ids := []string{}
		for _, o := range c.Observations {
			ids = append(ids, o.ID)
			if err := tx.Exec(`INSERT OR IGNORE INTO outcome_calibration_observations VALUES (?, ?)`, o.ID, ledger.JSON(o)); err != nil {
				return err
			}
		}
		summary := *c
		summary.Observations = nil
		return tx.Exec(`INSERT INTO outcome_calibration_summaries VALUES (NULL, ?, ?, ?)`, c.ID, ledger.JSON(ids), ledger.JSON(summary))
	})
	c.Relabel(repository, observations)
	return c, err
}

// LastCalibration returns the latest stored calibration, labelled against the
// present, or nil if there is none.
func (b *Bench) LastCalibration() (c *journal.Calibration, err error) {
	err = b.ledger.Read(func(tx ledger.Tx) error {
		var ids string
		found, err := ledger.Find(tx.QueryRow(`SELECT record, observation_ids FROM outcome_calibration_summaries ORDER BY number DESC`),
			ledger.JSON(&c), &ids)
		if found {
			c.Observations, err = ledger.Records[journal.Observation](tx,
				`SELECT record FROM outcome_calibration_observations WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id`, ids)
		}
		return err
	})
	if err != nil || c == nil {
		return nil, err
	}
	repository, observations, err := b.observe()
	c.Relabel(repository, observations)
	return c, err
}

// observe gathers the observations that the repository gives today.
func (b *Bench) observe() (repository string, observations []journal.Observation, err error) {
	if repository, err = b.checkout.RepositoryIdentity(); err != nil {
		return "", nil, err
	}
	sources, snapshots, err := b.sources()
	if err != nil {
		return "", nil, err
	}
	var revisions, parentIDs []string
	for _, source := range sources {
		revisions = append(revisions, source.revision)
	}
	commits, err := b.checkout.Commits(revisions)
	if err != nil {
		return "", nil, err
	}
	for _, commit := range commits {
		parentIDs = append(parentIDs, commit.Parent)
	}
	parents, err := b.checkout.Commits(parentIDs)
	if err != nil {
		return "", nil, err
	}
	for _, source := range sources {
		o := journal.Observation{Repository: repository, Source: source.Reference, Outcome: source.outcome, Excluded: source.excluded}
		if commit, known := commits[source.revision]; known && o.Excluded == "" {
			if o.After, err = b.snapshot(commit, snapshots); err != nil {
				return "", nil, err
			}
			if o.Before, err = b.snapshot(parents[commit.Parent], snapshots); err != nil {
				return "", nil, err
			}
		}
		observations = append(observations, o.Completed())
	}
	return repository, observations, nil
}

// sources returns all that has an outcome, and the snapshots that were measured
// before. A commit's tree cannot change, so those need not be measured again.
func (b *Bench) sources() (sources []evidence, snapshots map[string]*journal.Snapshot, err error) {
	if sources, err = evidenceIn(b.checkout.Project()); err != nil {
		return nil, nil, err
	}
	sources = slices.DeleteFunc(sources, func(e evidence) bool { return e.outcome == "" && e.excluded == "" })
	snapshots = map[string]*journal.Snapshot{}
	err = b.ledger.Read(func(tx ledger.Tx) error {
		closures, err := ledger.Records[journal.Closure](tx, `SELECT record FROM intent_closure_receipts`)
		if err != nil {
			return err
		}
		for _, c := range closures {
			source := evidence{Reference: journal.Reference{Kind: "closure", ID: c.ID}, revision: c.Revision}
			source.outcome, source.excluded = c.Judged()
			sources = append(sources, source)
		}
		earlier, err := ledger.Records[journal.Observation](tx, `SELECT record FROM outcome_calibration_observations`)
		for _, o := range earlier {
			for _, snapshot := range []*journal.Snapshot{o.Before, o.After} {
				if snapshot != nil {
					snapshots[snapshot.Commit] = snapshot
				}
			}
		}
		return err
	})
	return sources, snapshots, err
}

// snapshot is nil for the zero Commit.
func (b *Bench) snapshot(commit checkout.Commit, known map[string]*journal.Snapshot) (_ *journal.Snapshot, err error) {
	if commit.ID != "" && known[commit.ID] == nil {
		known[commit.ID], err = b.checkout.Snapshot(commit)
	}
	return known[commit.ID], err
}
