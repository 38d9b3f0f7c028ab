package catalogtest

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// step has the keys of every kind of step.
type step struct {
	Op                            string
	Path, To, Target, Glob        string
	Text, Hex, Old, New           string
	Times, Size, Count, Depth     int
	Every, CRLF, BOM              bool
	Label, Name                   string
	ObjectFormat                  string `json:"object_format"`
	ID, Stages, Recipe, Agent, At string
	Set                           map[string]any
	Raw                           map[string]string
	Unset                         []string
}

// Do carries out one step, such as {"op": "record", "id": "r1", "stages": "PFU"}.
func (r *Repo) Do(stepJSON string) {
	r.t.Helper()
	var s step
	decoder := json.NewDecoder(strings.NewReader(r.expand(stepJSON)))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	must(r.t, decoder.Decode(&s))
	if !r.onFiles(s) && !r.onGit(s) {
		r.t.Fatalf("unknown step %s", stepJSON)
	}
}

func (r *Repo) onFiles(s step) (known bool) {
	r.t.Helper()
	content, err := hex.AppendDecode([]byte(s.Text), []byte(s.Hex))
	must(r.t, err)
	switch s.Op {
	case "write":
		r.Write(s.Path, content)
	case "append":
		r.Write(s.Path, append(r.Read(s.Path), bytes.Repeat(content, cmp.Or(s.Times, 1))...))
	case "replace":
		r.replace(s)
	case "delete":
		must(r.t, os.RemoveAll(r.Path(s.Path)))
	case "move":
		must(r.t, os.MkdirAll(r.Path(path.Dir(s.To)), 0o755))
		must(r.t, os.Rename(r.Path(s.Path), r.Path(s.To)))
	case "copy":
		must(r.t, os.CopyFS(r.Path(s.To), os.DirFS(r.Path(s.Path))))
	case "symlink":
		must(r.t, os.MkdirAll(r.Path(path.Dir(s.Path)), 0o755))
		must(r.t, os.Symlink(s.Target, r.Path(s.Path)))
	case "pad":
		start, _ := os.ReadFile(r.Path(s.Path)) // the file may be new
		padded := append(start, strings.Repeat(strings.Repeat(" ", 1023)+"\n", s.Size/1024+1)...)
		r.Write(s.Path, append(padded[:s.Size-1], '\n'))
	case "fill":
		for n := range s.Count {
			r.Write(fmt.Sprintf("%s/%d.txt", s.Path, n), []byte("filler\n"))
		}
	case "encode":
		r.encode(s)
	case "record":
		r.record(s)
	default:
		return false
	}
	return true
}

func (r *Repo) replace(s step) {
	r.t.Helper()
	content, times := string(r.Read(s.Path)), 1
	if !strings.Contains(content, s.Old) {
		r.t.Fatalf("%s does not hold %q", s.Path, s.Old)
	}
	if s.Every {
		times = -1
	}
	r.Write(s.Path, []byte(strings.Replace(content, s.Old, s.New, times)))
}

func (r *Repo) encode(s step) {
	must(r.t, fs.WalkDir(os.DirFS(r.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !matchGlob(strings.Split(s.Glob, "/"), strings.Split(name, "/")) {
			return err
		}
		content := r.Read(name)
		if s.CRLF {
			content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
		}
		if s.BOM {
			content = append([]byte("\ufeff"), content...)
		}
		r.Write(name, content)
		return nil
	}))
}

// matchGlob is path.Match by segments, where ** stands for any number of them.
func matchGlob(pattern, name []string) bool {
	if len(pattern) == 0 || len(name) == 0 {
		return len(pattern) == len(name)
	}
	if pattern[0] == "**" {
		return matchGlob(pattern[1:], name) || matchGlob(pattern, name[1:])
	}
	matches, _ := path.Match(pattern[0], name[0])
	return matches && matchGlob(pattern[1:], name[1:])
}

func (r *Repo) onGit(s step) (known bool) {
	r.t.Helper()
	switch s.Op {
	case "init":
		must(r.t, os.RemoveAll(r.Path(".git")))
		r.Git("init", "-q", "--template=", "-b", "main", "--object-format="+cmp.Or(s.ObjectFormat, "sha1"))
		r.onGit(step{Op: "commit", Label: "base"})
	case "commit":
		r.Git("add", "-A", "-f")
		r.Git("commit", "-q", "--allow-empty", "-m", cmp.Or(s.Label, "change"))
		r.mark(s.Label)
	case "merge":
		r.Git("merge", "-q", "--no-ff", "-m", "merge "+s.Name, s.Name)
		r.mark(s.Label)
	case "branch":
		r.Git("checkout", "-q", "-b", s.Name)
	case "orphan":
		r.Git("checkout", "-q", "--orphan", s.Name)
	case "checkout":
		r.Git("checkout", "-q", s.Name)
	case "gc":
		r.Git("gc", "-q", "--prune=now")
	case "shallow":
		r.Git("clone", "-q", "--template=", "--depth="+strconv.Itoa(cmp.Or(s.Depth, 1)), "file://"+filepath.ToSlash(r.setAside()), ".")
	case "worktree":
		r.Git("-C", r.setAside(), "worktree", "add", "-q", "-b", "linked", r.Root)
	default:
		return false
	}
	return true
}

func (r *Repo) mark(label string) {
	r.clock += 3600
	if label != "" {
		r.commits[label], r.snapshots[label] = r.Git("rev-parse", "HEAD"), r.recipes()
	}
}

// setAside moves the repository away, and leaves an empty folder in its place.
func (r *Repo) setAside() string {
	origin := filepath.Join(r.t.TempDir(), "origin")
	must(r.t, os.Rename(r.Root, origin))
	must(r.t, os.Mkdir(r.Root, 0o755))
	return origin
}
