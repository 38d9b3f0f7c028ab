package cli_test

import (
	"testing"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
)

func TestCatalogCases(t *testing.T) {
	for _, name := range catalogtest.Names(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := reverify(t, "check", "--json", "--repo", catalogtest.Build(t, name))
			for _, problem := range catalogtest.Load(t, name).Expect.Problems(got.exit, got.stdout, got.stderr) {
				t.Error(problem)
			}
		})
	}
}
