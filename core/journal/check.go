package journal

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/credential"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// The codes of the checks on an export.
const (
	CodeExport         = "WORKBENCH_EXPORT" // passed, when all the others hold
	CodeShape          = "WORKBENCH_SHAPE"
	CodeUnknownVersion = "UNKNOWN_VERSION"
	CodeCredential     = "WORKBENCH_CREDENTIAL" // such a file must never be published
	CodeID             = "WORKBENCH_ID"
	CodeSequence       = "WORKBENCH_SEQUENCE"
	CodeReference      = "WORKBENCH_REFERENCE"
	CodeLabel          = "WORKBENCH_LABEL"
	CodeFigure         = "WORKBENCH_FIGURE"
	CodeUnsupported    = "CLOSURE_UNSUPPORTED" // advisory: satisfied, with no passing check of that content
	CodeOmitted        = "WORKBENCH_OMISSION"  // advisory: the publisher left items out
)

const (
	maxEntries  = 250_000 // in all of an export's lists together
	maxFailures = 50
	exportAgain = `make the file again with "reverify export", and do not edit it`
)

// IsExport reports whether data looks like an export, of any version and even
// if it is damaged.
func IsExport(data []byte) bool {
	for key, rest := range jsjson.TopKeys(data) {
		if key == "export_id" || key == "schema_version" && bytes.Contains(rest[:min(len(rest), 64)], []byte(exportFamily)) {
			return true
		}
	}
	return false
}

// Check reads an export and works out again all that follows from its facts:
// ids, sequences, stale labels, percentiles and calibration figures. The facts
// themselves are the publisher's word.
//
// The Export holds the recomputed values, whatever the file says. It is nil if
// the file is too far from an export to recompute.
func Check(file string, data []byte) (*Export, finding.List) {
	c := &checker{file: file}
	stated := c.decode(data)
	if stated == nil {
		return nil, c.findings
	}
	if c.checkShape(stated); c.findings.Failed() {
		return nil, c.findings
	}
	c.checkLinks(stated)
	export := stated.recomputed()
	c.compare(c.top, document(export), "", c.misstated)
	if !c.findings.Failed() {
		c.findings.Pass(CodeExport, file, "its ids, sequences, stale labels and figures follow from its records; the records are the publisher's word")
	}
	return &export, c.findings
}

type checker struct {
	file     string
	top      jsjson.Value
	findings finding.List
	failures int
}

func (c *checker) fail(code string, at jsjson.Value, problem string) {
	c.mismatch(code, at, problem, "", "")
}

// mismatch stops at maxFailures, since finding a value's place searches the file.
func (c *checker) mismatch(code string, at jsjson.Value, problem, expected, actual string) {
	if c.failures++; c.failures <= maxFailures {
		detail := strings.TrimPrefix(at.Path()+": "+problem, ": ")
		c.findings.Mismatch(code, c.file, at.Line(), detail, exportAgain, expected, actual)
	}
}

func (c *checker) decode(data []byte) *Export {
	if len(data) > MaxExportBytes {
		c.findings.Fail(CodeShape, c.file, 0, fmt.Sprintf("the export is over %d MiB", MaxExportBytes>>20), `leave items out with "reverify export --omit"`)
		return nil
	}
	var err error
	if c.top, err = jsjson.Parse(data); err != nil {
		c.refuseText(data, err)
		return nil
	}
	c.top.EachString(func(at jsjson.Value, text string) {
		if credential.Shaped(text) {
			c.fail(CodeCredential, at, "holds credential-shaped text")
		}
	})
	switch version := c.top.Get("schema_version").Text(); {
	case c.findings.Failed():
	case version != exportVersion && strings.HasPrefix(version, exportFamily):
		c.findings.Fail(CodeUnknownVersion, c.file, 0, fmt.Sprintf("%.60q is not a version that this program reads", version), "use a newer reverify")
	case version != exportVersion:
		c.fail(CodeShape, c.top, "schema_version must be "+exportVersion)
	case countEntries(c.top) > maxEntries:
		c.fail(CodeShape, c.top, fmt.Sprintf("its lists hold over %d entries", maxEntries))
	default:
		// A value of the wrong type is left at zero, and an unknown key is dropped.
		// Writing the export out again shows both, and where they are.
		var stated Export
		_ = c.top.Into(&stated)
		c.compare(c.top, document(stated), "", c.misshapen)
		if !c.findings.Failed() {
			return &stated
		}
	}
	return nil
}

func (c *checker) refuseText(data []byte, err error) {
	if text, _ := jsjson.Decode(data); credential.Shaped(jsjson.Unescape(text)) {
		c.findings.Fail(CodeCredential, c.file, 0, "it is not JSON, and holds credential-shaped text", exportAgain)
	} else if syntax, ok := errors.AsType[*jsjson.Error](err); ok {
		c.findings.Fail(CodeShape, c.file, syntax.Line, strings.TrimPrefix(syntax.Path+": "+syntax.Reason, ": "), exportAgain)
	} else {
		c.findings.Fail(CodeShape, c.file, 0, err.Error(), exportAgain)
	}
}

func countEntries(v jsjson.Value) (n int) {
	for _, item := range v.Items() {
		n += 1 + countEntries(item)
	}
	for _, member := range v.Members() {
		n += countEntries(member)
	}
	return n
}

// compare reports each smallest part of stated that differs from want, with the
// key that leads to it. A key that only want has is reported on its object.
func (c *checker) compare(stated, want jsjson.Value, key string, differ func(stated, want jsjson.Value, key string)) {
	switch kind := stated.Kind(); {
	case c.failures > maxFailures:
	case kind != want.Kind() || kind == jsjson.Array && stated.Len() != want.Len():
		differ(stated, want, key)
	case kind == jsjson.Object:
		for key, member := range stated.Members() {
			c.compare(member, want.Get(key), key, differ)
		}
		for key, member := range want.Members() {
			if stated.Get(key).Kind() == jsjson.Absent {
				differ(stated, member, key)
			}
		}
	case kind == jsjson.Array:
		wanted := make([]jsjson.Value, 0, want.Len())
		for _, item := range want.Items() {
			wanted = append(wanted, item)
		}
		for i, item := range stated.Items() {
			c.compare(item, wanted[i], key, differ)
		}
	case stated.Text() != want.Text() || stated.Float() != want.Float() || stated.Is(true) != want.Is(true):
		differ(stated, want, key)
	}
}

func (c *checker) misshapen(stated, want jsjson.Value, key string) {
	switch {
	case want.Kind() == jsjson.Absent:
		c.fail(CodeShape, stated, "an export does not allow this key, or not with this value")
	case stated.Kind() == jsjson.Object && stated.Get(key).Kind() == jsjson.Absent:
		c.fail(CodeShape, stated, "the key "+key+" is missing")
	default:
		c.fail(CodeShape, stated, "the value is of the wrong type")
	}
}

func (c *checker) misstated(stated, want jsjson.Value, key string) {
	code, problem := CodeFigure, "does not follow from the measurements"
	switch key {
	case "id", "export_id":
		code, problem = CodeID, "is not the id of the content that it names"
	case "stale", "stale_reason":
		code, problem = CodeLabel, "the stale label does not follow from the exported identities"
	case "state":
		code, problem = CodeLabel, "the state does not follow from the records"
	case "goal", "criteria", "reason", "by":
		c.fail(CodeShape, stated, "holds an absolute path, which no export does")
		return
	}
	c.mismatch(code, stated, problem, scalar(want), scalar(stated))
}

func scalar(v jsjson.Value) string {
	switch v.Kind() {
	case jsjson.String:
		return fmt.Sprintf("%.200s", jsjson.WellFormed(v.Text()))
	case jsjson.Number, jsjson.Bool, jsjson.Null:
		return string(jsjson.Marshal(v))
	}
	return ""
}
