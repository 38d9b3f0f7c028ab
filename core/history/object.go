package history

import (
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/order"
)

// hash is an object's id.
type hash [sha1.Size]byte

func (h hash) String() string { return hex.EncodeToString(h[:]) }

func parseHash(text string) (h hash, ok bool) {
	if len(text) != 2*len(h) || strings.Trim(text, "0123456789abcdef") != "" {
		return h, false
	}
	_, err := hex.Decode(h[:], []byte(text))
	return h, err == nil
}

func objectHeader(kind string, size int) string { return kind + " " + strconv.Itoa(size) + "\x00" }

func hashObject(kind string, data []byte) hash {
	sum := sha1.New()
	sum.Write([]byte(objectHeader(kind, len(data))))
	sum.Write(data)
	return hash(sum.Sum(nil))
}

// BlobID is the id that git gives a file with this content.
func BlobID(content []byte) string { return hashObject("blob", content).String() }

// object is a commit, a tree or a blob.
type object struct {
	kind string
	data []byte

	tree    hash   // of a commit
	parents []hash // of a commit
	entries []entry
}

// entry is one line of a tree.
type entry struct {
	name string
	mode Mode
	id   hash
}

func parseObject(kind string, data []byte) (*object, error) {
	o := &object{kind: kind, data: data}
	switch kind {
	case "commit":
		return o, o.parseCommit()
	case "tree":
		return o, o.parseTree()
	case "blob":
		return o, nil
	}
	return nil, errors.New("it is not a commit, a tree or a blob")
}

// parseCommit reads the opening lines only, as git does. A signature or a
// message may hold any text, lines that look like parents included.
func (o *object) parseCommit() error {
	rest := o.data
	header := func(key string) (h hash, ok bool) {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		if value, has := bytes.CutPrefix(line, []byte(key)); has {
			if h, ok = parseHash(string(value)); ok {
				rest = after
			}
		}
		return h, ok
	}
	var ok bool
	if o.tree, ok = header("tree "); !ok {
		return errors.New("it does not start with the id of a tree")
	}
	for parent, ok := header("parent "); ok; parent, ok = header("parent ") {
		o.parents = append(o.parents, parent)
	}
	if !bytes.HasPrefix(rest, []byte("author ")) {
		return errors.New("its tree and parents are not followed by an author")
	}
	return nil
}

func (o *object) parseTree() error {
	for rest := o.data; len(rest) > 0; {
		label, after, _ := bytes.Cut(rest, []byte{0})
		if len(after) < sha1.Size {
			return errors.New("its last entry is cut short")
		}
		digits, name, _ := strings.Cut(string(label), " ")
		mode, ok := parseMode(digits)
		if !ok {
			return fmt.Errorf("an entry has the unknown mode %.12q", digits)
		}
		if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return fmt.Errorf("an entry has the impossible name %.80q", name)
		}
		o.entries = append(o.entries, entry{name, mode, hash(after)})
		rest = after[sha1.Size:]
	}
	order.Sort(o.entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	for i := 1; i < len(o.entries); i++ {
		// Two readers could each take a different one.
		if name := o.entries[i].name; name == o.entries[i-1].name {
			return fmt.Errorf("it lists %.80q twice", name)
		}
	}
	return nil
}

func (o *object) lookup(name string) (entry, bool) {
	i, found := slices.BinarySearchFunc(o.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
	if !found {
		return entry{}, false
	}
	return o.entries[i], true
}

// Mode is git's kind of file.
type Mode uint32

// The modes, with git's own values.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Submodule  Mode = 0o160000
	folder     Mode = 0o040000
)

// IsFile reports whether the mode is that of a plain file, executable or not.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// parseMode also takes what early versions of git wrote: 040000 and 100664.
func parseMode(digits string) (Mode, bool) {
	value, err := strconv.ParseUint(digits, 8, 16)
	switch mode := Mode(value); {
	case err != nil:
		return 0, false
	case mode&^0o777 != Regular&^0o777:
		return mode, mode == folder || mode == Symlink || mode == Submodule
	case mode&0o100 != 0:
		return Executable, true
	}
	return Regular, true
}
