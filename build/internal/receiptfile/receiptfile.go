// Package receiptfile reads receipts and writes documents by paths that cannot
// lead out of a repository.
package receiptfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

// Root is a repository. It remembers what it has read, so that no output can
// destroy an input, and is not safe for concurrent use.
type Root struct {
	given, resolved string
	inputs          []fs.FileInfo
}

// Open takes the repository's folder.
func Open(dir string) (*Root, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(given)
	if info, statErr := os.Stat(given); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("--repo %s: no such folder", dir)
	}
	return &Root{given: given, resolved: resolved}, nil
}

// Refused is a file that was read, and is no valid receipt.
type Refused struct{ Findings finding.List }

func (r Refused) Error() string {
	lines := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		lines[i] = f.Place() + ": " + f.Detail
	}
	return strings.Join(lines, "\n")
}

// Load reads a receipt by a path as a person typed it, which may start with
// "./" or be absolute. Its errors name the path as typed.
func (r *Root) Load(typed string) (*receipt.Receipt, error) { return r.load(r.relative(typed), typed) }

// LoadStrict reads a receipt by a path as the format defines one.
func (r *Root) LoadStrict(path string) (*receipt.Receipt, error) { return r.load(path, path) }

func (r *Root) load(path, typed string) (*receipt.Receipt, error) {
	data, err := r.read(path, receipt.MaxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", typed, err)
	}
	loaded, findings := receipt.Parse(path, data, receipt.Options{PackageName: r.packageName})
	if loaded == nil {
		for i := range findings {
			findings[i].File = typed
		}
		return nil, Refused{findings}
	}
	return loaded, nil
}

func (r *Root) packageName() (string, error) {
	data, err := r.read("package.json", receipt.MaxPackageBytes)
	if err != nil {
		return "", err
	}
	return receipt.PackageName(data)
}

func (r *Root) relative(typed string) string {
	path := filepath.ToSlash(typed)
	for _, root := range []string{r.given, r.resolved, "."} {
		if rest, ok := strings.CutPrefix(path, strings.TrimSuffix(filepath.ToSlash(root), "/")+"/"); ok {
			return rest
		}
	}
	return path
}

var errPath = errors.New(`the path must lie inside the repository and be relative to it, with forward slashes and no "." or ".." part`)

func isPath(path string) bool { return receipt.IsPath(path) && utf8.ValidString(path) }

// resolve follows every link in a path, and refuses one that ends up outside.
func (r *Root) resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.resolved, filepath.FromSlash(path)))
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("not found in the repository")
	} else if err != nil {
		return "", cause(err)
	}
	if inside, err := filepath.Rel(r.resolved, resolved); err != nil || !filepath.IsLocal(inside) {
		return "", errors.New("a symbolic link leads outside the repository")
	}
	return resolved, nil
}

// cause drops the absolute path from a system error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if strings.Contains(err.Error(), "too many links") {
		return errors.New("its symbolic links form a loop")
	}
	return err
}

func (r *Root) read(path string, limit int64) ([]byte, error) {
	if !isPath(path) {
		return nil, errPath
	}
	resolved, err := r.resolve(path)
	if err != nil {
		return nil, err
	}
	data, err := disk.Read(resolved, limit)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(cause(err).Error(), resolved+": "))
	}
	if info, err := os.Stat(resolved); err == nil {
		r.inputs = append(r.inputs, info)
	}
	return data, nil
}

// Write replaces a file whole. Its folder must exist inside the repository,
// and it may not be a file that was read, by any spelling or link.
func (r *Root) Write(typed string, data []byte) error {
	path := r.relative(typed)
	if !isPath(path) {
		return fmt.Errorf("--output %s: %w", typed, errPath)
	}
	folder, err := r.resolve(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("--output %s: its folder: %w", typed, err)
	}
	name := filepath.Join(folder, filepath.Base(path))
	if existing, err := os.Stat(name); err == nil {
		for _, input := range r.inputs {
			if os.SameFile(existing, input) {
				return fmt.Errorf("--output %s: that file is an input, and would be destroyed; choose another name", typed)
			}
		}
	}
	if err := disk.Replace(name, data, 0o644); err != nil {
		return fmt.Errorf("--output %s: %w", typed, err)
	}
	return nil
}
