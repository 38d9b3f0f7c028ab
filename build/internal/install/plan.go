package install

import (
	"cmp"
	"slices"

	"github.com/reverify-dev/reverify/core/adapter"
)

// change takes one path from one content to another. Either may be no file.
type change struct {
	path     string
	old, new file
}

// plan works out the changes from an installation to the next. The old one may
// be none, and so may the next. The manifest is always the last change.
func (t Target) plan(old installed, next *adapter.Manifest) (*Plan, error) {
	about := cmp.Or(next, old.manifest)
	p := &Plan{Recipe: about.Recipe, RecipeVersion: about.RecipeVersion, Agent: about.Agent, Manifest: ManifestPath(about.Recipe), DryRun: t.DryRun}
	managed := map[string]file{}
	var deletions []change
	if old.manifest != nil {
		for _, f := range old.manifest.Files {
			found, err := t.read(f.Path)
			if err != nil {
				return nil, err
			}
			managed[f.Path] = found
			if !found.exists() {
				p.Missing = append(p.Missing, f.Path)
				continue
			}
			if found.hash != f.Hash {
				p.Modified = append(p.Modified, f.Path)
			}
			if !lists(next, f.Path) {
				p.Retire, deletions = append(p.Retire, f.Path), append(deletions, change{path: f.Path, old: found})
			}
		}
	}
	var manifest file
	if next == nil {
		p.Remove, p.Retire = p.Retire, nil
	} else if err := t.planWrites(p, next.Files, managed); err != nil {
		return nil, err
	} else {
		manifest = fileOf(next.YAML())
	}
	p.changes = append(append(p.changes, deletions...), change{p.Manifest, old.file, manifest})
	for _, list := range []*[]string{&p.Create, &p.Replace, &p.Unchanged, &p.Retire, &p.Remove, &p.Modified, &p.Missing} {
		*list = append([]string{}, *list...)
		slices.Sort(*list)
	}
	return p, nil
}

func (t Target) planWrites(p *Plan, bundle []adapter.File, managed map[string]file) error {
	for _, f := range bundle {
		found, isManaged := managed[f.Path]
		if !isManaged {
			if info, err := t.lstat(f.Path); err != nil {
				return err
			} else if info != nil && info.Mode().IsRegular() {
				return refuse("CONFLICT", "%s is in the way, and is not part of this recipe's installation; move it aside, since not even --force replaces it", f.Path)
			} else if info != nil {
				return refuse("INVALID_PATH", "%s is in the way, and is not a regular file; move it aside", f.Path)
			}
		}
		switch {
		case found.hash == f.Hash:
			p.Unchanged = append(p.Unchanged, f.Path)
			continue
		case found.exists():
			p.Replace = append(p.Replace, f.Path)
		default:
			p.Create = append(p.Create, f.Path)
		}
		p.changes = append(p.changes, change{f.Path, found, fileOf(f.Data)})
	}
	return nil
}
