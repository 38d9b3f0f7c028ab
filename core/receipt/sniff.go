package receipt

import (
	"bytes"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// Kind is what a file appears to be.
type Kind int

// The kinds of file.
const (
	OtherFile      Kind = iota // none of this package's
	ReceiptFile                // for [Parse]
	VaultFile                  // for [Parse], with a package name
	BundleFile                 // for [ParseDerived]
	ComparisonFile             // for [ParseDerived]
	UnknownVersion             // another version of one of these; [Parse] says which
)

func (k Kind) String() string {
	return [...]string{"other file", "receipt", "Vault profile", "bundle", "comparison", "file of an unknown version"}[k]
}

// Sniff tells what a file is from its top-level keys, without parsing it. A
// file that is cut off or damaged is still known, so that it can be refused
// for what it is and not passed over.
func Sniff(data []byte) Kind {
	if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
		text, _ := jsjson.Decode(data)
		data = []byte(text)
	}
	data = bytes.TrimLeft(data, "\ufeff \t\r\n")
	if len(data) == 0 || data[0] != '{' {
		return OtherFile
	}
	seen := map[string]bool{}
	for key, rest := range jsjson.TopKeys(data) {
		if key == "schema_version" {
			_, value, _ := bytes.Cut(rest[:min(len(rest), 256)], []byte(`"`))
			value, _, _ = bytes.Cut(value, []byte(`"`))
			if kind := kindOfSchema(jsjson.Unescape(string(value))); kind != OtherFile {
				return kind
			}
		}
		if len(seen) < 256 {
			seen[key] = true
		}
	}
	switch {
	case seen["schemaVersion"] && seen["runId"] && seen["baseCommit"]:
		return VaultFile
	case seen["captured_at"] && (seen["subject"] || seen["attempts"]):
		return ReceiptFile
	case seen["blast_radius"] && (seen["bundle_id"] || len(seen) == 1):
		return BundleFile
	case seen["baseline"] && seen["comparison_id"]:
		return ComparisonFile
	}
	return OtherFile
}

func kindOfSchema(version string) Kind {
	for schema, kind := range map[string]Kind{Schema: ReceiptFile, LargeSchema: ReceiptFile, BundleSchema: BundleFile, ComparisonSchema: ComparisonFile} {
		if version == schema {
			return kind
		}
		if strings.HasPrefix(version, strings.TrimSuffix(schema, "v1")) && len(version) < 64 && !credential.Shaped(version) {
			return UnknownVersion
		}
	}
	return OtherFile
}
