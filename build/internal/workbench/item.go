package workbench

import (
	"slices"
	"sync"

	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Item is a work item with its labels, and with what only this machine knows of its runs.
type Item struct {
	journal.Item
	Runs []Run `json:"runs"`
}

func checkGoal(it journal.Item) error {
	if len(it.Criteria) > journal.MaxCriteria {
		return ledger.Refuse("an item may have at most %d criteria", journal.MaxCriteria)
	}
	for _, criterion := range it.Criteria {
		if err := checkText("a criterion", criterion, journal.MaxText); err != nil {
			return err
		}
	}
	return checkText("the goal", it.Goal, journal.MaxText)
}

// Add records a new work item and returns its id.
func (b *Bench) Add(goal string, criteria []string) (string, error) {
	it := journal.Item{ID: "work-" + randomHex(4), Version: 1, Goal: goal, Criteria: append([]string{}, criteria...)}
	if err := checkGoal(it); err != nil {
		return "", err
	}
	return it.ID, b.ledger.Write(func(tx ledger.Tx) error {
		if err := tx.Exec(`INSERT INTO work_items VALUES (?, ?, ?, ?, ?)`, it.ID, it.Version, it.Goal, ledger.JSON(it.Criteria), now()); err != nil {
			return err
		}
		return keepVersion(tx, it.ID)
	})
}

// Edit makes a new version of an item, unless nothing changes. A nil goal or
// nil criteria are left as they are.
func (b *Bench) Edit(id string, goal *string, criteria []string) error {
	return b.ledger.Write(func(tx ledger.Tx) error {
		old, err := findItem(tx, id)
		if err != nil {
			return err
		}
		it := old
		if goal != nil {
			it.Goal = *goal
		}
		if criteria != nil {
			it.Criteria = criteria
		}
		if err := checkGoal(it); err != nil || it.Goal == old.Goal && slices.Equal(it.Criteria, old.Criteria) {
			return err
		}
		if err := tx.Exec(`UPDATE work_items SET version = version + 1, goal = ?, criteria = ? WHERE id = ?`,
			it.Goal, ledger.JSON(it.Criteria), id); err != nil {
			return err
		}
		return keepVersion(tx, id)
	})
}

func keepVersion(tx ledger.Tx, id string) error {
	return tx.Exec(`INSERT INTO work_item_versions SELECT id, version, goal, criteria, ? FROM work_items WHERE id = ?`, now(), id)
}

const selectItems = `SELECT id, version, goal, criteria, created_at FROM work_items`

func itemColumns(it *journal.Item) []any {
	return []any{&it.ID, &it.Version, &it.Goal, ledger.JSON(&it.Criteria), &it.CreatedAt}
}

func findItem(tx ledger.Tx, id string) (it journal.Item, err error) {
	found, err := ledger.Find(tx.QueryRow(selectItems+` WHERE id = ?`, id), itemColumns(&it)...)
	if err == nil && !found {
		err = ledger.Refuse(`no work item has the id %q; "reverify work list" shows them`, id)
	}
	return it, err
}

// Item returns one item, labelled against the present.
func (b *Bench) Item(id string) (Item, error) {
	it, err := b.stored(id)
	if err != nil {
		return it, err
	}
	return it, b.label(&it, b.checkout.ChangeIdentity)
}

// stored is Item without the labels, which cost several runs of git.
func (b *Bench) stored(id string) (it Item, err error) {
	err = b.ledger.Read(func(tx ledger.Tx) error {
		if it.Item, err = findItem(tx, id); err != nil {
			return err
		}
		return loadRecords(tx, &it)
	})
	return it, err
}

// Items returns every item, oldest first, labelled against the present.
func (b *Bench) Items() ([]Item, error) { return b.items(sync.OnceValues(b.checkout.ChangeIdentity)) }

func (b *Bench) items(identity func() (string, error)) (items []Item, err error) {
	err = b.ledger.Read(func(tx ledger.Tx) error {
		items, err = ledger.All(tx, func(it *Item) []any { return itemColumns(&it.Item) }, selectItems+` ORDER BY rowid`)
		for i := 0; err == nil && i < len(items); i++ {
			err = loadRecords(tx, &items[i])
		}
		return err
	})
	for i := 0; err == nil && i < len(items); i++ {
		err = b.label(&items[i], identity)
	}
	return items, err
}

func loadRecords(tx ledger.Tx, it *Item) (err error) {
	if it.Runs, err = loadRuns(tx, it.ID); err != nil {
		return err
	}
	if it.Checkpoints, err = ledger.Records[journal.Checkpoint](tx, `SELECT c.record FROM managed_work_runs r
		JOIN managed_work_checkpoints c ON c.run_id = r.id WHERE r.item_id = ? ORDER BY r.number, c.sequence`, it.ID); err != nil {
		return err
	}
	it.Closures, err = ledger.Records[journal.Closure](tx, `SELECT record FROM intent_closure_receipts WHERE item_id = ? ORDER BY sequence`, it.ID)
	return err
}

// label asks for the checkout's identity only if a closure may be compared with it.
func (b *Bench) label(it *Item, identity func() (string, error)) (err error) {
	for _, run := range it.Runs {
		if run.Now, err = b.sight(run); err != nil {
			return err
		}
		it.Item.Runs = append(it.Item.Runs, run.Run)
	}
	current := ""
	if len(it.Closures) > 0 {
		if current, err = identity(); err != nil {
			return err
		}
	}
	it.Relabel(current)
	for i := range it.Runs {
		it.Runs[i].Run = it.Item.Runs[i]
	}
	return nil
}

// latestRun is nil for an item that was never started.
func (it Item) latestRun() *Run {
	if len(it.Runs) == 0 {
		return nil
	}
	return &it.Runs[len(it.Runs)-1]
}
