package verifier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These keep the checkout's path, its commit and the builder's settings out of
// the module, so that the same source and Go version give the same bytes.
var (
	buildFlags = []string{
		"-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=",
		// Inlining would add a seventh to the download, so only the two busiest packages keep it.
		"-gcflags=all=-l", "-gcflags=./core/internal/jsjson=", "-gcflags=crypto/internal/fips140/sha256=",
	}
	buildEnv = []string{
		"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off", "GOFIPS140=off",
		// An empty value would let "go env -w" settings through.
		"GOFLAGS=-mod=readonly", "GOEXPERIMENT=,", "GOWASM=,",
	}
)

type sourceFile struct {
	name string
	data []byte
}

// readSource takes what the module is compiled from out of a checkout, or out
// of the binary's copy of one.
func readSource(shipped fs.FS) ([]sourceFile, error) {
	var source []sourceFile
	for _, root := range []string{"go.mod", "go.sum", "core", "wasm"} {
		err := fs.WalkDir(shipped, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.Name() == "testdata":
				return fs.SkipDir
			case entry.IsDir(), name != root && !slices.Contains([]string{".go", ".txt"}, path.Ext(name)), strings.HasSuffix(name, "_test.go"):
				return nil
			}
			data, err := fs.ReadFile(shipped, name)
			source = append(source, sourceFile{name, data})
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("this binary lacks the verifier's source: %w", err)
		}
	}
	return source, nil
}

func compile(ctx context.Context, source []sourceFile) (*Module, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("this build of reverify compiles its verifier on first use, and finds no go on the PATH; add Go, or use a release archive, which needs none")
	}
	dir, err := os.MkdirTemp("", "reverify-verifier-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, file := range source {
		name := filepath.Join(dir, filepath.FromSlash(file.name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.data, 0o644)); err != nil {
			return nil, err
		}
	}
	goRoot, err := runGo(ctx, dir, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	if _, err := runGo(ctx, dir, append(append([]string{"build", "-o", wasmFile}, buildFlags...), "./wasm")...); err != nil {
		return nil, err
	}
	var module Module
	if module.WASM, err = os.ReadFile(filepath.Join(dir, wasmFile)); err != nil {
		return nil, err
	}
	if module.WASM, err = joinData(module.WASM); err != nil {
		return nil, err
	}
	module.Gzip, module.SHA256 = compress(module.WASM), sum(module.WASM)
	module.Glue, err = os.ReadFile(filepath.Join(goRoot, "lib", "wasm", glueFile))
	return &module, err
}

func runGo(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), buildEnv...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot compile the verifier: go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(bytes.TrimSpace(out)), nil
}
