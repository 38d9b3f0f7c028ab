package adapter

import (
	"math"
	"slices"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/shape"
	"github.com/reverify-dev/reverify/core/recipe"
)

// MaxManifestBytes is the size of the largest installation manifest.
const MaxManifestBytes = 1 << 20

// Manifest says what one installation of a recipe wrote (schema version 2).
type Manifest struct {
	Recipe, RecipeVersion string
	Agent, AdapterVersion string
	Entrypoint            string
	Invocation            Invocation
	InstalledAt           string
	Files                 []File
	Migration             *Migration // nil unless an update changed a version or the set of paths
	CLIVersion            string
}

// Migration is what an update started from.
type Migration struct {
	SchemaVersion         int
	RecipeVersion         string
	Agent, AdapterVersion string // the version may be ""
	Created, Retired      []string
}

// SniffManifest reports whether data is meant as an installation manifest,
// valid or not, and gives its schema_version as written.
func SniffManifest(data []byte) (version string, ok bool) {
	return shape.Sniff(data, "recipe_version", "entrypoint", "invocation", "installed_at", "cli_version", "files")
}

// ParseManifest reads a manifest. It gives either that, or findings on file.
func ParseManifest(file string, data []byte) (*Manifest, finding.List) {
	const code = "INVALID_MANIFEST"
	var faults finding.List
	if len(data) > MaxManifestBytes {
		faults.Fail(code, file, 0, "the manifest is over 1 MiB", "restore it")
		return nil, faults
	}
	doc := shape.YAML(data)
	if version := doc.Root().Get("schema_version"); version.Int(0, math.MaxInt32) == 1 {
		faults.Fail(code, file, version.Line(), "the manifest is of schema version 1, which does not list the files that it owns",
			"delete it and the one file that it names by hand, and install again")
		return nil, faults
	}
	m := readManifest(doc.Root())
	if faults = doc.Findings(code, file, "restore the manifest; it is not meant to be edited"); len(faults) > 0 {
		return nil, faults
	}
	return m, nil
}

func readManifest(top shape.Value) *Manifest {
	top.Get("schema_version").Int(2, 2)
	top.Get("target").OneOf(".")
	adapter, invocation := top.Get("adapter"), top.Get("invocation")
	m := &Manifest{
		Recipe:         top.Get("recipe").Slug(),
		RecipeVersion:  top.Get("recipe_version").Semver(),
		Agent:          adapter.Get("id").OneOf(recipe.Agents()...),
		AdapterVersion: adapter.Get("version").Semver(),
		Entrypoint:     top.Get("entrypoint").Path(),
		Invocation: Invocation{
			Mode:            invocation.Get("mode").OneOf("manual", "implicit"),
			Command:         invocation.Get("command").Nullable().Text(),
			ImplicitControl: invocation.Get("implicit_invocation_control").OneOf("enforced", "not-supported", "unknown"),
			Warning:         invocation.Get("warning").Nullable().Text(),
		},
		InstalledAt: top.Get("installed_at").Time(),
		Files:       readFiles(top.Get("files")),
		CLIVersion:  top.Get("cli_version").Semver(),
	}
	if slices.ContainsFunc(m.Files, func(f File) bool { return f.Role == entryRole && f.Path != m.Entrypoint }) {
		top.Optional("entrypoint").Fail("must be the path of the file whose role is entrypoint")
	}
	if from := top.Optional("migration").Nullable(); from.Present() {
		adapter := from.Get("from_adapter")
		m.Migration = &Migration{
			SchemaVersion:  int(from.Get("from_schema_version").Int(1, 2)),
			RecipeVersion:  from.Get("from_recipe_version").Semver(),
			Agent:          adapter.Get("id").OneOf(recipe.Agents()...),
			AdapterVersion: adapter.Get("version").Nullable().Semver(),
			Created:        from.Get("created_files").Distinct(0, shape.Value.Path),
			Retired:        from.Get("retired_files").Distinct(0, shape.Value.Path),
		}
	}
	return m
}

func readFiles(list shape.Value) (files []File) {
	required := []string{entryRole}
	for _, asset := range assets {
		required = append(required, asset.role)
	}
	paths, roles := shape.Seen{}, shape.Seen{}
	for _, item := range list.Items(1) {
		path, role := item.Get("path"), item.Get("role")
		file := File{Path: path.Path(), Role: role.OneOf(append(required, policyRole)...), Hash: item.Get("hash").Hex(64), Line: item.Line()}
		paths.Once(path, file.Path)
		roles.Once(role, file.Role)
		files = append(files, file)
	}
	for _, role := range required {
		if !roles[role] {
			list.Fail("has no file with the role " + role)
		}
	}
	return files
}

// FitsLayout reports whether the manifest's paths and roles are exactly those
// of its adapter for its recipe. Only such a manifest may be acted on: any
// other could claim a user's own files.
func (m *Manifest) FitsLayout() bool {
	a, known := Find(m.Agent)
	layout := a.Layout(m.Recipe)
	for _, want := range layout {
		if !slices.ContainsFunc(m.Files, func(f File) bool { return f.Path == want.Path && f.Role == want.Role }) {
			return false
		}
	}
	return known && len(m.Files) == len(layout)
}

// YAML writes the manifest.
func (m *Manifest) YAML() []byte {
	var files []shape.Map
	for _, f := range m.Files {
		files = append(files, shape.Map{"path", f.Path, "hash", f.Hash, "role", f.Role})
	}
	var migration shape.Map
	if from := m.Migration; from != nil {
		migration = shape.Map{
			"from_schema_version", from.SchemaVersion,
			"from_recipe_version", from.RecipeVersion,
			"from_adapter", shape.Map{"id", from.Agent, "version", from.AdapterVersion},
			"created_files", from.Created,
			"retired_files", from.Retired,
		}
	}
	return shape.Map{
		"schema_version", 2,
		"recipe", m.Recipe,
		"recipe_version", m.RecipeVersion,
		"adapter", shape.Map{"id", m.Agent, "version", m.AdapterVersion},
		"entrypoint", m.Entrypoint,
		"invocation", shape.Map{
			"mode", m.Invocation.Mode,
			"command", m.Invocation.Command,
			"implicit_invocation_control", m.Invocation.ImplicitControl,
			"warning", m.Invocation.Warning,
		},
		"installed_at", m.InstalledAt,
		"target", ".",
		"files", files,
		"migration", migration,
		"cli_version", m.CLIVersion,
	}.YAML()
}
