package main

import (
	"cmp"
	"os"

	"github.com/reverify-dev/reverify/build/internal/workbench/transcript/transcripttest"
)

func (b *bench) transcripts() error {
	m, folder := newMaker(b.path("project")), b.path("transcripts")
	m.commit()
	if err := cmp.Or(m.err, os.Mkdir(folder, 0o755), transcripttest.Generate(folder, 1e9, 1)); err != nil {
		return err
	}
	again := b.reverify(m.dir, "transcripts", "index", folder).run
	medians, err := inTurn(fewRuns, func() (sample, error) {
		if err := os.RemoveAll(b.path("project/.git/reverify")); err != nil {
			return sample{}, err
		}
		return again()
	}, again)
	if err == nil {
		printLimit("`transcripts index` of 1 GB, peak memory", medians[0].memory(), megabytes(200e6))
		printRatio("The same again with nothing changed", medians[1].time(), "the first time", medians[0].time(), 0.05)
	}
	return err
}
