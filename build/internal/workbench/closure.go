package workbench

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/build/internal/workbench/checkout"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Decision is what a person says in closing an item.
type Decision struct {
	Item        string
	Disposition journal.Disposition
	Reason, By  string
	Evidence    []string
	Transcript  string
}

func (d Decision) check() error {
	if !d.Disposition.Valid() {
		return ledger.Refuse("--disposition must be satisfied, partially_satisfied, not_satisfied or waived")
	}
	if len(d.Evidence) > journal.MaxEvidence {
		return ledger.Refuse("a closure may cite at most %d pieces of evidence", journal.MaxEvidence)
	}
	return cmp.Or(checkText("--reason", d.Reason, journal.MaxText), checkText("--by", d.By, journal.MaxName))
}

// CloseItem records a decision on the content of the item's latest worktree, or
// of the checkout if there is none. It is the only way in which an item closes.
// The doubt, if there is one, says why the decision looks better than its evidence.
func (b *Bench) CloseItem(d Decision) (c journal.Closure, doubt string, err error) {
	if err := d.check(); err != nil {
		return c, "", err
	}
	it, err := b.stored(d.Item)
	if err != nil {
		return c, "", err
	}
	c = journal.Closure{Item: it.ID, Version: it.Version, Goal: it.Goal, Criteria: it.Criteria,
		Disposition: d.Disposition, Reason: d.Reason, By: d.By}
	content, err := b.decidedOn(it, &c)
	if err != nil {
		return c, "", err
	}
	checkpoints := map[string]journal.Checkpoint{}
	for _, checkpoint := range it.Checkpoints {
		checkpoints[checkpoint.ID] = checkpoint
	}
	if c.Evidence, err = cite(d.Evidence, checkpoints, content.Project(), b.checkout.Project()); err != nil {
		return c, "", err
	}
	err = b.ledger.Write(func(tx ledger.Tx) error { return insertClosure(tx, &c, d.Transcript) })
	return c, c.Doubt(checkpoints), err
}

// decidedOn fills in which content a closure is about.
func (b *Bench) decidedOn(it Item, c *journal.Closure) (content *checkout.Checkout, err error) {
	content = b.checkout
	if run := it.latestRun(); run != nil {
		switch worktree, match := b.worktree(*run); match {
		case journal.Matches:
			content, c.Run = worktree, run.ID
		case journal.Gone:
		default:
			return nil, ledger.Refuse("%s is no longer the worktree of %s, so what is being closed is unclear; remove it, or start another run",
				run.Worktree, run.ID)
		}
	}
	if c.ChangeIdentity, err = content.ChangeIdentity(); err != nil {
		return nil, err
	}
	committed := ""
	if c.Revision = content.Head(); c.Revision != "" {
		committed, err = content.IdentityAt(c.Revision)
	}
	c.Dirty = committed != c.ChangeIdentity
	return content, err
}

// cite finds each piece of evidence among an item's checkpoints, or in the projects.
func cite(names []string, checkpoints map[string]journal.Checkpoint, projects ...string) ([]journal.Reference, error) {
	cited := []journal.Reference{}
	readFiles := sync.OnceValues(func() (all []evidence, err error) {
		for _, project := range slices.Compact(projects) {
			found, err := evidenceIn(project)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		return all, nil
	})
	for _, name := range names {
		reference := journal.Reference{Kind: "checkpoint", ID: name}
		if _, found := checkpoints[name]; !found {
			files, err := readFiles()
			if err != nil {
				return nil, err
			}
			i := slices.IndexFunc(files, func(e evidence) bool { return slices.Contains(e.names, strings.TrimPrefix(name, "./")) })
			if i < 0 {
				return nil, ledger.Refuse("--evidence %q is not a checkpoint of this item, nor a valid receipt or record under verification/", name)
			}
			reference = files[i].Reference
		}
		if !slices.Contains(cited, reference) {
			cited = append(cited, reference)
		}
	}
	return cited, nil
}

func insertClosure(tx ledger.Tx, c *journal.Closure, transcriptID string) (err error) {
	// Resolved as the writer, so that retention cannot remove it in between.
	if transcriptID, err = resolveTranscript(tx, transcriptID); err != nil {
		return err
	}
	if err := tx.QueryRow(`SELECT count(*) + 1 FROM intent_closure_receipts WHERE item_id = ?`, c.Item).Scan(&c.Sequence); err != nil {
		return err
	}
	c.DecidedAt = now()
	c.ID = c.Identity()
	return tx.Exec(`INSERT INTO intent_closure_receipts VALUES (?, ?, ?, ?, nullif(?, ''), ?)`,
		c.ID, c.Item, c.Sequence, c.Version, transcriptID, ledger.JSON(c))
}
