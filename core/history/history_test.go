package history

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// store is a repository in memory.
type store map[hash]*object

func (s store) put(kind, data string) hash {
	id := hashObject(kind, []byte(data))
	s[id] = &object{kind: kind, data: []byte(data)}
	return id
}

func (s store) source(text string) (string, []byte, error) {
	if id, _ := parseHash(text); s[id] != nil {
		return s[id].kind, s[id].data, nil
	}
	return "", nil, fs.ErrNotExist
}

func treeLine(mode, name string, id hash) string { return mode + " " + name + "\x00" + string(id[:]) }

func (s store) tree(files map[string]string) hash {
	lines, folders := "", map[string]map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if dir, rest, nested := strings.Cut(path, "/"); !nested {
			lines += treeLine("100644", path, s.put("blob", files[path]))
		} else if folders[dir] == nil {
			folders[dir] = map[string]string{rest: files[path]}
		} else {
			folders[dir][rest] = files[path]
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		lines += treeLine("40000", dir, s.tree(folders[dir]))
	}
	return s.put("tree", lines)
}

func (s store) commit(tree hash, rest string, parents ...hash) hash {
	text := "tree " + tree.String() + "\n"
	for _, parent := range parents {
		text += "parent " + parent.String() + "\n"
	}
	return s.put("commit", text+"author test <test@example.com> 0 +0000\ncommitter test <test@example.com> 0 +0000\n"+rest)
}

// Seven files that each hold "x" and a line feed have this digest.
const digestOfX = "8ad01a1b822411fe8517c5ed02dc35bed5a7c5ca8603d86ebfd6b7649423900c"

func project(catalog, content string) map[string]string {
	files := map[string]string{"src/main.go": "private source", "verification/a/run.yml": "private record"}
	for _, name := range recipe.SourceFiles() {
		files[catalog+"/a/"+name] = content
	}
	return files
}

// sample is a signed merge, whose second parent holds the cited recipe in the
// catalog's older place, and a commit that was never merged.
type sample struct {
	store
	root, mainline, cited, head, stray hash
}

func newSample() sample {
	s := sample{store: store{}}
	s.root = s.commit(s.tree(nil), "\nroot")
	s.stray = s.commit(s.tree(project("recipes", "x\n")), "\nnever merged", s.root)
	s.mainline = s.commit(s.tree(nil), "\nmain line", s.root)
	s.cited = s.commit(s.tree(project("recipes", "x\n")), "\nside branch", s.root)
	forged := "parent " + s.stray.String() + "\n"
	s.head = s.commit(s.tree(project("content/recipes", "later text\n")), "gpgsig a signature\n "+forged+"\n"+forged, s.mainline, s.cited)
	return s
}

func (s sample) build(t testing.TB, cited ...hash) []byte {
	t.Helper()
	var citations []Citation
	for _, commit := range cited {
		citations = append(citations, Citation{commit.String(), "a"})
	}
	data, err := Build(s.source, s.head.String(), citations)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t *testing.T, data []byte) *Proof {
	t.Helper()
	p, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestProvesARecipeBehindAMerge(t *testing.T) {
	s := newSample()
	data := s.build(t, s.cited)
	p := read(t, data)
	if held, err := p.Holds(s.cited.String(), "a"); err != nil || held.Standing != record.Found || held.Digests.Exact != digestOfX {
		t.Errorf("got %+v, %v", held, err)
	}
	if held, err := p.Holds(s.cited.String(), "b"); err != nil || len(held.Absent) != 7 {
		t.Errorf("a recipe that is not there: got %+v, %v", held, err)
	}
	files, err := p.Evidence()
	if want := (File{"verification/a/run.yml", Regular, BlobID([]byte("private record"))}); err != nil || len(files) != 8 || files[7] != want {
		t.Errorf("got %+v, %v", files, err)
	}
	for _, unneeded := range []string{"private", "main.go", "main line", "\nroot", "never merged", "later text"} {
		if bytes.Contains(data, []byte(unneeded)) {
			t.Errorf("the proof reveals %q", unneeded)
		}
	}
}

func TestTellsNoFromCannotSay(t *testing.T) {
	s := newSample()
	partial, whole := read(t, s.build(t, s.cited)), read(t, s.build(t, s.cited, s.stray))
	if held, err := partial.Holds(s.stray.String(), "a"); err != nil || held.Standing != record.Unchecked || held.Reason == "" {
		t.Errorf("with part of the history: got %+v, %v", held, err)
	}
	if held, err := whole.Holds(s.stray.String(), "a"); err != nil || held.Standing != record.OutsideHistory || whole.objects[s.stray] != nil {
		t.Errorf("with all of it: got %+v, %v", held, err)
	}
	delete(s.store, s.root) // as in a shallow clone
	if _, err := read(t, s.build(t, s.stray)).Contains(s.stray.String()); !errors.Is(err, ErrIncomplete) {
		t.Errorf("with a gap: got %v", err)
	}
}

func TestAnObjectThatTheSourceLacksIsNotAnAbsentFile(t *testing.T) {
	s := newSample()
	delete(s.store, s.tree(map[string]string{"run.yml": "private record"}))
	if _, err := Build(s.source, s.head.String(), nil); err == nil {
		t.Error("built a proof that leaves a folder out")
	}
}

func TestNoByteCanChange(t *testing.T) {
	s := newSample()
	data := s.build(t, s.cited)
	for i := range data {
		spoiled := bytes.Clone(data)
		spoiled[i] ^= 1
		if _, err := Read(spoiled); err == nil {
			t.Fatalf("changing byte %d went unnoticed", i)
		}
	}
}

func TestNoObjectCanBeLeftOut(t *testing.T) {
	s := newSample()
	whole := read(t, s.build(t, s.cited))
	for id, o := range whole.objects {
		less := &Proof{head: whole.head, objects: maps.Clone(whole.objects)}
		delete(less.objects, id)
		data, _ := less.encode()
		if p, err := Read(data); err == nil {
			held, _ := p.Holds(s.cited.String(), "a")
			if _, err := p.Evidence(); !errors.Is(err, ErrIncomplete) && held.Standing != record.Unchecked {
				t.Errorf("the %s %s was not needed, or not missed", o.kind, id)
			}
		}
	}
}

func TestRefusesMalformedObjects(t *testing.T) {
	framed := func(kind, data string) string { return objectHeader(kind, len(data)) + data }
	tree := "tree " + hash{}.String() + "\n"
	for object, want := range map[string]string{
		"blob 99999999999999999999\x00":                   "kind and a size",
		"blob -1\x00":                                     "kind and a size",
		"blob 01\x00x":                                    "kind and a size",
		"blob 5\x00x":                                     "only 1 follow",
		framed("blob", "") + framed("blob", ""):           "repeats",
		framed("tag", ""):                                 "not a commit, a tree or a blob",
		framed("commit", "tree 12\n"):                     "id of a tree",
		framed("commit", tree+"parent 12\nauthor x"):      "author",
		framed("tree", "100644 a\x00short"):               "cut short",
		framed("tree", treeLine("10644", "a", hash{})):    "mode",
		framed("tree", treeLine("40000", "..", hash{})):   "name",
		framed("tree", treeLine("100644", "a/b", hash{})): "name",
		framed("tree", treeLine("100644", "a", hash{})+treeLine("40000", "a", hash{})): "twice",
	} {
		if _, err := Read([]byte(formatLine + hash{}.String() + "\n" + object)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", object, err, want)
		}
	}
}

func TestRefusesATreeThatExpandsWithoutEnd(t *testing.T) {
	s := store{}
	level := s.tree(map[string]string{"a": ""})
	for range 60 {
		level = s.put("tree", treeLine("40000", "a", level)+treeLine("40000", "b", level))
	}
	head := s.commit(s.put("tree", treeLine("40000", "verification", level)), "")
	if _, err := Build(s.source, head.String(), nil); err == nil || !strings.Contains(err.Error(), fmt.Sprint(maxListed)) {
		t.Errorf("got %v", err)
	}
}

// A proof that is accepted holds only objects of the repository that its head is from.
func FuzzRead(f *testing.F) {
	s := newSample()
	f.Add(s.build(f, s.cited))
	f.Add(s.build(f, s.stray))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Read(data)
		if err != nil {
			return
		}
		_, _ = p.Evidence()
		_, _ = p.Holds(s.cited.String(), "a")
		for id := range p.objects {
			if s.store[p.head] != nil && s.store[id] == nil {
				t.Fatalf("accepted the foreign object %s", id)
			}
		}
	})
}

// No tree gives a name that could leave its folder, and no commit a parent that its opening lines do not.
func FuzzObject(f *testing.F) {
	for _, o := range newSample().store {
		f.Add(o.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if tree, err := parseObject("tree", data); err == nil {
			for _, e := range tree.entries {
				if found, _ := tree.lookup(e.name); found != e || !fs.ValidPath(strings.ToValidUTF8(e.name, "?")) || strings.Contains(e.name, "/") {
					t.Fatalf("accepted the entry %q", e.name)
				}
			}
		}
		if commit, err := parseObject("commit", data); err == nil {
			opening := "tree " + commit.tree.String() + "\n"
			for _, parent := range commit.parents {
				opening += "parent " + parent.String() + "\n"
			}
			if !bytes.HasPrefix(data, []byte(opening+"author ")) {
				t.Fatalf("read %q from %q", opening, data)
			}
		}
	})
}
