package core

import (
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/memfs"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
	"github.com/reverify-dev/reverify/core/stage"
)

// checkRecipes checks each given folder that has a recipe.yml, and returns them by id.
func (l *looseCheck) checkRecipes() map[string]*recipe.Recipe {
	folders := map[string][]*given{}
	for _, g := range l.files {
		if baseName(g.Name) == recipe.MetadataFile && !g.cited {
			folders[path.Dir(g.Name)] = nil
		}
	}
	for _, g := range l.files {
		for dir := path.Dir(g.Name); ; dir = path.Dir(dir) {
			if _, isRecipe := folders[dir]; isRecipe {
				folders[dir] = append(folders[dir], g)
				break
			}
			if dir == path.Dir(dir) {
				break
			}
		}
	}
	nothing, _ := memfs.New(nil)
	noRecords, _ := record.Check(nothing, &recipe.Catalog{}, nil) // an empty project has no faults
	byID := map[string]*recipe.Recipe{}
	for _, dir := range sortedKeys(folders) {
		checked := recipe.CheckFolder(recipeFolder(dir, folders[dir]), dir)
		l.add(checked.Findings...)
		if checked.Structural == stage.Passing {
			l.report.Findings.Pass(codeRecomputed, dir, "no structural check of the recipe "+checked.ID+" failed, and its digest is "+*checked.Digest)
		}
		l.report.addRecipe(checked, noRecords)
		byID[checked.ID] = checked
	}
	return byID
}

// recipeFolder gathers a recipe's files. Those picked one by one have lost
// their examples/ folder, and may have any other evidence beside them.
func recipeFolder(dir string, files []*given) *memfs.FS {
	var entries []memfs.Entry
	seen := map[string]bool{}
	for _, g := range files {
		name := strings.TrimPrefix(g.Name, dir+"/")
		if !g.InFolder && slices.Contains(recipe.SourceFiles(), "examples/"+name) {
			name = "examples/" + name
		}
		isSource := slices.Contains(recipe.SourceFiles(), name)
		if seen[name] || !isSource && (!g.InFolder || dir == ".") {
			continue
		}
		seen[name], g.cited = true, g.cited || isSource || g.kind == otherFile
		entries = append(entries, memfs.Entry{Path: name, Size: g.Size, Read: g.read, Hash: g.hash})
	}
	folder, err := memfs.New(entries)
	if err != nil {
		folder, _ = memfs.New(nil) // its files are then reported as missing
	}
	return folder
}

// checkRecords goes as far as the given files allow. No record is called
// current: that depends on all the others, which only a project or a site has.
func (l *looseCheck) checkRecords(recipes map[string]*recipe.Recipe) {
	for _, g := range l.ofKind(recordFile) {
		entry, r := &record.Entry{Path: g.Name, State: record.Unconfirmed, Record: g.record}, g.record
		if r == nil && !g.faults.Failed() {
			continue // it is of an unknown version
		}
		if r != nil {
			entry.ID = &r.ID
			l.checkRecord(g, entry, recipes[r.Recipe])
		}
		if g.faults.Failed() {
			entry.State = record.Invalid
		}
		l.report.Records = append(l.report.Records, entry)
	}
}

func (l *looseCheck) checkRecord(g *given, entry *record.Entry, now *recipe.Recipe) {
	r := g.record
	if !g.faults.Failed() {
		g.faults.Pass(codeRecomputed, g.Name, "the record has a sound shape and keeps the stage rules. It says: installation "+
			string(r.Stages.Installation)+", execution "+string(r.Stages.Execution)+", outcome "+string(r.Stages.Outcome))
	}
	if now == nil {
		g.faults.Skip(codeDigest, g.Name, "the recipe "+text.Quote(r.Recipe)+" was not given, so the record may be stale", "add the recipe's folder")
	} else if entry.StaleReason = r.Mismatch(now); entry.StaleReason != "" {
		entry.State = record.Stale
		adviseStale(&g.faults, entry)
	} else {
		g.faults.Pass(codeDigest, g.Name, "the record is of exactly the recipe that was given")
	}
	var held record.Holding
	if l.proof != nil {
		held, _ = l.proof.Holds(r.Revision, r.Recipe) // what it cannot answer stays unchecked
	}
	faults := r.CheckCommit(g.Name, held)
	if g.faults = append(g.faults, faults...); len(faults) == 0 {
		g.faults.Pass(codeProof, g.Name, "the cited commit holds that recipe, and is in the history of "+l.proof.Head())
	}
	if r.Supersedes != "" {
		g.faults.Skip(codeScope, g.Name, "that it supersedes "+text.Quote(r.Supersedes)+" can be checked only with all the project's records", "give the site or its pack")
	}
}

func adviseStale(findings *finding.List, entry *record.Entry) {
	if entry.State == record.Stale {
		findings.Advise(codeStale, entry.Path, 0, "the record is stale, because "+entry.StaleReason, "make a new record of the recipe as it is now")
	}
}
