package cli_test

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/build/internal/catalogtest"
	"github.com/reverify-dev/reverify/build/internal/config"
	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core"
	"github.com/reverify-dev/reverify/core/adapter"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

func compileSchema(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(checkout(), "site", "schemas", name+".schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(schema.Description, "not verified evidence") {
		t.Errorf("the %s schema does not say that a valid shape is not verified evidence", name)
	}
	return schema
}

func validateJSON(schema *jsonschema.Schema, data []byte) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

var oddValues = []any{
	nil, true, false, 0, 1, 2.5, -1, 256, 1e21, []any{}, []any{nil}, []any{"a", "a"}, map[string]any{},
	"", " a ", "a", "no", "😀😀", "a\nb", "1.0.0-rc.1+b", "2026-02-01T10:00+01:00", "HTTP://a", " a/b.c ", "untested", "autonomous",
}

// spoilings yields a document with each value in turn replaced or deleted, and
// with a key added to each mapping.
func spoilings(value any) iter.Seq[any] {
	return func(yield func(any) bool) {
		found := slices.Clone(oddValues)
		switch value := value.(type) {
		case map[string]any:
			with := func(key string, member any) map[string]any { c := maps.Clone(value); c[key] = member; return c }
			found = append(found, with("unknown", 1))
			for key, member := range value {
				without := maps.Clone(value)
				delete(without, key)
				found = append(found, without)
				for spoiled := range spoilings(member) {
					found = append(found, with(key, spoiled))
				}
			}
		case []any:
			if len(value) > 0 {
				for spoiled := range spoilings(value[0]) {
					found = append(found, append([]any{spoiled}, value[1:]...))
				}
			}
		}
		slices.Values(found)(yield)
	}
}

const everySetting = `
{title: a, description: a, language: en, base_url: /a/, repository_url: "https://example.com/a", branch: a, output: a, static_dir: b, history_proofs: true,
 profiles: {unit: {command: [go, test], reports: "*.xml", samples: 2, selector_change_allowed: false,
  budgets: {wall_ms: 1, cpu_ms: 1, peak_rss_bytes: 1, peak_processes: 1, retries: 1, required: [wall_ms]},
  regression: {relative_percent: 1, wall_absolute_ms: 1, cpu_absolute_ms: 1, peak_rss_absolute_bytes: 1, peak_processes_absolute: 1}}}}`

func TestSchemasAdmitAllThatTheCoreAccepts(t *testing.T) {
	r := catalogtest.New(t)
	r.Do(`{"op": "record", "id": "r1", "stages": "PPF"}`)
	reverify(t, "install", "summarize-log", "--agent", "codex", "--repo", r.Root, "--target", r.Root)
	r.Do(`{"op": "replace", "path": "recipes/summarize-log/recipe.yml", "old": "version: 1.0.0", "new": "version: 1.1.0"}`)
	reverify(t, "update", "summarize-log", "--repo", r.Root, "--target", r.Root)
	for name, c := range map[string]struct {
		valid   []byte
		accepts func([]byte) bool
	}{
		"recipe": {r.Read("recipes/summarize-log/recipe.yml"), func(data []byte) bool {
			return recipe.CheckFolder(fstest.MapFS{recipe.MetadataFile: {Data: data}}, "r").Metadata != nil
		}},
		"record":       {r.Read("verification/summarize-log/r1.yml"), func(data []byte) bool { got, _ := record.Parse("r", data); return got != nil }},
		"installation": {r.Read(".agentic-workflows/installations/summarize-log.yml"), func(data []byte) bool { got, _ := adapter.ParseManifest("m", data); return got != nil }},
		"receipt":      {[]byte(sampleReceipt(t)), func(data []byte) bool { got, _ := receipt.Parse("r", data, receipt.Options{}); return got != nil }},
		"config":       {[]byte(everySetting), func(data []byte) bool { _, err := config.Parse(data); return err == nil }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var document any
			if err := yaml.Unmarshal(c.valid, &document); err != nil || !c.accepts(c.valid) {
				t.Fatalf("the sample is not valid: %v", err)
			}
			schema, refused, refusedByBoth := compileSchema(t, name), 0, 0
			for _, spoiled := range append(slices.Collect(spoilings(document)), document) {
				data, _ := json.Marshal(spoiled) // JSON is YAML too
				switch err := validateJSON(schema, data); {
				case !c.accepts(data):
					if refused++; err != nil {
						refusedByBoth++
					}
				case err != nil:
					t.Errorf("the core accepts what the schema refuses: %v", err)
				}
			}
			if refusedByBoth*100 < refused*80 {
				t.Errorf("the schema catches only %d of the %d faults", refusedByBoth, refused)
			}
		})
	}
}

func TestTheConfigSchemaHasEverySetting(t *testing.T) {
	var visit func(settings reflect.Type, schema *jsonschema.Schema)
	visit = func(settings reflect.Type, schema *jsonschema.Schema) {
		if settings.Kind() == reflect.Map {
			visit(settings.Elem(), schema.AdditionalProperties.(*jsonschema.Schema))
		}
		if settings.Kind() != reflect.Struct {
			return
		}
		for field := range settings.Fields() {
			if key := field.Tag.Get("yaml"); schema.Properties[key] != nil {
				visit(field.Type, schema.Properties[key])
			} else if key != "" {
				t.Errorf("site/schemas/config.schema.json lacks the key %q", key)
			}
		}
	}
	visit(reflect.TypeFor[config.Config](), compileSchema(t, "config"))
}

func TestReportsFitTheirSchema(t *testing.T) {
	schema := compileSchema(t, "report")
	for _, name := range []string{"showcase", "own-all-problems", "record-shape-yaml", "recipe-metadata-yaml", "own-line-endings-named"} {
		got := reverify(t, "check", "--json", "--repo", catalogtest.Build(t, name))
		if err := validateJSON(schema, []byte(got.stdout)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if validateJSON(schema, []byte(strings.ReplaceAll(got.stdout, `"untested"`, `"fine"`))) == nil {
			t.Errorf("%s: the schema admits an unknown status", name)
		}
	}
}

func TestASitesManifestFitsItsSchema(t *testing.T) {
	root, site := catalogtest.Build(t, "showcase"), filepath.Join(t.TempDir(), "site")
	for name, content := range map[string]string{"verification/receipts/run.json": sampleReceipt(t), "verification/stray.txt": ""} {
		if err := disk.Create(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got := reverify(t, "build", "--repo", root, "--out", site); got.exit != 0 {
		t.Fatal(got.stdout, got.stderr)
	}
	manifest, err := os.ReadFile(filepath.Join(site, core.ManifestPath))
	if err != nil {
		t.Fatal(err)
	}
	schema := compileSchema(t, "manifest")
	if err := validateJSON(schema, manifest); err != nil {
		t.Error(err)
	}
	if validateJSON(schema, bytes.ReplaceAll(manifest, []byte(`"untested"`), []byte(`"fine"`))) == nil {
		t.Error("the schema does not look at the manifest's report")
	}
	for _, path := range []string{site, filepath.Join(root, "verification"), filepath.Join(root, "recipes", "draft-notice")} {
		if err := validateJSON(compileSchema(t, "report"), []byte(reverify(t, "verify", "--json", path).stdout)); err != nil {
			t.Errorf("verifying %s: %v", path, err)
		}
	}
	for _, name := range []string{"recipe", "record", "receipt", "manifest", "installation", "report", "config"} {
		if _, err := os.Stat(filepath.Join(site, "schemas", name+".schema.json")); err != nil {
			t.Error(err)
		}
	}
}

func sampleReceipt(t *testing.T) string {
	data, err := os.ReadFile(filepath.Join(checkout(), "core/receipt/testdata/cases/verdict-passed/repo/r.json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
