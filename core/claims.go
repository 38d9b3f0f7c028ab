package core

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/claimscan"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/recipe"
	"github.com/reverify-dev/reverify/core/record"
)

// Claim is a status, a count or a sentence that a page may show: as the text of
// an element whose data-claim is Key. A status also has a Value, which the
// element holds in data-value and from which it takes its colour and shape.
type Claim struct{ Key, Text, Value string }

// The kinds of subject that claims are about. A key is kind:subject:field.
const (
	aboutRecipe    = "recipe"
	aboutRecord    = "record"
	aboutAgent     = "agent"
	aboutCatalog   = "catalog"
	aboutReceipt   = "receipt"
	aboutSeries    = "series"
	aboutWorkbench = "workbench"
	aboutSite      = "site"
)

// claimIndex is made on first use, since "check" needs none of it.
type claimIndex struct {
	once        sync.Once
	byKey       map[string]Claim
	required    map[string][]string // keys, by the file of the page that must show them
	recordNames map[*record.Entry]string
	badges      []Badge
	tests       map[string]func() testIndex // by the receipt's subject in a key
}

// testIndex is made for each receipt on demand: a claim for every test of every run would be millions.
type testIndex struct {
	results  []receipt.TestResult
	position map[string]int
}

func (r *Report) index() *claimIndex {
	x := &r.claims
	x.once.Do(func() {
		x.byKey, x.required, x.tests = map[string]Claim{}, map[string][]string{}, map[string]func() testIndex{}
		x.nameRecords(r.Records)
		x.addCatalog(r)
		x.addReceipts(r)
		x.addBadges(r)
		x.addWorkbench(r.Workbench, r.word.ChangeIdentity)
		x.about(aboutSite, "").say("checks", filesAtFault(r.Findings))
	})
	return x
}

// claimKey keeps a subject to characters that survive any page, and to none that part a key.
func claimKey(kind, subject, field string) string {
	var key strings.Builder
	key.WriteString(kind + ":")
	for _, c := range []byte(subject) {
		if text.IsAlphanumeric(c) || strings.IndexByte("-._/", c) >= 0 {
			key.WriteByte(c)
		} else {
			key.WriteString("%" + strconv.FormatUint(0x100+uint64(c), 16)[1:])
		}
	}
	return key.String() + ":" + field
}

// subjectOf cuts a key down to "kind:subject:", which is what claimKey gives for no field.
func subjectOf(key string) string { return key[:strings.LastIndexByte(key, ':')+1] }

// subject adds the claims about one thing.
type subject struct {
	index  *claimIndex
	prefix string
	pages  []string // the routes that must show each claim added
}

func (x *claimIndex) about(kind, name string, routes ...string) subject {
	return subject{x, claimKey(kind, name, ""), routes}
}

func (s subject) alsoOn(routes ...string) subject {
	s.pages = append(routes, s.pages...)
	return s
}

func (s subject) add(claim Claim) {
	claim.Key = s.prefix + claim.Key
	s.index.byKey[claim.Key] = claim
	for _, route := range s.pages {
		file := route[1:] + "index.html"
		s.index.required[file] = append(s.index.required[file], claim.Key)
	}
}

func (s subject) say(field, sentence string) {
	// This is what is left of the text once it has been through HTML.
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(sentence, "\uFFFD"))
	s.add(Claim{Key: field, Text: strings.Join(strings.Fields(printable), " ")})
}

func (s subject) status(field, value string) { s.add(statusClaim(field, value)) }

func statusClaim(key, value string) Claim {
	return Claim{key, strings.ReplaceAll(strings.ReplaceAll(value, "_", " "), "-", " "), value}
}

// Claim returns what a page may show for one field of a subject, such as
// ("receipt", "ci/run-1", "overall").
func (r *Report) Claim(kind, subject, field string) (Claim, bool) {
	return r.index().find(claimKey(kind, subject, field))
}

// TestClaim returns how a test ended in the named run, if that run lists it.
func (r *Report) TestClaim(run, testID string) (Claim, bool) {
	x, prefix := r.index(), claimKey(aboutReceipt, run, "")
	if tests := x.tests[prefix]; tests != nil {
		if position, listed := tests().position[testID]; listed {
			return x.find(prefix + testField + strconv.Itoa(position))
		}
	}
	return Claim{}, false
}

const testField = "test/"

func (x *claimIndex) find(key string) (Claim, bool) {
	prefix := subjectOf(key)
	number, isTest := strings.CutPrefix(key[len(prefix):], testField)
	if tests := x.tests[prefix]; isTest && tests != nil {
		position, err := strconv.Atoi(number)
		if err != nil || position < 0 || position >= len(tests().results) {
			return Claim{}, false
		}
		if result := tests().results[position]; !result.AfterRetry {
			return statusClaim(key, string(result.Status)), true
		}
		return Claim{key, "passed on a retry", "retried"}, true
	}
	claim, known := x.byKey[key]
	return claim, known
}

// RecordName is the last part of a record's route: its id, or one made from
// its path if it has no id of its own.
func (r *Report) RecordName(entry *record.Entry) string { return r.index().recordNames[entry] }

func (x *claimIndex) nameRecords(entries []*record.Entry) {
	x.recordNames = map[*record.Entry]string{}
	taken := map[string]bool{}
	for _, entry := range entries {
		// No id has an underscore, so no id can collide with this.
		name := "unnamed_" + tree.Sum([]byte(entry.Path))[:12]
		if id := entry.ID; id != nil && recipe.IsID(*id) && len(*id) <= 200 && !taken[*id] {
			name = *id
		}
		x.recordNames[entry], taken[name] = name, true
	}
}

// CheckPage holds the claims on a page against the report, and counts them.
// The file is the page's path in its site, such as matrix/index.html. A file
// that is no page or badge has none.
func (r *Report) CheckPage(file string, page []byte) (claims int, findings finding.List) {
	if !isPage(file) {
		return 0, nil
	}
	shown := claimscan.Scan(page)
	return len(shown), r.checkClaims(file, shown)
}

func (r *Report) checkClaims(file string, shown []claimscan.Shown) (findings finding.List) {
	x := r.index()
	seen := map[string]bool{}
	for _, claim := range shown {
		seen[claim.Key] = true
		name := text.Quote(claim.Key)
		switch want, known := x.find(claim.Key); {
		case !known:
			findings.Fail(codeClaim, file, 0, "the page shows "+text.Quote(claim.Text)+" as "+name+", which no evidence supports", remedyBelieveEvidence)
		case claim.Text != want.Text:
			findings.Mismatch(codeClaim, file, 0, "what the page shows as "+name+" does not follow from the evidence", remedyBelieveEvidence, want.Text, claim.Text)
		case claim.Value != want.Value:
			findings.Mismatch(codeClaim, file, 0, "the page gives "+name+" the colour and shape of another status", remedyBelieveEvidence, want.Value, claim.Value)
		case claim.Concealed:
			findings.Fail(codeClaim, file, 0, "the page hides "+name+", or has markup within it", remedyBelieveEvidence)
		}
	}
	for _, key := range x.required[file] {
		if !seen[key] {
			findings.Fail(codeClaimMissing, file, 0, "the page must show "+text.Quote(key)+", which is "+text.Quote(x.byKey[key].Text)+", and does not", remedyBelieveEvidence)
		}
	}
	return findings
}

// filesAtFault counts files and not findings, since a reader sees only one of a withheld file's.
func filesAtFault(findings finding.List) string {
	files := map[string]bool{}
	for _, f := range findings {
		if f.Status == finding.Failed {
			files[f.File] = true
		}
	}
	if len(files) == 0 {
		return "No check on the evidence failed."
	}
	return "Checks failed on " + text.Count(len(files), "file", "files") + "."
}
