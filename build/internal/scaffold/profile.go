package scaffold

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/disk"
)

// profile is a guess at how a project's tests are run.
type profile struct {
	Kind    string
	Command []string
	Report  string // a glob; "" if the report is the command's output
	Hint    string
	Extra   map[string]string // files that the command needs
}

const reportDir = "test-results"

func guessProfile(root string) *profile {
	has := func(patterns ...string) bool {
		for _, pattern := range patterns {
			if found, _ := fs.Glob(os.DirFS(root), pattern); len(found) > 0 {
				return true
			}
		}
		return false
	}
	switch {
	case has("go.mod", "go.work"):
		// A cached result is no evidence that a test ran now.
		return &profile{Kind: "Go", Command: strings.Fields("go test -json -count=1 ./...")}
	case has("Cargo.toml"):
		return &profile{
			Kind: "Cargo", Command: strings.Fields("cargo nextest run --config-file .config/reverify-nextest.toml"),
			Report: "target/nextest/default/junit.xml",
			Hint:   "Plain cargo test writes no report, so this needs nextest: cargo install cargo-nextest --locked",
			Extra:  map[string]string{".config/reverify-nextest.toml": "[profile.default]\nfail-fast = false\n\n[profile.default.junit]\npath = \"junit.xml\"\n"},
		}
	case has("pom.xml"):
		maven := "mvn"
		if has("mvnw") {
			maven = "./mvnw"
		}
		return &profile{Kind: "Maven", Command: []string{maven, "--batch-mode", "test"}, Report: "**/target/surefire-reports/TEST-*.xml"}
	case has("pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "test_*.py", "test*/test_*.py"):
		report := reportDir + "/junit.xml"
		return &profile{Kind: "pytest", Command: []string{"pytest", "--junitxml=" + report}, Report: report}
	case has("package.json"):
		data, _ := disk.Read(filepath.Join(root, "package.json"), 2<<20) // an unreadable one names no runner
		return nodeProfile(data)
	}
	return nil
}

func nodeProfile(packageJSON []byte) *profile {
	var declared struct {
		Scripts                       map[string]string
		Dependencies, DevDependencies map[string]any
	}
	_ = json.Unmarshal(bytes.TrimPrefix(packageJSON, []byte("\uFEFF")), &declared) // then Node's own runner is the guess
	runners := []struct{ word, dependency, kind, command, report string }{
		{"vitest", "vitest", "Vitest", "npx vitest run --reporter=default --reporter=json --outputFile.json=", reportDir + "/vitest.json"},
		{"jest", "jest", "Jest", "npx jest --json --outputFile=", "jest-results.json"}, // Jest makes no folder for it
		{"playwright", "@playwright/test", "Playwright", "npx playwright test --reporter=json", ""},
		{"mocha", "mocha", "Mocha", "npx mocha --reporter=tap", ""},
	}
	script := declared.Scripts["test"]
	hint := ""
	if len(strings.Fields(script)) > 2 && !strings.Contains(script, "no test specified") {
		hint = "The test script in package.json has more to it; add any steps and paths that the tests need."
	}
	// The test script knows better than the list of dependencies.
	for _, byScript := range []bool{true, false} {
		for _, runner := range runners {
			depended := declared.Dependencies[runner.dependency] != nil || declared.DevDependencies[runner.dependency] != nil
			if byScript && strings.Contains(script, runner.word) || !byScript && depended && !strings.Contains(script, "--test") {
				return &profile{Kind: runner.kind, Command: strings.Fields(runner.command + runner.report), Report: runner.report, Hint: hint}
			}
		}
	}
	return &profile{Kind: "Node", Command: strings.Fields("node --test --test-reporter=tap"), Hint: hint}
}
