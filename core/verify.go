package core

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/order"
	"github.com/reverify-dev/reverify/core/internal/pack"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// File is a file to verify. Its bytes are asked for only when they are needed,
// and perhaps more than once.
type File struct {
	Name string // with forward slashes
	Size int64
	Read func() ([]byte, error)
	// SHA256 may be given by a host that hashes faster than Go does.
	SHA256 string
	// InFolder is set for a file that the reader did not name, but that came
	// along in a folder. Such a file can be part of a site, and is never a trusted key.
	InFolder bool
}

func (f *File) read() ([]byte, error) {
	if f.Size > MaxFileBytes {
		return nil, fmt.Errorf("it is too large: the limit is %d MiB", MaxFileBytes>>20)
	}
	return f.Read()
}

func (f *File) hash() (string, error) {
	if f.SHA256 != "" {
		return f.SHA256, nil
	}
	data, err := f.read()
	if err != nil {
		return "", err
	}
	return tree.Sum(data), nil
}

// VerifyOptions is what the reader brings from somewhere other than the evidence.
type VerifyOptions struct {
	// Commit is a full commit id that a site's evidence must be exactly that of.
	Commit string
	// Key must have signed the site, or the receipts.
	Key ed25519.PublicKey
}

func (o *VerifyOptions) parse() error {
	typed := strings.TrimSpace(o.Commit)
	if o.Commit = strings.ToLower(typed); o.Commit != "" && !text.IsHex(o.Commit, 40) {
		return fmt.Errorf("the commit id %s is not 40 hex digits; give it in full, as \"git rev-parse HEAD\" prints it", text.Quote(typed))
	}
	if o.Key != nil && len(o.Key) != ed25519.PublicKeySize {
		return errors.New("the key is no Ed25519 public key")
	}
	return nil
}

// Verify checks whatever it is given: built sites, evidence packs and loose
// files, each known by its content. An error is a fault in the options.
func Verify(files []File, options VerifyOptions) (*Report, error) {
	if err := options.parse(); err != nil {
		return nil, err
	}
	// The order in which files were dropped or typed must change nothing.
	files = order.Sorted(slices.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	sites, rest := findSites(files)
	loose := &looseCheck{report: newReport(), options: options}
	loose.take(rest)
	for _, archive := range loose.unzip() {
		packs, rest := findSites(archive)
		sites = append(sites, packs...)
		loose.take(rest)
	}
	if err := loose.adoptKey(); err != nil {
		return nil, err
	}
	report := loose.check(len(sites) > 0)
	for _, site := range sites {
		checked := checkSite(site, loose.options)
		if len(sites) > 1 {
			for i := range checked.Findings {
				checked.Findings[i].File = site.root + checked.Findings[i].File
			}
		}
		report.absorb(checked)
	}
	return report.conclude(len(sites) > 0), nil
}

func (r *Report) absorb(other *Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Recipes, r.Records = append(r.Recipes, other.Recipes...), append(r.Records, other.Records...)
	r.Matrix, r.Receipts = append(r.Matrix, other.Matrix...), append(r.Receipts, other.Receipts...)
}

// givenSite is a site or a pack whose files are all at hand, by their paths within it.
type givenSite struct {
	root  string
	files map[string]File
}

func (g givenSite) fetch(names []string) []File {
	files := make([]File, len(names))
	for i, name := range names {
		var given bool
		if files[i], given = g.files[name]; !given {
			files[i].Read = func() ([]byte, error) { return nil, fs.ErrNotExist }
		}
	}
	return files
}

// findSites sets apart the files of each site. A site that has lost its
// manifest is still one: its files must not pass as loose evidence.
func findSites(files []File) (sites []givenSite, rest []File) {
	signs := map[string]int{}
	for _, f := range files {
		const manifest, raw, archive, page = 0b1111, 1, 2, 4
		at := strings.LastIndex("/"+f.Name, "/evidence/")
		if !f.InFolder || at < 0 {
			continue
		}
		switch root, name := f.Name[:at], f.Name[at:]; {
		case name == ManifestPath:
			signs[root] |= manifest
		case name == PackPath:
			signs[root] |= archive
		case name == "evidence/index.html":
			signs[root] |= page
		case path.Dir(name)+"/" == evidenceDir && strings.HasSuffix(path.Dir(root+"x"), ".zip"):
			signs[root] |= raw | archive
		case path.Dir(name)+"/" == evidenceDir:
			signs[root] |= raw
		}
	}
	for _, root := range sortedKeys(signs) {
		several := signs[root]&(signs[root]-1) != 0
		if several && (len(sites) == 0 || !strings.HasPrefix(root, sites[len(sites)-1].root)) {
			sites = append(sites, givenSite{root, map[string]File{}})
		}
	}
	for _, f := range files {
		owner := slices.IndexFunc(sites, func(site givenSite) bool { return f.InFolder && strings.HasPrefix(f.Name, site.root) })
		if owner < 0 {
			rest = append(rest, f)
		} else {
			sites[owner].files[f.Name[len(sites[owner].root):]] = f
		}
	}
	return sites, rest
}

var errSeal = errors.New("its bytes do not have the checksum that it ends with")

// openZip lists a zip's files below the zip's own name.
func openZip(name string, data []byte) (files []File, err error) {
	entries, err := pack.Open(data)
	if sealed, intact := pack.Sealed(data); err == nil && sealed && !intact {
		err = errSeal
	}
	for _, entry := range entries {
		files = append(files, File{Name: name + entry.Name, Size: entry.Size, Read: entry.Read, InFolder: true})
	}
	return files, err
}
