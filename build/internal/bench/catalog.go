package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

const (
	usualRecipes = 21
	usualRecords = 200
	recipeBytes  = 55_000
	// The made-up recipes are longer copies of this one.
	modelRecipe = "content/recipes/set-run-budgets"
	modelTitle  = "Set test budgets from run history"
)

// In the order in which a recipe's digest takes them.
var recipeFiles = []string{"README.md", "checklist.md", "examples/expected-output.md", "examples/input.md", "output.schema.json", "recipe.yml", "workflow.md"}

// recipe returns the recipe's digest.
func (m *maker) recipe(id string) string {
	rename := strings.NewReplacer(path.Base(modelRecipe), id, modelTitle, modelTitle+" for "+id)
	files, room := map[string]string{}, recipeBytes
	for _, name := range recipeFiles {
		files[name] = rename.Replace(m.read(modelRecipe + "/" + name))
		room -= len(files[name])
	}
	longer := []string{"README.md", "workflow.md", "examples/input.md", "examples/expected-output.md"}
	for _, name := range longer {
		files[name] += "\n" + m.prose(room/len(longer))
	}
	var digested strings.Builder
	for _, name := range recipeFiles {
		m.write("content/recipes/"+id+"/"+name, files[name])
		digested.WriteString(name + "\x00" + files[name] + "\x00")
	}
	return sum(digested.String())
}

var artifacts = []struct {
	slot string
	size int
}{
	{"command_log", 1000}, {"stdout", 16_000}, {"stderr", 1000}, {"installation_artifact", 2000},
	{"input_file", 4000}, {"output_file", 4000}, {"outcome_review", 2000},
}

const recordForm = `schema_version: 2
id: %[1]s
supersedes: %[5]s
recipe: %[2]s
recipe_version: 1.0.0
recipe_content_sha256: "%[3]s"
agent: codex
adapter_version: 1.0.0
agent_version: 1.4.0
fixture: recipes/%[2]s/examples/input.md
command: run %[2]s
exit_code: 0
started_at: "2026-02-01T10:00:00Z"
finished_at: "2026-02-01T10:05:00Z"
environment:
  runner_image: debian-12
  os: linux
  node_version: 22.1.0
  pnpm_version: none
source:
  repository_revision: "%[4]s"
  workflow_run_url: null
  runner: local
installation:
  status: passing
execution:
  status: passing
outcome:
  status: passing
criteria:
  - id: cites-evidence
    description: Every claim cites the input.
    status: passing
    evidence:
      - outcome_review
notes:
  - Made up for the benchmark. No agent ran.
reviewer: Sample Reviewer
reviewed_at: "2026-02-02T09:00:00Z"
evidence:
`

// catalog writes a repository of recipes, and of records that cite the commit
// before all the others.
func (m *maker) catalog(records, commits int) {
	digests := make([]string, usualRecipes)
	for i := range digests {
		digests[i] = m.recipe(fmt.Sprintf("recipe-%d", i))
	}
	tested := m.commit()
	m.history(commits)
	for n := range records {
		id, recipe := fmt.Sprintf("run-%d", n), fmt.Sprintf("recipe-%d", n%usualRecipes)
		earlier := "null"
		if n >= usualRecipes {
			earlier = fmt.Sprintf("run-%d", n-usualRecipes)
		}
		record := fmt.Appendf(nil, recordForm, id, recipe, digests[n%usualRecipes], tested, earlier)
		for _, artifact := range artifacts {
			name := "verification/artifacts/" + id + "/" + artifact.slot + ".txt"
			record = fmt.Appendf(record, "  %s:\n    path: %s\n    sha256: %q\n", artifact.slot, name, m.write(name, m.prose(artifact.size)))
		}
		m.write("verification/"+recipe+"/"+id+".yml", string(record))
	}
	m.commit()
	m.pack()
}

func (b *bench) check() error {
	const work = "`check` of 21 recipes and 200 records"
	if !installed("sha256sum", work) {
		return nil
	}
	m := newMaker(b.dir)
	if m.catalog(usualRecords, usualCommits); m.err != nil {
		return m.err
	}
	hashAll := command{b.dir, []string{"sha256sum"}}
	for _, folder := range []string{"content", "verification"} {
		err := fs.WalkDir(os.DirFS(b.dir), folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				hashAll.args = append(hashAll.args, name)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	medians, err := inTurn(manyRuns, b.reverify(b.dir, "check").run, hashAll.run)
	if err == nil {
		printRatio(work, medians[0].time(), "`sha256sum`", medians[1].time(), 5)
	}
	return err
}
