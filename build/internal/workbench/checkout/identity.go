package checkout

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/history"
)

// file is an entry of a git tree. Its id is empty until it has been hashed.
type file struct {
	mode history.Mode
	id   string
}

// ChangeIdentity is the id of the tree that "git add --all" would make, without
// verification/ and the site's output. It writes nothing: no index, no object.
func (c *Checkout) ChangeIdentity() (string, error) {
	files, suspects, err := c.indexed()
	if err != nil {
		return "", err
	}
	changed, err := git(c.Top, "", "ls-files", "-z", "--modified", "--others", "--exclude-standard")
	if err != nil {
		return "", err
	}
	onDisk := c.newLook()
	for _, name := range append(suspects, records(changed)...) {
		if name = strings.TrimSuffix(name, "/"); c.leavesOut(name) {
			continue
		}
		if files[name], err = onDisk.file(name, files[name]); err != nil {
			return "", err
		}
	}
	maps.DeleteFunc(files, func(name string, f file) bool { return f.mode == 0 || c.leavesOut(name) })
	if err := c.hashFiles(files); err != nil {
		return "", err
	}
	return treeID(files), nil
}

// IdentityAt is the change identity that a clean checkout of a commit has.
func (c *Checkout) IdentityAt(commit string) (string, error) {
	out, err := git(c.Top, "", "ls-tree", "-r", "-z", commit)
	files := map[string]file{}
	for _, record := range records(out) {
		var f file
		var kind string
		about, name, _ := strings.Cut(record, "\t")
		if _, err := fmt.Sscanf(about, "%o %s %s", &f.mode, &kind, &f.id); err != nil {
			return "", fmt.Errorf("git ls-tree printed %q: %w", record, err)
		}
		if !c.leavesOut(name) {
			files[name] = f
		}
	}
	return treeID(files), err
}

func (c *Checkout) leavesOut(name string) bool {
	return within(name, c.prefix+"verification") || slices.ContainsFunc(c.outputs, func(output string) bool {
		// A build works in hidden siblings of its output, such as .public.lock.
		dir, base := path.Split(output)
		return within(name, output) || strings.HasPrefix(name, dir+"."+base+".")
	}) || disk.IsStaged(path.Base(name))
}

func within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (rest == "" || rest[0] == '/')
}

// indexed returns the index, and the entries whose changes git would not report.
func (c *Checkout) indexed() (files map[string]file, suspects []string, err error) {
	out, err := git(c.Top, "", "ls-files", "-z", "--stage", "-v")
	files = map[string]file{}
	for _, record := range records(out) {
		var f file
		var tag string
		about, name, _ := strings.Cut(record, "\t")
		if _, err := fmt.Sscanf(about, "%s %o %s", &tag, &f.mode, &f.id); err != nil {
			return nil, nil, fmt.Errorf("git ls-files printed %q: %w", record, err)
		}
		files[name] = f
		if strings.EqualFold(tag, "S") {
			if _, err := os.Lstat(filepath.Join(c.Top, name)); err != nil {
				continue // outside a sparse checkout, which does not delete it
			}
		}
		if tag != "H" || f.mode == history.Submodule {
			suspects = append(suspects, name)
		}
	}
	return files, suspects, err
}

// look reads the disk as git would.
type look struct {
	top                    string
	trustModes, trustLinks bool
}

func (c *Checkout) newLook() look {
	// Both settings are on unless they are listed as off.
	out, _ := git(c.Top, "", "config", "--type=bool", "--get-regexp", `^core\.(filemode|symlinks)$`)
	settings := map[string]string{}
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		settings[key] = value
	}
	return look{c.Top, settings["core.filemode"] != "false", settings["core.symlinks"] != "false"}
}

// file says what a path would be added as, given its entry in the index. The zero file is none.
func (l look) file(name string, indexed file) (file, error) {
	full := filepath.Join(l.top, name)
	info, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return file{}, nil
	case err != nil:
		return file{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		return file{history.Symlink, history.BlobID([]byte(filepath.ToSlash(target)))}, err
	case info.IsDir():
		return nestedRepository(full, indexed), nil
	case !info.Mode().IsRegular():
		return file{}, nil
	case !l.trustLinks && indexed.mode == history.Symlink, !l.trustModes && indexed.mode.IsFile():
		return file{mode: indexed.mode}, nil
	case l.trustModes && info.Mode()&0o100 != 0:
		return file{mode: history.Executable}, nil
	}
	return file{mode: history.Regular}, nil
}

func nestedRepository(dir string, indexed file) file {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		if commit := head(dir); commit != "" {
			return file{history.Submodule, commit}
		}
	}
	if indexed.mode == history.Submodule {
		return indexed // not checked out
	}
	return file{}
}

// hashFiles leaves the hashing to git, which knows the filters and line endings.
func (c *Checkout) hashFiles(files map[string]file) error {
	var names []string
	var input strings.Builder
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	for name, f := range files {
		if f.id == "" {
			names = append(names, name)
			input.WriteString(`"` + quote.Replace(name) + "\"\n")
		}
	}
	if len(names) == 0 {
		return nil
	}
	out, err := git(c.Top, input.String(), "hash-object", "--stdin-paths")
	if err != nil {
		return err
	}
	ids := strings.Fields(out)
	if len(ids) != len(names) {
		return fmt.Errorf("git hash-object gave %d ids for %d files", len(ids), len(names))
	}
	for i, name := range names {
		files[name] = file{files[name].mode, ids[i]}
	}
	return nil
}

// treeID relies on whole paths in byte order being in git's order at every depth.
func treeID(files map[string]file) string {
	return hex.EncodeToString(subtreeID(files, slices.Sorted(maps.Keys(files)), ""))
}

func subtreeID(files map[string]file, names []string, dir string) []byte {
	var tree []byte
	for len(names) > 0 {
		base, _, isFolder := strings.Cut(names[0][len(dir):], "/")
		count := 1
		if f, isFile := files[dir+base]; !isFolder {
			id, _ := hex.DecodeString(f.id)
			tree = fmt.Appendf(tree, "%o %s\x00%s", f.mode, base, id)
		} else {
			for count < len(names) && within(names[count], dir+base) {
				count++
			}
			// A link that has taken a folder's place hides what the index has below it.
			if !isFile {
				tree = fmt.Appendf(tree, "40000 %s\x00%s", base, subtreeID(files, names[:count], dir+base+"/"))
			}
		}
		names = names[count:]
	}
	sum := sha1.Sum(fmt.Appendf(nil, "tree %d\x00%s", len(tree), tree))
	return sum[:]
}
