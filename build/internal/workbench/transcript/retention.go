package transcript

import (
	"errors"
	"time"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Pin keeps a transcript out of every plan, and returns its whole id.
func (a Archive) Pin(id, reason string) (whole string, err error) {
	err = a.Ledger.Write(func(tx ledger.Tx) error {
		if whole, err = Resolve(tx, id); err != nil {
			return err
		}
		return tx.Exec(`INSERT OR REPLACE INTO session_retention_pins VALUES (?, ?, ?)`,
			whole, a.Masker.Within(reason, journal.MaxText), ledger.Stamp(time.Now()))
	})
	return whole, err
}

// Unpin undoes Pin.
func (a Archive) Unpin(id string) (whole string, err error) {
	err = a.Ledger.Write(func(tx ledger.Tx) error {
		if whole, err = Resolve(tx, id); err != nil {
			return err
		}
		pinned, err := ledger.Find(tx.QueryRow(`DELETE FROM session_retention_pins WHERE session_id = ? RETURNING 1`, whole), new(int))
		if err == nil && !pinned {
			return ledger.Refuse("the transcript %s is not pinned", whole)
		}
		return err
	})
	return whole, err
}

// selectProtections gives a row for each reason to keep a transcript.
const selectProtections = `
	SELECT session_id, 'pinned' FROM session_retention_pins
	UNION SELECT transcript_id, 'tied to the live run ' || id FROM managed_work_runs WHERE state = 'live'
	UNION SELECT transcript_id, 'cited by ' || id FROM intent_closure_receipts
	UNION SELECT transcript_id, 'tied to the open item ' || item.id
		FROM managed_work_runs run JOIN work_items item ON item.id = run.item_id
		WHERE NOT EXISTS (SELECT 1 FROM intent_closure_receipts c WHERE c.item_id = item.id AND c.version = item.version)
	ORDER BY 1, 2`

func archived(tx ledger.Tx) ([]journal.Archived, error) {
	type protection struct {
		id     *string
		reason string
	}
	protections, err := ledger.All(tx, func(p *protection) []any { return []any{&p.id, &p.reason} }, selectProtections)
	if err != nil {
		return nil, err
	}
	reasons := map[string][]string{}
	for _, p := range protections {
		if p.id != nil {
			reasons[*p.id] = append(reasons[*p.id], p.reason)
		}
	}
	archive, err := ledger.All(tx, func(t *journal.Archived) []any { return []any{&t.ID, &t.LastAtMS, &t.Bytes, &t.SHA256} },
		`SELECT id, last_at, bytes, sha256 FROM sessions JOIN session_files ON session_id = id`)
	for i := range archive {
		archive[i].Protections = reasons[archive[i].ID]
	}
	return archive, err
}

// Plan stores a dry run, and removes nothing.
func (a Archive) Plan(policy journal.Retention) (plan journal.Plan, err error) {
	err = a.Ledger.Write(func(tx ledger.Tx) error {
		archive, err := archived(tx)
		if err != nil {
			return err
		}
		plan = journal.NewPlan(archive, policy, time.Now().UTC())
		return tx.Exec(`INSERT INTO session_retention_runs VALUES (?, ?)`, plan.ID, ledger.JSON(plan))
	})
	return plan, err
}

// StoredPlan is a plan with what became of it.
type StoredPlan struct {
	journal.Plan
	Outcome string `json:"outcome"` // pending, applied or rejected
}

const selectPlans = `SELECT record, coalesce((SELECT outcome FROM session_retention_events WHERE plan_id = id ORDER BY number), 'pending')
	FROM session_retention_runs`

func (p *StoredPlan) columns() []any { return []any{ledger.JSON(&p.Plan), &p.Outcome} }

// Plans returns every plan, oldest first, labelled against the archive as it is now.
func (a Archive) Plans() (plans []StoredPlan, err error) {
	err = a.Ledger.Read(func(tx ledger.Tx) error {
		archive, err := archived(tx)
		if err != nil {
			return err
		}
		plans, err = ledger.All(tx, (*StoredPlan).columns, selectPlans+` ORDER BY rowid`)
		for i := range plans {
			plans[i].Relabel(archive, plans[i].Policy)
		}
		return err
	})
	return plans, err
}

// Apply removes a plan's candidates from the projection if, in the same
// transaction, the plan still comes out the same. Otherwise it records a
// rejection, removes nothing and returns the plan with a refusal. A limit in
// expected that is not the plan's own is a change of policy.
func (a Archive) Apply(id string, expected journal.Retention) (*StoredPlan, error) {
	var plan StoredPlan
	var objection string
	err := a.Ledger.Write(func(tx ledger.Tx) error {
		if found, err := ledger.Find(tx.QueryRow(selectPlans+` WHERE id = ?`, id), plan.columns()...); err != nil {
			return err
		} else if !found {
			return ledger.Refuse(`no plan has the id %q; "reverify transcripts plan" makes one`, id)
		}
		archive, err := archived(tx)
		if err != nil {
			return err
		}
		plan.Relabel(archive, expected.Or(plan.Policy))
		if objection = plan.StaleReason; plan.Outcome != "pending" {
			objection = "it has already been " + plan.Outcome
		}
		if plan.Outcome = "rejected"; objection == "" {
			plan.Outcome = "applied"
			err = remove(tx, plan.Candidates)
		}
		return errors.Join(err, tx.Exec(`INSERT INTO session_retention_events VALUES (NULL, ?, ?, ?, ?)`,
			id, plan.Outcome, objection, ledger.Stamp(time.Now())))
	})
	if err != nil {
		return nil, err
	} else if objection != "" {
		return &plan, ledger.Refuse("%s is rejected, and nothing was removed: %s; make a new plan", id, objection)
	}
	return &plan, nil
}

func remove(tx ledger.Tx, candidates []journal.Planned) error {
	for _, candidate := range candidates {
		if err := errors.Join(tx.Exec(`UPDATE session_files SET removed = 1 WHERE session_id = ?`, candidate.ID),
			tx.Exec(`DELETE FROM sessions WHERE id = ?`, candidate.ID)); err != nil {
			return err
		}
	}
	return nil
}
