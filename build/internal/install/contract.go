package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

// Contract really installs the sample recipe in a temporary folder, asks for
// its status, and removes it. It is untested if there is no room to try.
func Contract(a adapter.Adapter) adapter.Contract {
	dir, err := os.MkdirTemp("", "reverify-contract-")
	if err != nil {
		return adapter.Contract{Status: stage.Untested, Detail: "no temporary folder could be made"}
	}
	defer os.RemoveAll(dir)
	if err := (Target{Dir: dir, Scratch: true, CLIVersion: "0.0.0"}).lifecycle(a, adapter.Sample()); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("%s: %w", failed.Op, failed.Err) // its path is random, and reports must not be
		}
		return adapter.Contract{Status: stage.Failing, Detail: strings.ReplaceAll(err.Error(), dir, "<target>")}
	}
	return adapter.Contract{Status: stage.Passing}
}

func (t Target) lifecycle(a adapter.Adapter, sample *recipe.Recipe) error {
	ctx := context.Background()
	if _, err := t.Install(ctx, sample, a); err != nil {
		return err
	}
	if err := t.Confirm(sample, a); err != nil {
		return err
	}
	if _, err := t.Remove(ctx, sample.ID); err != nil {
		return err
	}
	if left, err := os.ReadDir(t.Dir); err != nil || len(left) == 0 {
		return err
	}
	return errors.New("remove left files behind")
}

// Confirm reads back a target that should hold just this recipe, as the
// adapter now exports it.
func (t Target) Confirm(r *recipe.Recipe, a adapter.Adapter) error {
	status, err := t.Status(&recipe.Catalog{Recipes: []*recipe.Recipe{r}})
	if err != nil {
		return err
	}
	if found := status.Installations; !status.Healthy() || len(found) != 1 || found[0].ID != r.ID || found[0].Agent != a.ID || found[0].Available != "" {
		return errors.New("the status is not that of one healthy, up-to-date installation")
	}
	return nil
}
