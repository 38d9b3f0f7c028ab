package install

import (
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/recipe"
)

// The states of an installation.
const (
	Healthy = "healthy"
	Drifted = "drifted"
	Invalid = "invalid"
)

// Unmodified is the state of a file that is as it was installed. The others
// are "modified" and "missing".
const Unmodified = "unmodified"

// Status is what a target holds.
type Status struct {
	Installations []Installation `json:"installations"` // in id order
	Leftovers     []string       `json:"leftovers"`     // of a running or killed command, with what to do
}

// Installation is the state of one installed recipe.
type Installation struct {
	ID            string      `json:"id"`
	State         string      `json:"status"`
	Agent         string      `json:"agent,omitempty"`
	RecipeVersion string      `json:"recipe_version,omitempty"`
	FileCount     int         `json:"file_count"`
	Files         []FileState `json:"files"`
	Problem       *Refusal    `json:"problem,omitempty"`   // why it is invalid
	Available     string      `json:"available,omitempty"` // the catalog's version, if its content differs
}

// FileState is the state of one managed file.
type FileState struct {
	Path  string `json:"path"`
	State string `json:"state"`
}

// Healthy reports whether there is nothing to put right.
func (s *Status) Healthy() bool {
	return len(s.Leftovers) == 0 && !slices.ContainsFunc(s.Installations, func(i Installation) bool { return i.State != Healthy })
}

// Status compares each installation with its manifest, and with the catalog,
// which may be empty. It writes nothing.
func (t Target) Status(catalog *recipe.Catalog) (*Status, error) {
	if err := t.checkDir(); err != nil {
		return nil, err
	}
	entries, err := t.list(manifestDir)
	if err != nil {
		return nil, err
	}
	status := &Status{Installations: []Installation{}, Leftovers: append([]string{}, t.leftovers()...)}
	for _, entry := range entries {
		id, isManifest := strings.CutSuffix(entry.Name(), ".yml")
		if !isManifest {
			continue
		}
		found := Installation{ID: id, State: Healthy, Files: []FileState{}}
		if err := t.inspect(&found, catalog.Find(id)); err != nil {
			found.State, found.Problem = Invalid, AsRefusal(err, "INVALID_MANIFEST")
		}
		status.Installations = append(status.Installations, found)
	}
	slices.SortFunc(status.Installations, func(a, b Installation) int { return strings.Compare(a.ID, b.ID) })
	return status, nil
}

func (t Target) inspect(found *Installation, source *recipe.Recipe) error {
	loaded, err := t.load(found.ID)
	if err != nil {
		return err
	}
	m := loaded.manifest
	if m == nil {
		return refuse("INVALID_MANIFEST", "the manifest was deleted a moment ago")
	}
	found.Agent, found.RecipeVersion, found.FileCount = m.Agent, m.RecipeVersion, len(m.Files)
	for _, f := range m.Files {
		now, err := t.read(f.Path)
		if err != nil {
			return err
		}
		state := Unmodified
		if !now.exists() {
			state, found.State = "missing", Drifted
		} else if now.hash != f.Hash {
			state, found.State = "modified", Drifted
		}
		found.Files = append(found.Files, FileState{f.Path, state})
	}
	if source != nil && differs(m, source) {
		found.Available = source.Metadata.Version
	}
	return nil
}

// differs reports whether installing the recipe now would give other content.
func differs(m *adapter.Manifest, source *recipe.Recipe) bool {
	a, _ := adapter.Find(m.Agent)
	bundle, err := a.Generate(source)
	// Another tool words the entry file in its own way, as it does the warning.
	ownWording := m.Invocation == a.Invocation(m.Recipe)
	return err == nil && slices.ContainsFunc(bundle, func(now adapter.File) bool {
		same := slices.ContainsFunc(m.Files, func(f adapter.File) bool { return f.Path == now.Path && f.Hash == now.Hash })
		return !same && (ownWording || now.Path != m.Entrypoint)
	})
}
