package workbench

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/project"
	"github.com/reverify-dev/reverify/build/internal/receiptfile"
	"github.com/reverify-dev/reverify/core/journal"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

const receiptsDir = record.Dir + "/receipts"

// evidence is what the workbench needs to know of a receipt, a record or a closure.
type evidence struct {
	journal.Reference
	names    []string // by which a closure may cite it; none if it is invalid
	revision string
	// With neither an outcome nor an exclusion, it says nothing of success or failure.
	outcome  journal.Outcome
	excluded journal.Exclusion
}

// evidenceIn returns a project's receipts and records.
func evidenceIn(dir string) ([]evidence, error) {
	found, err := recordsIn(dir)
	for _, file := range receiptPaths(dir) {
		found = append(found, receiptEvidence(file, readReceipt(dir, file)))
	}
	return found, err
}

// receiptPaths is sorted, and relative to the project.
func receiptPaths(dir string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), receiptsDir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path.Ext(file) == ".json" {
			paths = append(paths, file)
		}
		return nil // a project need have no receipts, and "check" reports what cannot be read
	})
	slices.Sort(paths)
	return paths
}

// readReceipt is nil for a file that is no valid receipt.
func readReceipt(dir, file string) *receipt.Receipt {
	root, err := receiptfile.Open(dir)
	if err != nil {
		return nil
	}
	r, _ := root.LoadStrict(file)
	return r
}

func receiptEvidence(file string, r *receipt.Receipt) evidence {
	if r == nil {
		return evidence{Reference: journal.Reference{Kind: "receipt", ID: file}, excluded: journal.ExcludedInvalid}
	}
	bundle := receipt.Ingest(r)
	e := evidence{
		Reference: journal.Reference{Kind: "receipt", ID: bundle.ID},
		names:     []string{bundle.ID, r.Source.SHA256, file, strings.TrimSuffix(strings.TrimPrefix(file, receiptsDir+"/"), ".json")},
		revision:  r.Subject.Repository.Revision,
	}
	switch {
	case r.Subject.Repository.Dirty:
		e.excluded = journal.ExcludedDirty
	case bundle.Verdict.Correctness == receipt.Passed:
		e.outcome = journal.Success
	case bundle.Verdict.Correctness == receipt.Failed:
		e.outcome = journal.Failure
	default:
		e.excluded = journal.ExcludedNoConfidence
	}
	return e
}

// recordsIn holds records to the same checks as "check" does, so that none counts here that fails there.
func recordsIn(dir string) (found []evidence, err error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	catalog, err := recipe.CheckCatalog(p.Files, nil)
	if err != nil {
		return nil, err
	}
	checked, err := record.Check(p.Files, catalog, p.History())
	if err != nil {
		return nil, err
	}
	for _, entry := range checked.Entries {
		found = append(found, recordEvidence(entry))
	}
	return found, nil
}

func recordEvidence(entry *record.Entry) evidence {
	if entry.State == record.Invalid {
		return evidence{Reference: journal.Reference{Kind: "record", ID: entry.Path}, excluded: journal.ExcludedInvalid}
	}
	r := entry.Record
	e := evidence{Reference: journal.Reference{Kind: "record", ID: r.ID}, names: []string{r.ID, entry.Path}, revision: r.Revision}
	if r.Stages.Execution == stage.Failing || r.Stages.Outcome == stage.Failing {
		e.outcome = journal.Failure
	} else if r.Stages.Execution == stage.Passing {
		e.outcome = journal.Success
	}
	return e
}
