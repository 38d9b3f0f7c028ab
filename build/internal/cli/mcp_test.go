package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPOverStdio(t *testing.T) {
	const ingest, compare = "ingest_verification_receipt", "compare_verification_receipts"
	cases := filepath.Join(checkout(), "core/receipt/testdata/cases")
	repo := t.TempDir()
	outside := filepath.Join(t.TempDir(), "r.json")
	valid, err := os.ReadFile(filepath.Join(cases, "strings-lone-surrogates/repo/r.json"))
	noErrors(t, err, os.CopyFS(repo, os.DirFS(filepath.Join(cases, "advisory-cross-commit-hides-failure/repo"))),
		os.WriteFile(filepath.Join(repo, "odd.json"), valid, 0o644), os.WriteFile(outside, valid, 0o644), os.Symlink(outside, filepath.Join(repo, "link.json")))

	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("reverify", "mcp", "--repo", repo)}, nil)
	noErrors(t, err)
	call := func(tool string, arguments map[string]any) (texts []string, result *mcp.CallToolResult) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		noErrors(t, err)
		for _, content := range result.Content {
			texts = append(texts, content.(*mcp.TextContent).Text)
		}
		return texts, result
	}

	listed, err := session.ListTools(t.Context(), nil)
	if noErrors(t, err); len(listed.Tools) != 2 || !listed.Tools[0].Annotations.ReadOnlyHint {
		t.Errorf("the tools are %+v", listed.Tools)
	}
	texts, result := call(ingest, map[string]any{"receipt": "odd.json"})
	if result.IsError || texts[0]+"\n" != reverify(t, "ingest", "--repo", repo, "--receipt", "odd.json").stdout ||
		result.StructuredContent.(map[string]any)["result"].(map[string]any)["bundle_id"] == nil {
		t.Errorf("ingest gave %q", texts)
	}
	texts, _ = call(compare, map[string]any{"baseline": "base.json", "current": "cur.json"})
	if texts[0]+"\n" != reverify(t, "compare", "--repo", repo, "--baseline", "base.json", "--current", "cur.json").stdout ||
		len(texts) != 2 || !strings.Contains(texts[1], "cross_commit_hides_failure") {
		t.Errorf("compare gave %q", texts)
	}

	climbing, _ := filepath.Rel(repo, outside)
	for _, arguments := range []map[string]any{
		{"receipt": "link.json"}, {"receipt": climbing}, {"receipt": filepath.Join(repo, "odd.json")}, {"receipt": "./odd.json"},
		{"receipt": " "}, {"receipt": 1}, {"receipt": "odd.json", "output": "x"}, nil,
	} {
		if texts, result := call(ingest, arguments); !result.IsError {
			t.Errorf("%v gave %.100q", arguments, texts)
		}
	}
	if _, result := call("other", nil); !result.IsError {
		t.Error("an unknown tool was accepted")
	}
	noErrors(t, session.Close())
}
