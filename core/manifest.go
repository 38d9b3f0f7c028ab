package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/receipt"
)

// Where a site keeps what a verifier needs.
const (
	ManifestPath = attest.ManifestPath
	PackPath     = "evidence/pack.zip"
	proofPath    = "evidence/history.proof"
	evidenceDir  = "evidence/files/"
)

// MaxFileBytes is the size of the largest file that can be verified.
const MaxFileBytes = 256 << 20

const (
	manifestFamily   = "reverify.manifest/"
	manifestVersion  = manifestFamily + "v1"
	maxManifestBytes = 64 << 20
)

// EvidencePath is where a site publishes the raw evidence with a hash. The
// ending keeps a browser from ever running an artifact that is HTML or SVG.
func EvidencePath(sha256 string) string { return evidenceDir + sha256 + ".txt" }

// Manifest is a site's account of itself. Keys may be added to it.
type Manifest struct {
	SchemaVersion string  `json:"schema_version"`
	Generator     string  `json:"generator"`
	Commit        *string `json:"commit"` // nil for a project that has none
	HistoryProofs bool    `json:"history_proofs"`
	Signed        bool    `json:"signed"`
	// Uncommitted names the evidence in which the site and its commit differ.
	Uncommitted []string `json:"uncommitted"`

	// Files has the SHA-256 of every published file but the manifest, its signature and the pack.
	Files map[string]string `json:"files"`
	// Claims has the number of claims on each page that shows any.
	Claims map[string]int `json:"claims"`

	// Sources and Word are enough to run the check again, and Report is what came of it.
	Sources []Source        `json:"sources"`
	Word    Word            `json:"publishers_word"`
	Report  json.RawMessage `json:"report"`
}

// Source is an entry of the project's catalog or of its verification folder.
type Source struct {
	Path string `json:"path"`
	Kind string `json:"kind"` // file, link, special, or folder for an empty one
	Size int64  `json:"size"`
	// SHA256 is absent for a file that is not published.
	SHA256 string `json:"sha256,omitempty"`
}

const (
	kindFile    = "file"
	kindFolder  = "folder"
	kindLink    = "link"
	kindSpecial = "special"
)

var kindModes = map[string]fs.FileMode{kindFile: 0, kindFolder: fs.ModeDir, kindLink: fs.ModeSymlink, kindSpecial: fs.ModeIrregular}

// IsManifest reports whether data is meant as a site's manifest, of any version.
func IsManifest(data []byte) bool { return strings.HasPrefix(schemaVersion(data), manifestFamily) }

func schemaVersion(data []byte) string {
	for key, value := range jsjson.TopKeys(data) {
		if key == "schema_version" {
			version, _, _ := strings.Cut(strings.TrimLeft(string(value[:min(len(value), 200)]), " \t\r\n\""), `"`)
			return version
		}
	}
	return ""
}

// parseManifest returns either a manifest and no findings, or nil and the reason.
func parseManifest(file string, data []byte) (manifest *Manifest, findings finding.List) {
	if version := schemaVersion(data); version != manifestVersion && IsManifest(data) {
		findings.Skip(receipt.CodeUnknownVersion, file, "this verifier does not know the version "+text.Quote(version), "use a newer reverify")
		return nil, findings
	}
	manifest = new(Manifest)
	err := errors.New("it is over 64 MiB")
	if len(data) <= maxManifestBytes {
		// The parser is strict: with a key given twice, two readers could see two manifests.
		var top jsjson.Value
		if top, err = jsjson.Parse(data); err == nil {
			err = top.Into(manifest)
		}
	}
	if err == nil {
		err = manifest.validate()
	}
	if err != nil {
		findings.Fail(codeManifest, file, 0, "the manifest cannot be read: "+err.Error(), remedyFetchAgain)
		return nil, findings
	}
	return manifest, nil
}

func (m *Manifest) validate() error {
	switch {
	case m.SchemaVersion != manifestVersion:
		return errors.New("its schema_version is not " + manifestVersion)
	case m.Commit != nil && !text.IsHex(*m.Commit, 40):
		return errors.New("its commit is not a commit id")
	case m.Files == nil || m.Sources == nil || m.Report == nil:
		return errors.New("it lacks its files, its sources or its report")
	}
	for _, name := range sortedKeys(m.Files) {
		if !fs.ValidPath(name) || !text.IsHex(m.Files[name], 64) {
			return fmt.Errorf("its entry for %s is not a clean path and a SHA-256", text.Quote(name))
		}
	}
	for _, source := range m.Sources {
		if _, known := kindModes[source.Kind]; !known || source.SHA256 != "" && m.Files[EvidencePath(source.SHA256)] == "" {
			return fmt.Errorf("its source %s is of no known kind, or its file %s is not listed", text.Quote(source.Path), EvidencePath(source.SHA256))
		}
	}
	return nil
}
