package adapter

import (
	"bytes"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

func generate(t *testing.T, agent string, r *recipe.Recipe) []File {
	t.Helper()
	a, _ := Find(agent)
	files, err := a.Generate(r)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func FuzzEntryFilesParseWithRealParsers(f *testing.F) {
	for _, id := range []string{"plain", "123", "null", "no", "1e3", "2026-01-01", "0b11"} {
		f.Add(id, `Says: "yes" # and \ no`, "# A \"\"\"title\"\"\" ends in \\\n\n'''\n---\n")
	}
	f.Add("a", "two\n---\nlines\ttab \x7f \u0085 \u2028 😀 {{args}} *a &b", "\ufeff# Saved on Windows\r\n\r\nform\ffeed, bare\rreturn\"")
	f.Fuzz(func(t *testing.T, id, summary, workflow string) {
		if !recipe.IsID(id) || !utf8.ValidString(summary) || strings.ContainsAny(summary, "!@") {
			return
		}
		r := Sample()
		r.ID, r.Metadata.Summary, r.Files[recipe.WorkflowFile] = id, summary, []byte(workflow)
		body := string(generate(t, recipe.Generic, r)[0].Data)
		for agent, want := range map[string]map[string]any{
			"claude-code": {"name": id, "description": summary, "disable-model-invocation": true},
			"cursor":      {"name": id, "description": summary, "disable-model-invocation": true},
			"codex":       {"name": id, "description": summary},
			"opencode":    {"description": summary},
		} {
			var got map[string]any
			header, rest, _ := strings.Cut(strings.TrimPrefix(string(generate(t, agent, r)[0].Data), "---\n"), "\n---\n\n")
			if err := yaml.Unmarshal([]byte(header), &got); err != nil || !maps.Equal(got, want) || agent != "opencode" && rest != body {
				t.Fatalf("%s: the front matter %q reads as %v (%v)", agent, header, got, err)
			}
			if agent == "opencode" {
				var command map[string]any
				want["prompt"] = strings.TrimSuffix(rest, "$ARGUMENTS\n") + "{{args}}"
				if err := toml.Unmarshal(generate(t, "gemini-cli", r)[0].Data, &command); err != nil || !maps.Equal(command, want) {
					t.Fatalf("the TOML reads as %q (%v), want %q", command, err, want)
				}
			}
		}
	})
}

func TestPathsToAssetsFollowThem(t *testing.T) {
	const workflow = "[a](./checklist.md#top) `recipe.yml` and examples/input.md. Not docs/checklist.md, ../recipe.yml or checklist.md.bak"
	const want = "[a](x.assets/checklist.md#top) `x.assets/recipe.yml` and x.assets/examples/input.md. Not docs/checklist.md, ../recipe.yml or checklist.md.bak"
	if got := withAssetPrefix(workflow, "x.assets/"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestGenerateRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*recipe.Recipe){
		"structural":   func(r *recipe.Recipe) { r.Structural = stage.Failing },
		"would expand": func(r *recipe.Recipe) { r.Metadata.Summary = "Run !{this}" },
		"no shell": func(r *recipe.Recipe) {
			r.Metadata.Agents = map[string]recipe.Compatibility{recipe.Generic: {Bundle: "incompatible", Limitations: []string{"no shell"}}}
		},
	} {
		r := Sample()
		spoil(r)
		if _, err := All()[0].Generate(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mention of %q", err, want)
		}
	}
}

func TestTheGenerationContractCanFail(t *testing.T) {
	for _, a := range All() {
		if got := a.GenerationContract(); got.Status != stage.Passing {
			t.Errorf("%s: %v", a.ID, got)
		}
		for i := range generate(t, a.ID, Sample()) {
			files := generate(t, a.ID, Sample())
			files[i].Data = bytes.ReplaceAll(files[i].Data, []byte("l"), []byte("1"))
			if a.parseBack(Sample(), files) == nil {
				t.Errorf("%s: damage to %s went unnoticed", a.ID, files[i].Path)
			}
		}
	}
	if got := Support(Contract{Status: stage.Passing}, Contract{Status: stage.Failing}); got != "partial" {
		t.Errorf("with a failing contract, support is %s", got)
	}
}

func sampleManifest() []byte {
	a, _ := Find("codex")
	files, _ := a.Generate(Sample())
	return (&Manifest{
		Recipe: Sample().ID, RecipeVersion: "1.0.0", Agent: a.ID, AdapterVersion: a.Version, Entrypoint: files[0].Path,
		Invocation: a.Invocation(Sample().ID), InstalledAt: "2026-02-01T10:00:00.000Z", Files: files, CLIVersion: "0.1.0",
		Migration: &Migration{SchemaVersion: 2, RecipeVersion: "0.9.0", Agent: a.ID},
	}).YAML()
}

func TestManifestFaults(t *testing.T) {
	valid := string(sampleManifest())
	if m, faults := ParseManifest("m.yml", []byte(valid)); m == nil || !m.FitsLayout() {
		t.Fatal(faults)
	}
	for _, c := range []struct{ old, new, want string }{
		{"schema_version: 2", "schema_version: 1", "schema version 1"},
		{"schema_version: 2", "schema_version: 3", "must be 2"},
		{"role: checklist", "role: metadata", "repeats"},
		{"entrypoint: .agents", "entrypoint: .other", "role is entrypoint"},
		{"/checklist.md", "/../../checklist.md", "relative path"},
		{"target: ", "extra: 1\ntarget: ", "unknown"},
	} {
		spoiled := []byte(strings.Replace(valid, c.old, c.new, 1))
		if _, known := SniffManifest(spoiled); !known {
			t.Errorf("with %q it is not known for a manifest", c.new)
		}
		if m, faults := ParseManifest("m.yml", spoiled); m != nil || !strings.Contains(faults[0].Detail, c.want) {
			t.Errorf("%q gives %v, want %q", c.new, faults, c.want)
		}
	}
	if m, _ := ParseManifest("m.yml", []byte(strings.Replace(valid, "/checklist.md", "/mine.md", 1))); m.FitsLayout() {
		t.Error("a manifest that claims another file is trusted")
	}
}

func FuzzAManifestIsRefusedOrSurvivesRewriting(f *testing.F) {
	f.Add(sampleManifest())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, faults := ParseManifest("m.yml", data)
		if (m == nil) != faults.Failed() {
			t.Fatalf("%q gives %v with %v", data, m, faults)
		}
		if m == nil {
			return
		}
		if again, faults := ParseManifest("m.yml", m.YAML()); again == nil || !bytes.Equal(again.YAML(), m.YAML()) {
			t.Fatalf("%q was rewritten as %q, which gives %v", data, m.YAML(), faults)
		}
	})
}
