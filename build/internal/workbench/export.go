package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/mask"
)

// Export writes the project's export, without the items in omit, and returns it
// as a reader would see it. It checks the bytes first, as that reader will.
func (b *Bench) Export(omit []string) (*journal.Export, finding.List, error) {
	draft, err := b.draftExport(omit)
	if err != nil {
		return nil, nil, err
	}
	data := draft.Encode()
	export, findings := journal.Check(journal.ExportPath, data)
	if findings.Failed() {
		return nil, findings, ledger.Refuse("nothing was exported, since the export would not pass its own check")
	}
	if err := b.checkPlaces(export.Items); err != nil {
		return nil, nil, err
	}
	name := filepath.Join(b.checkout.Project(), journal.ExportPath)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return nil, nil, err
	}
	return export, findings, disk.Replace(name, data, 0o644)
}

func (b *Bench) draftExport(omit []string) (e journal.Export, err error) {
	e.Machine = thisMachine()
	if e.ChangeIdentity, err = b.checkout.ChangeIdentity(); err != nil {
		return e, err
	}
	items, err := b.items(func() (string, error) { return e.ChangeIdentity, nil })
	if err != nil {
		return e, err
	}
	for _, id := range omit {
		if !slices.ContainsFunc(items, func(it Item) bool { return it.ID == id }) {
			return e, ledger.Refuse("--omit %q: no work item has that id", id)
		}
	}
	for _, it := range items {
		if slices.Contains(omit, it.ID) {
			e.OmittedItems++
		} else if err := refuseText(it.Item, b.masker, "credential-shaped text"); err != nil {
			return e, err
		} else {
			e.Items = append(e.Items, it.Item)
		}
	}
	if e.Calibration, err = b.LastCalibration(); err != nil {
		return e, err
	}
	e.Performance, err = b.performance(e.ChangeIdentity)
	return e, err
}

// checkPlaces catches this machine's own folders where they lie under none of
// the usual roots, below which the export hides every path by itself.
func (b *Bench) checkPlaces(items []journal.Item) error {
	home, _ := os.UserHomeDir()
	places := mask.New(nil, map[string]string{home: "", b.checkout.Top: "", b.mainWorktree(): "", b.mainWorktree() + ".worktrees": ""})
	for _, it := range items {
		if err := refuseText(it, places, "an absolute path of this machine"); err != nil {
			return err
		}
	}
	return nil
}

// refuseText names the first of an item's texts that the masker would change, and never repeats it.
func refuseText(it journal.Item, masker *mask.Masker, what string) error {
	holds := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { _, changed := masker.Text(text); return changed })
	}
	omit := fmt.Sprintf("leave the item out with --omit %s", it.ID)
	for _, c := range it.Closures {
		if holds(append([]string{c.Goal, c.Reason, c.By}, c.Criteria...)...) {
			return ledger.Refuse("nothing was exported: the goal, criteria, reason or name in %s holds %s; a closure cannot be edited, so %s", c.ID, what, omit)
		}
	}
	if holds(append([]string{it.Goal}, it.Criteria...)...) {
		return ledger.Refuse(`nothing was exported: the goal or a criterion of %s holds %s; reword it with "reverify work edit", or %s`, it.ID, what, omit)
	}
	return nil
}
