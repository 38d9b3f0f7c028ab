package receipt

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// The codes with which a receipt is refused.
const (
	CodeInvalid        = "RECEIPT_INVALID"
	CodeCredential     = "RECEIPT_CREDENTIAL" // such a file must never be published
	CodeUnknownVersion = "UNKNOWN_VERSION"    // of a known format; it suggests no edit
	CodePackageName    = "VAULT_PACKAGE_NAME" // a Vault profile came without its package's name
)

// Options is what [Parse] may need beside a file. The zero value will do.
type Options struct {
	// PackageName gives the name in the repository's package.json, which
	// [PackageName] extracts. It is called only for a Vault profile.
	PackageName func() (string, error)
	// SHA256 is the digest of the data, if the caller has it already.
	SHA256 string
}

// Parse reads a receipt, or derives one from a Vault profile. The path is the
// file's place in its repository. It returns either a receipt and no findings,
// or nil and the rules that the file breaks. No finding repeats a credential.
func Parse(path string, data []byte, options Options) (*Receipt, finding.List) {
	d := &decoder{file: path, code: CodeInvalid}
	var hashing sync.WaitGroup
	defer hashing.Wait()
	if options.SHA256 == "" && len(data) <= MaxBytes {
		hashing.Go(func() { options.SHA256 = tree.Sum(data) })
	}
	top, ok := d.document(data, MaxBytes)
	if !ok {
		return nil, d.findings
	}
	var r *Receipt
	schema := top.Get("schema_version").Text()
	isReceipt := schema == Schema || schema == LargeSchema
	switch limit := limitsOf(schema).bytes; {
	case !isReceipt && !isVaultProfile(top):
		d.notAReceipt(top)
	case len(data) > limit:
		d.findings.Fail(CodeInvalid, path, 0, tooLarge(data, limit),
			fmt.Sprintf("a receipt of up to 128 MiB can be written under schema_version %q", LargeSchema))
	case isReceipt:
		r = d.receipt(top)
	default:
		r = d.vault(top, options.PackageName)
	}
	if len(d.findings) > 0 {
		return nil, d.findings
	}
	hashing.Wait()
	r.Source = Source{path, options.SHA256}
	return r, nil
}

func tooLarge(data []byte, limit int) string {
	return fmt.Sprintf("the file is too large: it has %d bytes, and the limit is %d", len(data), limit)
}

func (d *decoder) document(data []byte, limit int) (jsjson.Value, bool) {
	if len(data) > limit {
		d.findings.Fail(d.code, d.file, 0, tooLarge(data, limit), "split the run into several")
		return jsjson.Value{}, false
	}
	top, err := jsjson.Parse(data)
	if fault, ok := errors.AsType[*jsjson.Error](err); ok && fault.Path != "" {
		d.findings.Fail(d.code, d.file, fault.Line, safePath(fault.Path)+" is given twice, so readers could disagree on its value", "keep one of the two")
	} else if ok {
		d.findings.Fail(d.code, d.file, fault.Line, "the file cannot be read as JSON: "+fault.Reason, "restore the file, or produce it again")
	}
	return top, err == nil
}

func (d *decoder) notAReceipt(top jsjson.Value) {
	version := top.Get("schema_version")
	code, detail := CodeInvalid, fmt.Sprintf("this is no receipt: its schema_version is not %q", Schema)
	remedy := `to make a receipt from a test report, use "reverify import"`
	switch kind := kindOfSchema(version.Text()); kind {
	case UnknownVersion:
		code, detail = CodeUnknownVersion, fmt.Sprintf("schema_version %q is a version that this reverify does not know", version.Text())
		remedy = "use a reverify that is as new as the file"
	case BundleFile, ComparisonFile:
		detail, remedy = "this is no receipt: by its schema_version it is a "+kind.String(), `check it with "reverify verify"`
	}
	d.findings.Fail(code, d.file, version.Line(), detail, remedy)
}

// HoldsCredential reports whether a file has credential-shaped text anywhere,
// even if it is no valid JSON. [Parse] can look only at what it can read, so
// ask this before publishing a file that was refused.
func HoldsCredential(data []byte) bool {
	text, _ := jsjson.Decode(data)
	text = strings.ReplaceAll(text, "\x00", "") // UTF-16 with no byte order mark
	return credential.Shaped(text) || strings.Contains(text, `\`) && credential.Shaped(jsjson.Unescape(text))
}

// MaxPackageBytes is the largest package.json that [PackageName] reads.
const MaxPackageBytes = 2 << 20

// PackageName extracts the name from the content of a package.json.
func PackageName(packageJSON []byte) (string, error) {
	if len(packageJSON) > MaxPackageBytes {
		return "", errors.New(tooLarge(packageJSON, MaxPackageBytes))
	}
	top, err := jsjson.Parse(packageJSON)
	if err != nil {
		return "", fmt.Errorf("it cannot be read as JSON: %w", err)
	}
	if name := top.Get("name").Text(); !jsjson.IsBlank(name) {
		return name, nil
	}
	return "", errors.New(`it has no "name"`)
}

// IsPath reports whether a path is one that the format allows: relative, with
// forward slashes, and with no segment that is empty, "." or "..".
func IsPath(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" || segment == "." || segment == ".." {
			return false
		}
	}
	return strings.IndexByte(path, '\\') < 0
}
