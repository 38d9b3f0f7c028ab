package attest_test

import (
	"bytes"
	"crypto/ed25519"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/receipt"
)

//go:embed testdata/passed.json
var passedReceipt []byte

var manifest = []byte(`{"files":{}}`)

type pair struct {
	privatePEM, publicPEM []byte
	private               ed25519.PrivateKey
	public                ed25519.PublicKey
}

func newPair(t testing.TB, seed byte) (p pair) {
	t.Helper()
	var errs [3]error
	p.privatePEM, p.publicPEM, errs[0] = attest.GenerateKey(bytes.NewReader(bytes.Repeat([]byte{seed}, 32)))
	p.private, errs[1] = attest.ParsePrivateKey(p.privatePEM)
	p.public, errs[2] = attest.ParsePublicKey(p.publicPEM)
	if errs != [3]error{} {
		t.Fatal(errs)
	}
	return p
}

func summary(findings finding.List) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, string(f.Status)+" "+f.Code)
	}
	return strings.Join(parts, ", ")
}

func TestVerifyManifest(t *testing.T) {
	ours, theirs := newPair(t, 1), newPair(t, 2)
	signed, edited := attest.SignManifest(manifest, ours.private), []byte(`{"files":[]}`)
	// A statement about the edited manifest, under the signature of the original.
	spliced := bytes.Replace(signed, payloadOf(t, signed).encoded, payloadOf(t, attest.SignManifest(edited, ours.private)).encoded, 1)
	for name, c := range map[string]struct {
		manifest, envelope []byte
		key                ed25519.PublicKey
		want               string
	}{
		"signed":               {manifest, signed, ours.public, "passed SIGNATURE"},
		"no key":               {manifest, signed, nil, "not_checked SIGNATURE"},
		"neither":              {manifest, nil, nil, ""},
		"unsigned":             {manifest, nil, ours.public, "failed SIGNATURE_MISSING"},
		"another key":          {manifest, signed, theirs.public, "failed SIGNATURE_OTHER_KEY"},
		"edited manifest":      {edited, signed, ours.public, "failed SIGNATURE_ALTERED"},
		"edited, with no key":  {edited, signed, nil, "failed SIGNATURE_ALTERED"},
		"edited statement":     {edited, spliced, ours.public, "failed SIGNATURE_ALTERED"},
		"emptied envelope":     {manifest, []byte{}, ours.public, "failed SIGNATURE_ALTERED"},
		"a receipt's envelope": {passedReceipt, attest.SignReceipt(parse(t, passedReceipt), ours.private), ours.public, "failed SIGNATURE_ALTERED"},
	} {
		if got := summary(attest.VerifyManifest(c.manifest, c.envelope, c.key)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

type payload struct{ encoded, decoded []byte }

func payloadOf(t testing.TB, envelope []byte) payload {
	t.Helper()
	var e struct{ Payload []byte }
	if err := json.Unmarshal(envelope, &e); err != nil {
		t.Fatal(err)
	}
	return payload{base64.StdEncoding.AppendEncode(nil, e.Payload), e.Payload}
}

func parse(t testing.TB, data []byte) *receipt.Receipt {
	t.Helper()
	r, findings := receipt.Parse("verification/receipts/run.json", data, receipt.Options{})
	if r == nil {
		t.Fatal(findings)
	}
	return r
}

func TestVerifyReceipt(t *testing.T) {
	ours, r := newPair(t, 1), parse(t, passedReceipt)
	signed := attest.SignReceipt(r, ours.private)
	p := payloadOf(t, signed)
	flattering := bytes.Replace(signed, p.encoded, base64.StdEncoding.AppendEncode(nil, bytes.Replace(p.decoded, []byte(`"opens"`), []byte(`"other"`), 1)), 1)
	for name, c := range map[string]struct {
		envelope []byte
		receipt  *receipt.Receipt
		key      ed25519.PublicKey
		want     string
	}{
		"signed":           {signed, r, ours.public, "passed SIGNATURE, passed ATTESTED_RESULT"},
		"renamed":          {signed, r.At("dropped.json"), ours.public, "passed SIGNATURE, passed ATTESTED_RESULT"},
		"no receipt":       {signed, nil, ours.public, "passed SIGNATURE, not_checked ATTESTED_RESULT"},
		"edited receipt":   {signed, parse(t, append(slices.Clone(passedReceipt), ' ')), ours.public, "failed SIGNATURE_ALTERED"},
		"edited statement": {flattering, r, nil, "not_checked SIGNATURE, failed ATTESTED_RESULT"},
	} {
		e, findings := attest.Parse("run.dsse.json", c.envelope)
		if e == nil || !attest.IsEnvelope(c.envelope) || e.IsOfSite() {
			t.Fatal(name, findings)
		}
		if got := summary(e.VerifyReceipt(c.receipt, c.key)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestResultFollowsTheReceipt(t *testing.T) {
	for want, spoil := range map[string]func(*receipt.Receipt){
		`"failedTests":[],"passedTests":["opens","posts"],"result":"PASSED","warnedTests":[]`: func(r *receipt.Receipt) { r.Budgets = receipt.Budgets{PolicyID: "none"} },
		`"failedTests":[],"passedTests":["opens","posts"],"result":"FAILED","warnedTests":[]`: func(r *receipt.Receipt) { r.Metrics.WallMS = 1e9 },
		`"failedTests":["opens"],"passedTests":["posts"],"result":"FAILED","warnedTests":[]`: func(r *receipt.Receipt) {
			r.Attempts[0].Status, r.Outcome = receipt.TestBroken, receipt.Outcome{Total: 1, Passed: 1, OperationalFailures: 1}
		},
		`"failedTests":[],"passedTests":["posts"],"result":"WARNED","warnedTests":["opens"]`: func(r *receipt.Receipt) {
			r.Attempts = slices.Insert(r.Attempts, 0, receipt.Attempt{ID: "first", TestID: "opens", Phase: receipt.Primary, Status: receipt.TestTimedOut})
		},
	} {
		r := parse(t, passedReceipt)
		spoil(r)
		if got := payloadOf(t, attest.SignReceipt(parse(t, r.Encode()), newPair(t, 1).private)).decoded; !bytes.Contains(got, []byte(want)) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestOnlyACleanRunNamesItsCommit(t *testing.T) {
	for _, dirty := range []bool{false, true} {
		r := parse(t, passedReceipt)
		r.Subject.Repository.Revision, r.Subject.Repository.Dirty = strings.Repeat("a", 40), dirty
		if got := payloadOf(t, attest.SignReceipt(parse(t, r.Encode()), newPair(t, 1).private)).decoded; bytes.Contains(got, []byte("gitCommit")) == dirty {
			t.Errorf("dirty is %v, and got %s", dirty, got)
		}
	}
}

func TestKeysAsPeopleSaveThem(t *testing.T) {
	p := newPair(t, 1)
	text := string(p.publicPEM)
	for _, saved := range []string{
		"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", `\n`), strings.ReplaceAll(text, "\n", " "),
		"\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00",
	} {
		if key, err := attest.ParsePublicKey([]byte(saved)); err != nil || !key.Equal(p.public) || !attest.IsKey([]byte(saved)) {
			t.Errorf("%q: %v", saved, err)
		}
	}
	for saved, want := range map[string]string{
		string(p.privatePEM):                     "this is a private key",
		text + text:                              "more than one",
		text[:60]:                                "not a whole PEM key",
		"ssh-ed25519 AAAA":                       "OpenSSH",
		strings.Replace(text, "MCow", "MCoz", 1): "not an Ed25519 public key",
		strings.Replace(text, "MCow", "MCo!", 1): "damaged",
	} {
		if _, err := attest.ParsePublicKey([]byte(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := attest.ParsePrivateKey(p.publicPEM); err == nil || !strings.Contains(err.Error(), "cannot sign") {
		t.Errorf("got %v", err)
	}
}

// Nothing passes but the statement that was signed, and nothing is refused in silence.
func FuzzEnvelope(f *testing.F) {
	p := newPair(f, 1)
	signed := attest.SignManifest(manifest, p.private)
	f.Add(signed)
	f.Add(attest.SignReceipt(parse(f, passedReceipt), p.private))
	_, want := must(attest.Parse("", signed)).Subject()
	f.Fuzz(func(t *testing.T, data []byte) {
		findings := attest.VerifyManifest(manifest, append([]byte{}, data...), p.public)
		if len(findings) != 1 {
			t.Fatalf("got %v", findings)
		}
		if !findings.Failed() {
			if _, got := must(attest.Parse("", data)).Subject(); got != want {
				t.Fatalf("passed a statement about %s", got)
			}
		}
	})
}

func must(e *attest.Envelope, _ finding.List) *attest.Envelope { return e }

// A key that is accepted is usable, and a private key is never taken for a public one.
func FuzzKey(f *testing.F) {
	p := newPair(f, 1)
	f.Add(p.publicPEM)
	f.Add(p.privatePEM)
	f.Fuzz(func(t *testing.T, data []byte) {
		public, publicErr := attest.ParsePublicKey(data)
		private, privateErr := attest.ParsePrivateKey(data)
		if publicErr == nil && (privateErr == nil || len(public) != ed25519.PublicKeySize) || privateErr == nil && len(private) != ed25519.PrivateKeySize {
			t.Fatalf("accepted %q", data)
		}
	})
}
