// Package verifier supplies the WebAssembly build of the core.
//
// A release carries it. Any other build compiles it on first use, from the
// source in the binary, since "go install" runs no generator.
package verifier

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/reverify-dev/reverify/build/internal/disk"
)

// Module is the compiled verifier.
type Module struct {
	WASM, Gzip []byte
	Glue       []byte // wasm_exec.js, of the Go that compiled it
	SHA256     string // of WASM
}

// MaxDownloadBytes is the most that a reader should have to fetch: the gzipped module, and the two scripts that run it.
const MaxDownloadBytes = 1_900_000

// The names of a module's files, in the cache and in a release.
const (
	wasmFile = "verifier.wasm"
	gzipFile = "verifier.wasm.gz"
	glueFile = "wasm_exec.js"
	sumsFile = "SHA256SUMS"
)

// Load returns the prebuilt module if there is one, and otherwise the one
// compiled from the source in shipped. It calls compiling before a long wait.
func Load(ctx context.Context, shipped, prebuilt fs.FS, compiling func()) (*Module, error) {
	if prebuilt != nil {
		return read(prebuilt)
	}
	source, err := readSource(shipped)
	if err != nil {
		return nil, err
	}
	dir := cacheDir(source)
	if dir != "" {
		if module, err := read(os.DirFS(dir)); err == nil {
			return module, nil
		}
	}
	compiling()
	module, err := compile(ctx, source)
	if err == nil && dir != "" {
		_ = module.Save(dir) // without a cache, the next run compiles again
	}
	return module, err
}

func cacheDir(source []sourceFile) string {
	root := os.Getenv("REVERIFY_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		root = filepath.Join(user, "reverify")
	}
	key := sha256.New()
	fmt.Fprintln(key, runtime.Version(), buildFlags)
	for _, file := range source {
		fmt.Fprintf(key, "%s %d\n%s", file.name, len(file.data), file.data)
	}
	return filepath.Join(root, fmt.Sprintf("verifier-%.12x", key.Sum(nil)))
}

func read(dir fs.FS) (*Module, error) {
	var problems []error
	file := func(name string) []byte {
		data, err := fs.ReadFile(dir, name)
		problems = append(problems, err)
		return data
	}
	module := &Module{WASM: file(wasmFile), Gzip: file(gzipFile), Glue: file(glueFile)}
	module.SHA256 = sum(module.WASM)
	if !bytes.Equal(file(sumsFile), module.sums()) {
		problems = append(problems, errors.New("the stored verifier is damaged"))
	}
	return module, errors.Join(problems...)
}

// Save writes the module's files into a folder, in the form that Load reads.
func (m *Module) Save(dir string) error {
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		disk.Replace(filepath.Join(dir, wasmFile), m.WASM, 0o644),
		disk.Replace(filepath.Join(dir, gzipFile), m.Gzip, 0o644),
		disk.Replace(filepath.Join(dir, glueFile), m.Glue, 0o644),
		disk.Replace(filepath.Join(dir, sumsFile), m.sums(), 0o644),
	)
}

func (m *Module) sums() []byte {
	return fmt.Appendf(nil, "%s  %s\n%s  %s\n%s  %s\n", m.SHA256, wasmFile, sum(m.Gzip), gzipFile, sum(m.Glue), glueFile)
}

func sum(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}

func compress(data []byte) []byte {
	var out bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is valid, and a buffer takes any write
	_, _ = writer.Write(data)
	_ = writer.Close()
	return out.Bytes()
}
