package main

import (
	"cmp"
	"fmt"
)

const (
	usualReceipts = 50
	usualCommits  = 1000
)

// task is something to measure in a project.
type task struct {
	name string
	in   func(project string) trial
}

func (b *bench) task(args ...string) task {
	if args[0] == "build" {
		return task{"build", func(project string) trial { return b.publish(project, args[1:]...) }}
	}
	return task{args[0], func(project string) trial { return b.reverify(project, args...).run }}
}

// tenfold measures each task in a project of the usual size, and in one of ten times that.
func (b *bench) tenfold(things string, usual int, fill func(m *maker, count int), tasks ...task) error {
	small, large := newMaker(b.path("usual")), newMaker(b.path("tenfold"))
	fill(small, usual)
	fill(large, 10*usual)
	if err := cmp.Or(small.err, large.err); err != nil {
		return err
	}
	for _, t := range tasks {
		medians, err := inTurn(fewRuns, t.in(large.dir), t.in(small.dir))
		if err != nil {
			return err
		}
		work, baseline := fmt.Sprintf("`%s` of %s %s", t.name, grouped(10*usual), things), grouped(usual)+" "+things
		printRatio(work+", time", medians[0].time(), baseline, medians[1].time(), 12)
		printRatio(work+", peak memory", medians[0].memory(), baseline, medians[1].memory(), 12)
	}
	return nil
}

func (b *bench) morePages() error {
	return b.tenfold("pages", usualPages, (*maker).pages, b.task("build"))
}

func (b *bench) moreRecords() error {
	fill := func(m *maker, count int) { m.catalog(count, usualCommits) }
	return b.tenfold("records", usualRecords, fill, b.task("check"), b.task("build"), b.task("verify", "public"))
}

func (b *bench) moreReceipts() error {
	return b.tenfold("receipts", usualReceipts, func(m *maker, count int) {
		for run := range count {
			m.write(fmt.Sprintf("verification/receipts/run-%d.json", run), m.receipt(run, 500, run%5))
		}
		m.commit()
		m.pack()
	}, b.task("build"), b.task("verify", "public"))
}

func (b *bench) moreCommits() error {
	fill := func(m *maker, count int) { m.catalog(usualRecords, count) }
	return b.tenfold("commits", usualCommits, fill, b.task("build", "--history-proofs"))
}

func (b *bench) moreTests() error {
	return b.tenfold("tests", mostTests, func(m *maker, count int) {
		m.write("junit.xml", m.report(count))
		m.commit()
	}, b.task("import", "junit.xml"))
}
