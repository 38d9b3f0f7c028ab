package run

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/proc"
	"github.com/reverify-dev/reverify/build/internal/repo"
	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

// roots are the spellings of the project's path that a report may use.
func (j Job) roots() []string {
	resolved, err := filepath.EvalSymlinks(j.Root)
	if err != nil {
		resolved = j.Root
	}
	return slices.Compact([]string{j.Root, filepath.ToSlash(j.Root), resolved, filepath.ToSlash(resolved)})
}

func (j Job) project() testreport.Project {
	return testreport.Project{Roots: j.roots(), Files: os.DirFS(j.Root), Masker: mask.New(os.Environ(), nil)}
}

// status reads the working tree, leaving out what running and publishing write.
func (j Job) status(isReport func(path string) bool) repo.Status {
	site := path.Clean(filepath.ToSlash(j.SiteOutput))
	return repo.ReadStatus(j.Root, func(file string) bool {
		return strings.HasPrefix(file, "verification/") || strings.HasPrefix(file, site+"/") ||
			slices.ContainsFunc(strings.Split(file, "/"), disk.IsStaged) || isReport(file)
	})
}

// identify says in a receipt what was tested, where, and under which policy.
func (j Job) identify(r *receipt.Receipt, project testreport.Project, status repo.Status, command string) {
	machine := proc.ThisMachine()
	r.CapturedAt = time.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	r.Subject = receipt.Subject{
		Repository: receipt.Repository{ID: cmp.Or(project.Text(j.repositoryID(status.Origin)), "project"), Revision: status.Revision, Dirty: status.Dirty},
		Runner:     receipt.Runner{ID: "reverify", Version: j.Version, Profile: j.ProfileName, Command: cmp.Or(project.Text(command), "unknown")},
		Environment: receipt.Environment{
			ID:       fmt.Sprintf("%s-%s-%dcpu-%dgib", machine.OS, machine.Arch, machine.Cores, machine.MemoryGiB),
			Platform: machine.OS, Arch: machine.Arch, Runtime: cmp.Or(project.Text(machine.CPU), "unknown"),
		},
	}
	// The id names the suite and not its tests, so that a test more or less is a
	// widening or a narrowing, and does not make two runs incompatible.
	r.Selection.InventoryID, r.Selection.SelectorChangeAllowed = j.ProfileName, j.Profile.SelectorChangeAllowed
	r.Budgets = j.Profile.Policy(j.ProfileName)
	if status.Unknown != nil {
		r.Limitations = append(r.Limitations, project.Text("Git could not list the changes, so the tree counts as dirty: "+status.Unknown.Error()))
	}
	listChanges(r, project, status.Changed)
}

// repositoryID is a name that stays the same in every clone.
func (j Job) repositoryID(origin string) string {
	goMod, _ := disk.Read(filepath.Join(j.Root, "go.mod"), 1<<20)
	for line := range strings.Lines(string(goMod)) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == "module" {
			return strings.Trim(words[1], `"`)
		}
	}
	packageJSON, _ := disk.Read(filepath.Join(j.Root, "package.json"), receipt.MaxPackageBytes)
	if name, err := receipt.PackageName(packageJSON); err == nil {
		return name
	}
	// Only the last part: the rest of an address may hold a host, a user or a token.
	origin = strings.TrimSuffix(strings.TrimRight(origin, `/\`), ".git")
	return cmp.Or(origin[strings.LastIndexAny(origin, `/\:`)+1:], filepath.Base(j.Root))
}

// listChanges records the changed files, and links each test to those that are
// its own file or lie in its Go package. All tests ran regardless.
func listChanges(r *receipt.Receipt, project testreport.Project, changed []string) {
	const mostLinks = 20_000 // within the bounds of a blast radius
	byFile, byFolder := map[string][]string{}, map[string][]string{}
	for _, file := range changed {
		if len(r.Selection.ChangedFiles) < receipt.MaxChangedFiles && receipt.IsPath(file) && project.Text(file) == file {
			r.Selection.ChangedFiles = append(r.Selection.ChangedFiles, file)
			byFile[file], byFolder[path.Dir(file)] = []string{file}, append(byFolder[path.Dir(file)], file)
		}
	}
	if listed := len(r.Selection.ChangedFiles); listed < len(changed) {
		r.Limitations = append(r.Limitations, fmt.Sprintf("Only %d of %d changed files are listed.", listed, len(changed)))
	}
	related := func(test receipt.Test) []string {
		if strings.HasSuffix(test.File, "_test.go") {
			return byFolder[path.Dir(test.File)]
		}
		return byFile[test.File]
	}
	links := 0
	for _, test := range r.Selection.Tests {
		links += len(related(test))
	}
	if links > mostLinks {
		r.Limitations = append(r.Limitations, "So many files changed that tests are not linked to them.")
		return
	}
	reason := "its own file or package changed"
	for i := range r.Selection.Tests {
		if test := &r.Selection.Tests[i]; len(related(*test)) > 0 {
			test.SelectedBy, test.Reason = related(*test), &reason
		}
	}
}
