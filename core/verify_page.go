package core

import (
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/claimscan"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// VerifyPage checks one page of a site that is on a host, and fetches only the
// evidence behind it. The route is like /matrix/, and shown is the page's
// markup as the reader has it.
func VerifyPage(fetch Fetcher, route string, shown []byte) *Report {
	s := newSiteCheck(fetch, VerifyOptions{})
	s.hosted = true
	return s.page(route, claimscan.Scan(shown)).conclude(true)
}

func (s *siteCheck) page(route string, shown []claimscan.Shown) *Report {
	if !s.openManifest(false) {
		return s.finish(nil)
	}
	file := strings.TrimPrefix(route, "/")
	if !isPage(file) {
		file = path.Join(file, "index.html")
	}
	if s.manifest.Files[file] == "" {
		s.findings.Fail(codeFileExtra, file, 0, "the manifest does not list this page", remedyFetchAgain)
		return s.finish(nil)
	}
	s.load([]string{file})
	scope := s.scopeOf(file, slices.Concat(shown, s.files[file].claims))
	sources := s.withCited(scope.sources(s.manifest.Sources))
	names := append(publishedNames(sources), file)
	if s.manifest.HistoryProofs && (scope.catalog || len(scope.recipes) > 0) {
		names = append(names, proofPath)
	}
	s.checkFiles(names)
	if s.files[proofPath] != nil {
		s.proof = s.readProof()
	}
	report := s.recompute(sources)
	if report == nil {
		return s.finish(nil)
	}
	before := len(s.findings)
	s.checkPage(report, file, shown)
	if served := s.files[file]; served.err == nil {
		s.checkPage(report, file, served.claims)
	}
	if len(s.findings) == before {
		s.findings.Pass(codeClaims, file, text.Count(len(shown), "claim on this page equals its", "claims on this page equal their")+" recomputed value")
	}
	for _, entry := range report.Records {
		if file == "records/"+report.RecordName(entry)+"/index.html" {
			adviseStale(&s.findings, entry)
		}
	}
	for _, source := range sources {
		if slices.Contains(s.manifest.Uncommitted, source.Path) {
			s.findings.Advise(codeUncommitted, source.Path, 0, "by the publisher's word, this evidence is not yet committed", remedyCommit)
		}
	}
	s.findings = append(s.findings, report.word.unchecked(sources, scope.catalog)...)
	s.findings.Skip(codeScope, "", "only the evidence behind this page was fetched, and the manifest says which that is", "verify the whole site on its verify page")
	scope.narrow(report)
	return s.finish(report)
}

// pageScope is the evidence that a page's claims rest on.
type pageScope struct {
	catalog, history, workbench bool
	recipes                     map[string]bool
	receipts, predecessors      map[string]bool // by path
}

// statedReport is what choosing a scope takes from the publisher's report.
type statedReport struct {
	Findings finding.List     `json:"findings"`
	Recipes  []statedSubject  `json:"recipes"`
	Records  []statedSubject  `json:"records"`
	Receipts []receipt.Header `json:"receipts"`
}

type statedSubject struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

func (s *siteCheck) scopeOf(file string, claims []claimscan.Shown) pageScope {
	var stated statedReport
	report, _ := jsjson.Parse(s.manifest.Report)
	_ = report.Into(&stated) // with less in scope, the page's claims find no support and fail

	// A page whose claims were all removed is still about its route's subject.
	section, name, _ := strings.Cut(path.Dir(file), "/")
	subjects := map[string]bool{claimKey(strings.TrimSuffix(section, "s"), name, ""): true}
	kinds := map[string]bool{}
	for _, claim := range claims {
		kind, _, _ := strings.Cut(claim.Key, ":")
		subjects[subjectOf(claim.Key)], kinds[kind] = true, true
	}
	on := func(route string) bool { return kinds[aboutSite] || file == route[1:]+"index.html" }
	scope := pageScope{
		catalog:   on(matrixRoute) || on(catalogRoute) || kinds[aboutCatalog] || kinds[aboutAgent],
		history:   on(receiptsRoute) || kinds[aboutSeries],
		workbench: on("/workbench/") || kinds[aboutWorkbench],
		recipes:   map[string]bool{}, receipts: map[string]bool{}, predecessors: map[string]bool{},
	}
	for _, r := range stated.Recipes {
		if subjects[claimKey(aboutRecipe, r.ID, "")] {
			scope.recipes[r.ID] = true
		}
	}
	for _, r := range stated.Records {
		if subjects[claimKey(aboutRecord, r.ID, "")] {
			scope.recipes[path.Base(path.Dir(r.Path))] = true
		}
	}
	// Only a failed check, such as a repeated id, lets one recipe's evidence bear on another's.
	if kinds[aboutRecipe] || kinds[aboutRecord] {
		scope.catalog = scope.catalog || stated.Findings.Failed()
	}
	previous := receipt.Previous(stated.Receipts)
	for _, source := range s.manifest.Sources {
		if name := receiptName(source.Path); isJSONIn(receiptDir, source.Path) && subjects[claimKey(aboutReceipt, name, "")] {
			scope.predecessors[source.Path] = true
			// A row of marks needs a run, and not what led up to it.
			if section+"/"+name == path.Dir(file) || slices.ContainsFunc(claims, isAboutRun(name)) {
				scope.receipts[source.Path], scope.predecessors[receiptDir+previous[name].Name+".json"] = true, true
			}
		}
	}
	return scope
}

func isAboutRun(name string) func(claimscan.Shown) bool {
	prefix := claimKey(aboutReceipt, name, "")
	return func(claim claimscan.Shown) bool {
		field, about := strings.CutPrefix(claim.Key, prefix)
		return about && !strings.HasPrefix(field, testField)
	}
}

func (p pageScope) sources(all []Source) []Source {
	return slices.DeleteFunc(slices.Clone(all), func(source Source) bool {
		rest, isEvidence := strings.CutPrefix(source.Path, record.Dir+"/")
		if !isEvidence {
			rest = strings.TrimPrefix(strings.TrimPrefix(source.Path, "content/"), recipe.FallbackDir+"/")
		}
		switch folder, _, _ := strings.Cut(rest, "/"); {
		case p.catalog && p.history && p.workbench:
			return false
		case isJSONIn(receiptDir, source.Path):
			return !p.history && !p.predecessors[source.Path]
		case isJSONIn(workbenchDir, source.Path):
			return !p.workbench
		case isEvidence && record.IsReserved(folder):
			return true // unless something in scope cites it
		default:
			return !p.catalog && !p.recipes[folder]
		}
	})
}

// withCited adds the files that the records and receipts among the sources cite.
func (s *siteCheck) withCited(sources []Source) []Source {
	s.load(publishedNames(sources))
	wanted := map[string]bool{}
	for _, source := range sources {
		wanted[source.Path] = true
		if !strings.HasPrefix(source.Path, record.Dir+"/") {
			continue
		}
		data, err := s.read(EvidencePath(source.SHA256))
		if err != nil {
			continue // reported with the other files
		}
		var cited []string
		if isJSONIn(receiptDir, source.Path) {
			cited = citedByReceipt(data)
		} else if parsed, _ := record.Parse(source.Path, data); parsed != nil {
			for _, artifact := range parsed.Artifacts {
				cited = append(cited, artifact.Path)
			}
		}
		for _, name := range cited {
			// A link on the way is part of the answer.
			for ; name != "." && name != "/"; name = path.Dir(name) {
				wanted[name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.manifest.Sources), func(source Source) bool { return !wanted[source.Path] })
}

func citedByReceipt(data []byte) (paths []string) {
	if parsed, _ := receipt.Parse("cited.json", data, receipt.Options{}); parsed != nil {
		for _, cited := range parsed.Evidence {
			paths = append(paths, cited.Path)
		}
	}
	return paths
}

func publishedNames(sources []Source) []string {
	names := map[string]bool{}
	for _, source := range sources {
		if source.SHA256 != "" {
			names[EvidencePath(source.SHA256)] = true
		}
	}
	return sortedKeys(names)
}

// narrow takes out of a report what was fetched only as context, or holds only for a whole catalog.
func (p pageScope) narrow(report *Report) {
	isContext := func(file string) bool { return !p.history && isJSONIn(receiptDir, file) && !p.receipts[file] }
	report.Receipts = slices.DeleteFunc(report.Receipts, func(r *Receipt) bool { return isContext(r.Path) })
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool { return f.Status != finding.Failed && isContext(f.File) })
	if !p.catalog {
		report.Matrix = []Row{}
	}
}
