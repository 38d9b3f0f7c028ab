// Package core reaches every verdict that reverify shows. It reads no disk,
// clock or network of its own, and is compiled both into the command and into
// the WebAssembly module that a reader's browser runs.
//
// [Check] judges a project. [Publish] turns that report into a site's raw
// evidence and its [Manifest], and [Report.Claim] gives each status that a page
// may show. [Verify] and [VerifySite] do all of it again from the published
// bytes, and take loose files too.
package core

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// ErrNothingToCheck is returned for a folder that is no project.
var ErrNothingToCheck = errors.New("there is nothing to check: none of recipes/, content/ and verification/ is here")

// Options hands [Check] the facts that are not in the evidence. Each hook
// answers in plain data, so that a site can state the answers and a browser
// can replay them. No hook is called by two goroutines at once.
type Options struct {
	// History answers for the commits that records cite. With none they are
	// not checked, and no record improves a status.
	History record.History
	// Links follows the links that leave a recipe. With none they are
	// followed in the project.
	Links recipe.Links
	// Installation gives the result of an agent's installation contract. With
	// none that is untested.
	Installation func(agent string) adapter.Contract
	// PackageName gives the name in package.json, which a Vault profile needs.
	// With none it is read from the project.
	PackageName func() (string, error)
	// ChangeIdentity gives that of the checkout, or "" if it is not known. A
	// workbench export of any other is stale. It changes no finding.
	ChangeIdentity func() string
}

// Check checks a project's recipes and evidence. Bad evidence is a finding in
// the report; an error means that it could not look.
func Check(project fs.ReadLinkFS, opts Options) (*Report, error) {
	if !isProject(project) {
		return nil, ErrNothingToCheck
	}
	return check(project, opts)
}

func check(project fs.ReadLinkFS, opts Options) (*Report, error) {
	report := newReport()
	opts = report.word.listenTo(project, opts)
	catalog, err := recipe.CheckCatalog(project, opts.Links)
	if err != nil {
		return nil, err
	}
	evidence, err := record.Check(project, catalog, opts.History)
	if err != nil {
		return nil, err
	}
	report.Records, report.catalogDir = evidence.Entries, catalog.Dir
	report.Findings = slices.Concat(catalog.Findings, evidence.Findings)
	report.checkReceipts(project, evidence.Files, opts.PackageName)
	if report.checkExports(project, evidence.Files); report.Workbench != nil && opts.ChangeIdentity != nil {
		report.word.ChangeIdentity = opts.ChangeIdentity()
	}
	report.Findings = append(report.Findings, evidence.Strays(func(f record.File) bool {
		_, accountedFor := report.hashes[f.Path]
		return accountedFor
	})...)

	for _, r := range catalog.Recipes {
		report.addRecipe(r, evidence)
	}
	for _, a := range adapter.All() {
		report.addRow(a, evidence, opts)
	}
	report.Findings = report.Findings.Sorted()
	return report, nil
}

func isProject(project fs.ReadLinkFS) bool {
	for _, dir := range []string{recipe.FallbackDir, "content", record.Dir} {
		if _, err := project.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
	}
	return false
}

func (r *Report) addRecipe(checked *recipe.Recipe, evidence *record.Evidence) {
	agents := map[string]stage.Each[record.Result]{}
	for _, agent := range recipe.Agents() {
		agents[agent] = evidence.Results(checked, agent)
	}
	r.Recipes = append(r.Recipes, Recipe{checked, agents})
}

var contractNotRun = adapter.Contract{Status: stage.Untested, Detail: "it was not run"}

func (r *Report) addRow(a adapter.Adapter, evidence *record.Evidence, opts Options) {
	generation, installation := a.GenerationContract(), contractNotRun
	if opts.Installation != nil {
		installation = opts.Installation(a.ID)
	}
	for name, contract := range map[string]adapter.Contract{"generation": generation, "installation": installation} {
		subject := "the " + name + " contract of the adapter " + a.ID
		if contract.Status == stage.Failing {
			r.Findings.Advise("ADAPTER_CONTRACT", "", 0, subject+" fails: "+contract.Detail, "do not rely on this adapter here, and report the fault")
		} else if contract.Status != stage.Passing {
			r.Findings.Skip("ADAPTER_CONTRACT", "", subject+" is untested: "+contract.Detail, `run "reverify check" where a temporary folder can be written`)
		}
	}
	r.Matrix = append(r.Matrix, Row{a.ID, adapter.Support(generation, installation), generation, installation, evidence.Tally(a.ID)})
}
