package receipt

import (
	"slices"
	"strconv"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// The codes of the checks on a bundle or a comparison.
const (
	CodeDerivedInvalid = "DERIVED_INVALID" // it cannot be read
	CodeDerivedID      = "DERIVED_ID"      // its id is the checksum of its content
	CodeDerivedVerdict = "DERIVED_VERDICT" // every field follows from its receipts
)

// MaxDerivedBytes is the largest bundle or comparison that can be checked.
const MaxDerivedBytes = 256 << 20

// Derived is a bundle or a comparison that someone else made. It holds claims,
// none of which has been checked.
type Derived struct {
	Kind Kind   // BundleFile or ComparisonFile
	ID   string // as the file states it
	// Sources are the receipts that it cites: one, or the baseline and the current.
	Sources []Source
	// RepositoryID is what a bundle names as its repository. It can stand in,
	// as the publisher's word, for the package name behind a Vault profile.
	RepositoryID string

	path, idKey string
	top         jsjson.Value
}

// ParseDerived reads a bundle or a comparison far enough to check it. It
// returns either that and no findings, or nil and the reasons.
func ParseDerived(path string, data []byte) (*Derived, finding.List) {
	d := &decoder{file: path, code: CodeDerivedInvalid}
	top, ok := d.document(data, MaxDerivedBytes)
	if !ok {
		return nil, d.findings
	}
	doc := &Derived{Kind: kindOfSchema(top.Get("schema_version").Text()), path: path, top: top}
	var citing []jsjson.Value
	switch doc.Kind {
	case BundleFile:
		d.closed(top, "schema_version", "bundle_id", "source_receipt", "subject", "selection", "observed",
			"budget_results", "taxonomy", "verdict", "blast_radius", "evidence", "limitations")
		doc.idKey, doc.RepositoryID, citing = "bundle_id", top.Get("subject", "repository", "id").Text(), []jsjson.Value{top}
	case ComparisonFile:
		d.closed(top, "schema_version", "comparison_id", "baseline", "current", "compatibility", "metrics",
			"failures", "inventory", "verdict", "limitations")
		doc.idKey, citing = "comparison_id", []jsjson.Value{top.Get("baseline"), top.Get("current")}
		for _, side := range citing {
			d.closed(side, "bundle_id", "source_receipt", "revision", "verdict")
		}
	case UnknownVersion:
		d.notAReceipt(top)
	default:
		d.fault(top, "schema_version", "is not that of a bundle or a comparison")
	}
	for _, v := range citing {
		source := v.Get("source_receipt")
		d.closed(source, "path", "sha256")
		doc.Sources = append(doc.Sources, Source{d.path(source.Get("path")), d.digest(source.Get("sha256"))})
	}
	if doc.idKey != "" {
		doc.ID = d.digest(top.Get(doc.idKey))
	}
	if len(d.findings) > 0 {
		return nil, d.findings
	}
	return doc, nil
}

// Check verifies the document's id, and that every field follows from the
// receipts that it cites. They are found among those given by their hashes,
// whatever their paths. While one is lacking the verdict is not checked: anyone
// who edits a document can also renew its id.
func (d *Derived) Check(receipts []*Receipt) (findings finding.List) {
	content := map[string]jsjson.Value{}
	for key, member := range d.top.Members() {
		if key != d.idKey {
			content[key] = member
		}
	}
	if id := tree.Sum(jsjson.Marshal(content)); id == d.ID {
		findings.Pass(CodeDerivedID, d.path, d.idKey+" "+id+" is the checksum of the "+d.Kind.String()+"'s content")
	} else {
		findings.Mismatch(CodeDerivedID, d.path, d.top.Get(d.idKey).Line(), "the "+d.Kind.String()+" was changed after its "+d.idKey+" was computed",
			d.remedy(), d.ID, id)
	}

	var bundles []*Bundle
	for i, source := range d.Sources {
		at := slices.IndexFunc(receipts, func(r *Receipt) bool { return r.Source.SHA256 == source.SHA256 })
		if at < 0 {
			findings.Skip(CodeDerivedVerdict, d.path, "the verdict cannot be recomputed without the receipt "+shorten(source.Path, 200)+"; an id is only a checksum",
				"add the receipt whose SHA-256 is "+source.SHA256)
			continue
		}
		bundles = append(bundles, d.ingestAsCited(i, receipts[at].At(source.Path)))
	}
	if len(bundles) < len(d.Sources) {
		return findings
	}
	want, id, verdict := bundles[0].JSON(), bundles[0].ID, bundles[0].Verdict.Overall
	if d.Kind == ComparisonFile {
		c := Compare(bundles[0], bundles[1])
		want, id, verdict = c.JSON(), c.ID, c.Verdict.Status
	}
	// Equal content has no differences to find, and most documents are honest.
	if findings.Failed() || id != d.ID {
		if differences := d.differencesFrom(want); len(differences) > 0 {
			return append(findings, differences...)
		}
	}
	findings.Pass(CodeDerivedVerdict, d.path, "every field follows from the receipts; the verdict is "+string(verdict))
	return findings
}

func (d *Derived) remedy() string {
	if d.Kind == BundleFile {
		return `make it again with "reverify ingest"`
	}
	return `make it again with "reverify compare"`
}

// ingestAsCited allows for CodeVetter's later revision, which writes an empty
// producer_observations where a receipt has none, and so gives another id.
func (d *Derived) ingestAsCited(position int, r *Receipt) *Bundle {
	plain := Ingest(r)
	cited := d.top.Get([]string{"baseline", "current"}[position], "bundle_id").Text()
	observations := d.top.Get("observed", "producer_observations")
	hasEmptyList := observations.Kind() == jsjson.Array && observations.Len() == 0
	if r.Observations != nil || !hasEmptyList && (d.Kind == BundleFile || cited == plain.ID) {
		return plain
	}
	later := *r
	later.Observations = []Observation{}
	if b := Ingest(&later); hasEmptyList || cited == b.ID {
		return b
	}
	return plain
}

func (d *Derived) differencesFrom(canonical []byte) (findings finding.List) {
	const most = 20
	want, err := jsjson.Parse(canonical)
	if err != nil {
		findings.Fail(CodeDerivedVerdict, d.path, 0, "the receipts give a larger document than this one", d.remedy())
		return findings
	}
	var walk func(path string, want, got, parent jsjson.Value)
	walk = func(path string, want, got, parent jsjson.Value) {
		switch sameKind := want.Kind() == got.Kind(); {
		case len(findings) >= most || path == d.idKey:
		case sameKind && want.Kind() == jsjson.Object:
			// The verdict comes first, so that no number of other differences hides it.
			walk(jsjson.Join(path, "verdict"), want.Get("verdict"), got.Get("verdict"), got)
			for key, member := range want.Members() {
				if key != "verdict" {
					walk(jsjson.Join(path, key), member, got.Get(key), got)
				}
			}
			for key, member := range got.Members() {
				if key != "verdict" && want.Get(key).Kind() == jsjson.Absent {
					walk(jsjson.Join(path, key), jsjson.Value{}, member, got)
				}
			}
		case sameKind && want.Kind() == jsjson.Array && want.Len() == got.Len():
			items := make([]jsjson.Value, got.Len())
			for i, item := range got.Items() {
				items[i] = item
			}
			for i, item := range want.Items() {
				walk(path+"["+strconv.Itoa(i)+"]", item, items[i], got)
			}
		case !sameKind || want.Kind() == jsjson.Array || want.Text() != got.Text() || want.Float() != got.Float() || want.Is(true) != got.Is(true):
			findings.Mismatch(CodeDerivedVerdict, d.path, max(got.Line(), parent.Line()), safePath(path)+" does not follow from the receipts",
				d.remedy(), describe(want), describe(got))
		}
	}
	walk("", want, d.top, d.top)
	return findings
}

func describe(v jsjson.Value) string {
	switch text := jsjson.Marshal(v); {
	case v.Kind() == jsjson.Absent:
		return "no such key"
	case HoldsCredential(text):
		return "text that looks like a credential"
	case v.Kind() == jsjson.Array && len(text) > 300:
		return "a list of " + counted(v.Len(), "entry", "entries")
	default:
		return shorten(string(text), 2*MaxTextLength)
	}
}
