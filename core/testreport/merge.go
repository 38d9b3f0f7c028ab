package testreport

import (
	"cmp"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/receipt"
)

// Project is what is known of the repository whose tests ran. The zero value
// knows nothing, and still masks credentials and paths.
type Project struct {
	Roots  []string // the ways to spell its absolute path
	Files  fs.FS
	Masker *mask.Masker
}

const (
	separator = " > "
	unnamed   = "(unnamed)"
	unknown   = "unknown"
)

// Merge makes one receipt of the reports, taken in path order. Reports say
// nothing of who ran what and when, so the caller should replace the receipt's
// time, subject and budgets before it calls [receipt.Receipt.Encode].
func Merge(reports []*Report, project Project) (*receipt.Receipt, error) {
	reports = order.Sorted(slices.Values(reports), func(a, b *Report) int { return strings.Compare(a.Path, b.Path) })
	r, tests, attempts := blankReceipt(), 0, 0
	for _, report := range reports {
		tests, attempts = tests+len(report.entries), attempts+report.attempts
	}
	if tests > receipt.MaxTests || attempts > receipt.MaxAttempts {
		return nil, errTooMany
	}
	r.Selection.Tests, r.Attempts = make([]receipt.Test, 0, tests), make([]receipt.Attempt, 0, attempts)
	n, idBytes := newNamer(project), 0
	for _, report := range reports {
		for _, e := range report.entries {
			id := cmp.Or(n.id(e.name).text, unnamed)
			if idBytes += len(id) * (1 + len(e.attempts)); idBytes > receipt.MaxBytes {
				return nil, errTooMany
			}
			r.Selection.Tests = append(r.Selection.Tests, receipt.Test{ID: id, File: n.fileOf(e, report)})
		}
	}
	project.numberTwins(r.Selection.Tests)

	ids := r.Selection.Tests
	for _, report := range reports {
		for i, e := range report.entries {
			r.Attempts = n.appendAttempts(r.Attempts, ids[i].ID, e.attempts)
			r.Outcome.Add(e.last())
		}
		ids = ids[len(report.entries):]
		r.Metrics.WallMS = duration(r.Metrics.WallMS + report.wallMS)
		r.Limitations = append(r.Limitations, report.limitations...)
		if report.partial {
			r.Metrics.Coverage.Inventory = receipt.Partial
		}
	}
	slices.Sort(r.Limitations)
	r.Limitations = slices.Compact(r.Limitations)
	r.Metrics.Samples.WallMS = []float64{r.Metrics.WallMS}
	r.Selection.InventoryTotal, r.Safety.Retries = float64(tests), float64(attempts-tests)
	return r, nil
}

func blankReceipt() *receipt.Receipt {
	return &receipt.Receipt{
		CapturedAt: "1970-01-01T00:00:00.000Z",
		Subject: receipt.Subject{
			Repository:  receipt.Repository{ID: unknown, Revision: "none", Dirty: true},
			Runner:      receipt.Runner{ID: "reverify", Version: unknown, Profile: "default", Command: unknown},
			Environment: receipt.Environment{ID: unknown, Platform: unknown, Arch: unknown, Runtime: unknown},
		},
		Selection: receipt.Selection{Mode: "all", InventoryID: "default"},
		Metrics: receipt.Metrics{Coverage: receipt.Coverages{
			Inventory: receipt.Complete, Selection: receipt.Complete,
			CPU: receipt.Missing, RSS: receipt.Missing, ProcessTree: receipt.Missing, Network: receipt.Missing, FixedWaits: receipt.Missing,
		}},
		Budgets: receipt.Budgets{PolicyID: "none"},
	}
}

// CodeUnreadable is the code with which [Receipt] refuses a report.
const CodeUnreadable = "REPORT_UNREADABLE"

// Receipt gives the receipt of one report when no repository is at hand. It
// has no revision, time or budget, and the same bytes always give the same one.
func Receipt(path string, data []byte) (*receipt.Receipt, finding.List) {
	var merged *receipt.Receipt
	report, err := Read(path, data)
	if err == nil {
		merged, err = Merge([]*Report{report}, Project{})
	}
	if err != nil {
		var findings finding.List
		findings.Fail(CodeUnreadable, path, 0, "the report cannot be read: "+Project{}.Text(strings.TrimPrefix(err.Error(), path+": ")), "run the tests again")
		return nil, findings
	}
	return receipt.Parse(path, merged.Encode(), receipt.Options{})
}

// numberTwins tells tests of one name apart. It comes last, because cleaning
// can make two names equal, and takes no number that another test's name has.
func (p Project) numberTwins(tests []receipt.Test) {
	taken := make(map[string]bool, len(tests))
	var twins []*receipt.Test
	for i := range tests {
		if taken[tests[i].ID] {
			twins = append(twins, &tests[i])
		}
		taken[tests[i].ID] = true
	}
	numbered := map[string]int{}
	for _, twin := range twins {
		stem := p.fit(twin.ID, receipt.MaxTextLength-len(", #1000000"))
		for taken[twin.ID] {
			numbered[stem]++
			number := " #" + strconv.Itoa(numbered[stem]+1)
			if twin.ID = stem + number; credential.Shaped(twin.ID) { // as "password: #100" is
				twin.ID = stem + "," + number
			}
		}
		taken[twin.ID] = true
	}
}
