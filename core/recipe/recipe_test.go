package recipe_test

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/stage"
)

// validFolder is a recipe of the cases, at the top of a file system.
func validFolder(t testing.TB, id string) fstest.MapFS {
	t.Helper()
	folder := fstest.MapFS{}
	for _, name := range recipe.SourceFiles() {
		data, err := os.ReadFile("../testdata/catalog/base/recipes/" + id + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		folder[name] = &fstest.MapFile{Data: data}
	}
	return folder
}

func codes(findings finding.List) string {
	found := map[string]bool{}
	for _, f := range findings {
		found[f.Code] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(found)), " ")
}

func TestAFolderIsCheckedUnderAnyName(t *testing.T) {
	r := recipe.CheckFolder(validFolder(t, "summarize-log"), "Downloads/my copy (2)")
	if r.ID != "summarize-log" || r.Structural != stage.Passing || len(r.Findings) > 0 ||
		*r.Digest != "c7a3c6d7a57c57c3e42264136f205d5ced39a0027bf9ceb4e788d40bcbbdb653" {
		t.Errorf("got %+v", r)
	}
}

func TestEdgesOfTheRules(t *testing.T) {
	const readme, workflow, input, output = recipe.ReadmeFile, recipe.WorkflowFile, recipe.InputFile, recipe.OutputFile
	for _, c := range []struct{ file, old, new, want string }{
		{readme, "One log.", "todo_list, Mastodon, your\tname, replace  this", ""},
		{readme, "One log.", "(ToDo)", "PLACEHOLDER"},
		{readme, "One log.", "éYour-Name", "PLACEHOLDER"},
		{recipe.MetadataFile, "read access to the", "read access to your", ""},
		{readme, "One log.", "1.  \n-\n\n日本語", "EMPTY_README_SECTION"},
		{readme, "One log.", "### Only a subheading", ""},
		{readme, "One log.", "One.\n````\n```\n# Fenced\n````\n    ```\n``` a`b", ""},
		{readme, "One log.", "One.\n#\n#No space\n # Indented", ""},
		{readme, "One log.", "[a `]` b](none.md)", "BROKEN_RELATIVE_LINK"},
		{readme, "One log.", "[two\nlines](none.md)", "BROKEN_RELATIVE_LINK"},
		{readme, "One log.", "`` a ` [x](none.md) `` [](none.md) [a]() [a]( ) [t](workflow.md 'Title')", ""},
		{readme, "One log.", "a ` b\n\n[x](none.md) `", "BROKEN_RELATIVE_LINK"},
		{readme, "One log.", "[a](workflow.md#)", "BROKEN_RELATIVE_LINK_ANCHOR"},
		{readme, "One log.", "[a](%ff.md)", "INVALID_RELATIVE_LINK_ENCODING"},
		{readme, "One log.", "[a](%2Fetc)", "UNSAFE_RELATIVE_LINK"},
		{readme, "One log.", "[a](../../docs/guide.md)", "RELATIVE_LINK_NOT_CHECKED"},
		{workflow, "None are needed.", "Ask team@example.com @ noon.", ""},
		{workflow, "None are needed.", "Ask (@owner).", "UNSAFE_ADAPTER_INTERPOLATION"},
		{workflow, "- If the log is cut short, ask", "* **IF** the log is cut short,\n  ask", "NON_CONDITIONAL_DECISION"},
		{workflow, "**R2:**", "**R02**", "ORPHAN_RECOVERY UNPAIRED_FAILURE_RECOVERY"},
		{workflow, "The complete build log text.", "The `bu`ild _LOG_.", ""},
		{workflow, "The complete build log text.", "The build-log text.", "MISSING_REQUIRED_INPUT"},
		{input, "### E2 - Exit", "### E2: Exit", "UNKNOWN_EVIDENCE_ID"},
		{output, "An import is missing.", "<!-- An import\nis missing. -->\n> 1.", "EMPTY_OUTPUT_SECTION"},
		{output, "## Cause", "#### Cau<!--\n-->se ##", ""},
		{output, "| Build stopped | E2 |", "<!-- E2", "INSUFFICIENT_OUTPUT_EVIDENCE"},
		{output, "| --- | --- |", "| --- | ---", "EMPTY_REQUIRED_TABLE"},
		{recipe.ContractFile, `references": 2`, `references": 2.0`, ""},
		{recipe.ContractFile, `"required_literals": [`, `"required_literals": [` + strings.Repeat(`"E", `, 1024), "INVALID_OUTPUT_SCHEMA RULES_SKIPPED"},
	} {
		folder := validFolder(t, "summarize-log")
		if !strings.Contains(string(folder[c.file].Data), c.old) {
			t.Fatalf("%s lacks %q", c.file, c.old)
		}
		folder[c.file].Data = []byte(strings.Replace(string(folder[c.file].Data), c.old, c.new, 1))
		if got := codes(recipe.CheckFolder(folder, "r").Findings); got != c.want {
			t.Errorf("%.60q in %s gives %q, want %q", c.new, c.file, got, c.want)
		}
	}
}

func TestACheckWithoutItsInputHasNotPassed(t *testing.T) {
	folder := validFolder(t, "summarize-log")
	folder[recipe.ContractFile].Mode = fs.ModeNamedPipe
	r := recipe.CheckFolder(folder, "r")
	want := []recipe.Check{
		{"schema", finding.Passed}, {"required-files", finding.Failed}, {"content", finding.NotChecked},
		{"evidence-ids", finding.Passed}, {"relative-links", finding.Passed}, {"output-contract", finding.NotChecked},
	}
	if !slices.Equal(r.Checks, want) || r.Digest != nil || codes(r.Findings) != "INVALID_PATH RULES_SKIPPED" {
		t.Errorf("got %v with %v", r.Checks, r.Findings)
	}
}

func TestAMissingSectionNamesItsCause(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"## Required inputs", "## Required\u00a0Inputs:", `"## Required\u00a0Inputs:" is not quite`},
		{"## Example", "```\n## Example", "inside a code fence"},
		{"\n", "\r", "bare CRs"},
	} {
		folder := validFolder(t, "summarize-log")
		workflow := folder[recipe.WorkflowFile]
		workflow.Data = []byte(strings.ReplaceAll(string(workflow.Data), c.old, c.new))
		findings := recipe.CheckFolder(folder, "r").Findings
		if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Code == "MISSING_SECTION" && strings.Contains(f.Detail, c.want) }) {
			t.Errorf("%q gives %v, want %q", c.new, findings, c.want)
		}
	}
}

func TestAnchors(t *testing.T) {
	got := recipe.Anchors([]byte("# Set *up* & run\n## <b>Twice</b> ##\n## Twice\n```\n# No\n```\n### Named {#Own_id}\n# snake_case é!\n"))
	if want := map[string]int{"set-up-run": 1, "twice": 2, "twice-1": 3, "Own_id": 7, "snakecase-": 8}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCompletionCriteria(t *testing.T) {
	for body, want := range map[string][]string{
		"All of:\n\n- One\n  goes on.\n- [ ] Two.\n3. Three.": {"One goes on.", "Two.", "Three."},
		"One\ngoes on.\n\nTwo.":                               {"One goes on.", "Two."},
	} {
		r := recipe.Recipe{Files: recipe.Source{recipe.WorkflowFile: []byte("## Completion criteria\n" + body + "\n## Next\n- No.")}}
		if got := r.CompletionCriteria(); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", body, got, want)
		}
	}
}

// Each of these would take minutes if some scan began again at every repeat.
func TestRepetitiveFilesEndWithFewFindings(t *testing.T) {
	for _, unit := range []string{"[", "[a](", "`a``b", "# <", "## a\n", "### E1 - a\n", "<!--", "todo ", "## File: `a.md`\n```md\n", "- **F1**\n", "\n"} {
		folder := validFolder(t, "draft-notice")
		for _, name := range []string{recipe.WorkflowFile, recipe.InputFile, recipe.OutputFile} {
			folder[name].Data = []byte("[a](#b)\n" + strings.Repeat(unit, (recipe.MaxFileBytes/2)/len(unit)))
		}
		if r := recipe.CheckFolder(folder, "r"); r.Structural != stage.Failing || len(r.Findings) > 400 {
			t.Errorf("%q is %s, with %d findings", unit, r.Structural, len(r.Findings))
		}
	}
}

func FuzzAnyFileIsJudgedAlikeWithCRLF(f *testing.F) {
	for _, id := range []string{"summarize-log", "draft-notice"} {
		for i, name := range recipe.SourceFiles() {
			f.Add(id == "draft-notice", uint8(i), string(validFolder(f, id)[name].Data))
		}
	}
	f.Fuzz(func(t *testing.T, fenced bool, index uint8, content string) {
		name := recipe.SourceFiles()[index%7]
		check := func(content string) *recipe.Recipe {
			folder := validFolder(t, map[bool]string{false: "summarize-log", true: "draft-notice"}[fenced])
			folder[name].Data = []byte(content)
			return recipe.CheckFolder(folder, "r")
		}
		r := check(content)
		if passing := r.Structural == stage.Passing; passing == r.Findings.Failed() || passing && (r.Metadata == nil || r.Contract == nil) {
			t.Fatalf("%s with the findings %v", r.Structural, r.Findings)
		}
		for _, found := range r.Findings {
			if found.Remedy == "" || found.File == "r/"+name && found.Line > strings.Count(content, "\n")+strings.Count(content, "\r")+2 {
				t.Fatalf("no remedy, or no such line: %v", found)
			}
		}
		if strings.ContainsAny(content, "\r\x00\ufeff\ufffd") {
			return
		}
		if saved := check("\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")); !slices.Equal(saved.Findings, r.Findings) {
			t.Fatalf("with a byte order mark and CRLF: %v\nwithout: %v", saved.Findings, r.Findings)
		}
	})
}
