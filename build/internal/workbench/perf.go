package workbench

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/workbench/ledger"
	"github.com/reverify-dev/reverify/core/journal"
)

// Timed is a request to time a command: one cold run, then the warm-up, then the samples.
type Timed struct {
	Name            string
	Fixture         string // absolute
	Samples, Warmup int
	Command         []string
	Dir             string
	Timeout         time.Duration // of each run
	Stderr          io.Writer     // gets the cold run's error output
	Progress        func(run, of int)
}

// RecordTiming measures a command and stores the result, runs that failed included.
func (b *Bench) RecordTiming(ctx context.Context, request Timed) (p journal.Performance, err error) {
	if request.Samples < 1 || request.Warmup < 0 || max(request.Samples, request.Warmup) > journal.MaxSamples {
		return p, ledger.Refuse("--samples must be from 1 to %d, and --warmup from 0 to %[1]d", journal.MaxSamples)
	}
	if p, err = b.newPerformance(request.Name); err != nil {
		return p, err
	}
	p.Policy = journal.Policy{Command: describe(request.Command, b.checkout.Project()), Samples: request.Samples, Warmup: request.Warmup}
	if p.FixtureSHA256, err = hashFixture(request.Fixture); err != nil {
		return p, ledger.Refuse("--fixture: %v", err)
	}
	if p.Timing, err = request.measure(ctx); err != nil {
		return p, err
	}
	return b.storePerformance(p, b.inProject(request.Fixture))
}

// inProject makes a path relative if it lies in the project, so that it means
// the same in every worktree.
func (b *Bench) inProject(path string) string {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		if inside, err := filepath.Rel(b.checkout.Project(), filepath.Join(dir, filepath.Base(path))); err == nil && filepath.IsLocal(inside) {
			return inside
		}
	}
	return path
}

func (request Timed) measure(ctx context.Context) (*journal.Timing, error) {
	command := proc.Command{Args: request.Command, Dir: request.Dir, Timeout: request.Timeout, Stderr: request.Stderr,
		Env: []string{"REVERIFY_FIXTURE=" + request.Fixture}}
	var samples []journal.Sample
	failed := 0
	for runs := 1 + request.Warmup + request.Samples; len(samples) < runs; command.Stderr = nil {
		request.Progress(len(samples)+1, runs)
		result, err := proc.Run(ctx, command)
		if err = notRecorded(result, err); err != nil {
			return nil, err
		}
		if !result.Succeeded() {
			failed++
		}
		sample := journal.Sample{WallMS: milliseconds(result.Wall)}
		if result.CPUCoverage == proc.Complete {
			sample.CPUMS = new(milliseconds(*result.CPU))
		}
		if result.RSSCoverage == proc.Complete {
			sample.PeakRSSBytes = new(float64(*result.PeakRSS))
		}
		samples = append(samples, sample)
	}
	return journal.NewTiming(samples[0].WallMS, samples[1+request.Warmup:], failed), nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Sized is a path to measure, and the label that is stored in its place.
type Sized struct{ Label, Path string }

// RecordSizes stores the bytes under each path. A path with no label is numbered.
func (b *Bench) RecordSizes(name string, paths []Sized) (p journal.Performance, err error) {
	if p, err = b.newPerformance(name); err != nil {
		return p, err
	}
	var labels []string
	for i, path := range paths {
		size := journal.Size{Label: path.Label}
		if size.Label == "" {
			size.Label = fmt.Sprintf("path %d", i+1)
		}
		if err := b.checkName("a label", size.Label); err != nil {
			return p, err
		}
		if size.Bytes, size.Files, err = measureSize(path.Path); err != nil {
			return p, ledger.Refuse("--size: %v", err)
		}
		p.Sizes, labels = append(p.Sizes, size), append(labels, size.Label)
	}
	p.Policy.Labels = strings.Join(labels, ", ")
	return b.storePerformance(p, "")
}

// checkName is strict, since a measurement can be neither edited nor left out of an export.
func (b *Bench) checkName(what, name string) error {
	if b.HoldsCredential(name) || absolutePath().MatchString(name) {
		return ledger.Refuse("%s is published, so it may hold no credential-shaped text and no absolute path", what)
	}
	return checkText(what, name, journal.MaxName)
}

func (b *Bench) newPerformance(name string) (p journal.Performance, err error) {
	if err := b.checkName("the name", name); err != nil {
		return p, err
	}
	p = journal.Performance{Name: name, Revision: b.checkout.Head(), Machine: thisMachine()}
	p.ChangeIdentity, err = b.checkout.ChangeIdentity()
	return p, err
}

// storePerformance returns the record with its label: a command may have changed the code or its own fixture.
func (b *Bench) storePerformance(p journal.Performance, fixture string) (journal.Performance, error) {
	if err := b.ledger.Write(func(tx ledger.Tx) error {
		if err := tx.QueryRow(`SELECT count(*) + 1 FROM local_performance_receipts WHERE name = ?`, p.Name).Scan(&p.Sequence); err != nil {
			return err
		}
		p.RecordedAt = now()
		p.ID = p.Identity()
		return tx.Exec(`INSERT INTO local_performance_receipts VALUES (?, ?, ?, ?, ?)`, p.ID, p.Name, p.Sequence, fixture, ledger.JSON(p))
	}); err != nil {
		return p, err
	}
	identity, err := b.checkout.ChangeIdentity()
	p.FixtureNow = b.fixtureNow(fixture)
	labelled := []journal.Performance{p}
	journal.RelabelPerformance(labelled, identity, p.Machine)
	return labelled[0], err
}

// fixtureNow is empty if the fixture cannot be read, and for sizes, which have none.
func (b *Bench) fixtureNow(fixture string) string {
	if fixture == "" {
		return ""
	}
	if !filepath.IsAbs(fixture) {
		fixture = filepath.Join(b.checkout.Project(), fixture)
	}
	sum, _ := hashFixture(fixture)
	return sum
}

// Performance returns every measurement, oldest first, labelled against the present.
func (b *Bench) Performance() ([]journal.Performance, error) {
	identity, err := b.checkout.ChangeIdentity()
	if err != nil {
		return nil, err
	}
	return b.performance(identity)
}

func (b *Bench) performance(identity string) ([]journal.Performance, error) {
	type row struct {
		journal.Performance
		fixture string
	}
	var rows []row
	err := b.ledger.Read(func(tx ledger.Tx) (err error) {
		rows, err = ledger.All(tx, func(r *row) []any { return []any{ledger.JSON(&r.Performance), &r.fixture} },
			`SELECT record, fixture FROM local_performance_receipts ORDER BY rowid`)
		return err
	})
	all, hashes := []journal.Performance{}, map[string]string{}
	for _, r := range rows {
		if _, hashed := hashes[r.fixture]; !hashed {
			hashes[r.fixture] = b.fixtureNow(r.fixture)
		}
		r.FixtureNow = hashes[r.fixture]
		all = append(all, r.Performance)
	}
	journal.RelabelPerformance(all, identity, thisMachine())
	return all, err
}
