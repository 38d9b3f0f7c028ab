package core

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/history"
	"github.com/reverify-dev/reverify/core/internal/claimscan"
	"github.com/reverify-dev/reverify/core/internal/memfs"
	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/record"
)

// Fetcher gets files of a site by their paths within it, in the order asked.
// The Read of one that the site lacks gives fs.ErrNotExist.
type Fetcher func(names []string) []File

// VerifySite checks a whole site that is on a host. It cannot notice a file
// that the manifest does not list, as [Verify] does in a folder or a zip.
func VerifySite(fetch Fetcher, options VerifyOptions) (*Report, error) {
	if err := options.parse(); err != nil {
		return nil, err
	}
	s := newSiteCheck(fetch, options)
	s.hosted = true
	return s.whole(false).conclude(true), nil
}

// checkSite checks a site or a pack whose files are all at hand.
func checkSite(site givenSite, options VerifyOptions) *Report {
	isPack := true
	for name := range site.files {
		isPack = isPack && strings.HasPrefix(name, "evidence/") && name != PackPath && !strings.HasSuffix(name, ".html")
	}
	s := newSiteCheck(site.fetch, options)
	report := s.whole(isPack)
	for name := range site.files {
		if s.manifest != nil && s.manifest.Files[name] == "" && !slices.Contains([]string{ManifestPath, attest.SignaturePath, PackPath}, name) {
			report.Findings.Fail(codeFileExtra, name, 0, "the manifest does not list this file", "find out who added it; nothing vouches for it")
		}
	}
	return report
}

// siteCheck is one pass over a site.
type siteCheck struct {
	fetch   Fetcher
	options VerifyOptions
	hosted  bool

	manifest *Manifest
	proof    *history.Proof
	files    map[string]*siteFile
	findings finding.List
}

// siteFile is a file that has been fetched and hashed.
type siteFile struct {
	File
	err    error
	claims []claimscan.Shown
}

func newSiteCheck(fetch Fetcher, options VerifyOptions) *siteCheck {
	return &siteCheck{fetch: fetch, options: options, files: map[string]*siteFile{}}
}

func (s *siteCheck) whole(isPack bool) *Report {
	if !s.openManifest(!isPack) {
		return s.finish(nil)
	}
	names := sortedKeys(s.manifest.Files)
	if isPack {
		names = slices.DeleteFunc(names, func(name string) bool { return !isPacked(name) })
		s.findings.Skip(codeScope, ManifestPath, "a pack holds no pages, so no page and no status shown on one was checked", "verify the site itself")
	}
	s.checkFiles(names)
	if s.manifest.HistoryProofs {
		s.proof = s.readProof()
	}
	report := s.recompute(s.manifest.Sources)
	if report == nil {
		return s.finish(nil)
	}
	s.checkCommitted()
	s.compareReport(report)
	s.findings = append(s.findings, report.word.unchecked(s.manifest.Sources, len(report.Recipes) > 0 || !isPack)...)
	if !isPack {
		s.checkPages(report, names)
	}
	return s.finish(report)
}

func isPacked(name string) bool { return strings.HasPrefix(name, evidenceDir) || name == proofPath }

// finish joins the findings on the site to those on its evidence. The report is nil if that could not be recomputed.
func (s *siteCheck) finish(report *Report) *Report {
	if report == nil {
		report = newReport()
		if s.options.Commit != "" {
			s.findings.Fail(codeCommit, ManifestPath, 0, "the evidence could not be held against the commit "+s.options.Commit, "mend what is reported beside this")
		}
	}
	report.Findings = append(report.Findings, s.findings...)
	return report
}

// openManifest reads the manifest, and checks its signature and the pack's copies of both.
func (s *siteCheck) openManifest(withPack bool) bool {
	s.load([]string{ManifestPath})
	data, err := s.read(ManifestPath)
	if err != nil {
		s.reportUnread(ManifestPath, err)
		return false
	}
	var faults finding.List
	s.manifest, faults = parseManifest(ManifestPath, data)
	s.findings = append(s.findings, faults...)

	var envelope []byte
	// A host may answer any address with a page, so it is asked only for a signature that should be there.
	if signed := s.manifest != nil && s.manifest.Signed; signed || !s.hosted {
		s.load([]string{attest.SignaturePath})
		if envelope, err = s.read(attest.SignaturePath); err != nil && signed {
			s.reportUnread(attest.SignaturePath, err)
		}
	}
	s.findings = append(s.findings, attest.VerifyManifest(data, envelope, s.options.Key)...)
	if withPack {
		s.checkPack()
	}
	return s.manifest != nil
}

// recompute checks the sources as the publisher did, from the published bytes.
// It gives nil if any is lacking: a check of the rest would only mislead.
func (s *siteCheck) recompute(sources []Source) *Report {
	entries := make([]memfs.Entry, len(sources))
	for i, source := range sources {
		withheld := func() ([]byte, error) { return nil, errWithheld }
		entries[i] = memfs.Entry{Path: source.Path, Type: kindModes[source.Kind], Size: source.Size, Read: withheld, Hash: func() (string, error) { return "", errWithheld }}
		if source.SHA256 == "" {
			continue
		}
		file := s.files[EvidencePath(source.SHA256)]
		if file == nil || file.err != nil {
			s.findings.Skip(codeRecomputed, source.Path, "no status was recomputed, because this file is not at hand", "supply "+EvidencePath(source.SHA256))
			return nil
		}
		if file.SHA256 == source.SHA256 && file.Size != source.Size {
			s.findings.Fail(codeManifest, ManifestPath, 0, "the manifest misstates the size of "+text.Quote(source.Path), remedyFetchAgain)
		}
		entries[i].Size, entries[i].Read, entries[i].Hash = file.Size, file.read, file.hash
	}
	project, err := memfs.New(entries)
	var report *Report
	if err == nil {
		options := s.manifest.Word.replay()
		options.History = s.provenHistory(options.History)
		report, err = check(project, options)
	}
	if err != nil {
		s.findings.Fail(codeManifest, ManifestPath, 0, "the manifest's sources cannot be checked: "+err.Error(), remedyFetchAgain)
		return nil
	}
	for _, source := range sources {
		// Such a file would count as published, and escape every check.
		if !strings.HasPrefix(source.Path+"/", record.Dir+"/") && !strings.HasPrefix(source.Path+"/", report.catalogDir+"/") {
			s.findings.Fail(codeManifest, source.Path, 0, "the manifest lists this file, but not where the check looks for evidence", remedyDistrust)
		}
	}
	return report
}

// checkPages holds every claim on the named pages against the report.
func (s *siteCheck) checkPages(report *Report, names []string) {
	before, claims, pages := len(s.findings), 0, 0
	for _, name := range names {
		if file := s.files[name]; isPage(name) && file.err == nil {
			s.checkPage(report, name, file.claims)
			claims, pages = claims+len(file.claims), pages+1
		}
	}
	for name := range report.index().required {
		if s.manifest.Files[name] == "" {
			s.findings.Fail(codeClaimMissing, name, 0, "the evidence calls for this page, and the manifest does not list it", remedyBelieveEvidence)
		}
	}
	if len(s.findings) == before {
		s.findings.Pass(codeClaims, "", text.Count(claims, "claim", "claims")+" on "+text.Count(pages, "page or badge", "pages and badges")+" equal the recomputed values")
	}
}

func (s *siteCheck) checkPage(report *Report, name string, shown []claimscan.Shown) {
	faults := report.checkClaims(name, shown)
	if stated := s.manifest.Claims[name]; len(faults) == 0 && stated != len(shown) {
		faults.Fail(codeClaimMissing, name, 0, "the page shows "+text.Count(len(shown), "claim", "claims")+", and was built with "+text.Count(stated, "claim", "claims"), remedyFetchAgain)
	}
	s.findings = append(s.findings, faults...)
}

// isPage reports whether a file may show claims, as a badge does too.
func isPage(name string) bool {
	return strings.HasSuffix(name, ".html") || strings.HasPrefix(name, badgeDir) && strings.HasSuffix(name, ".svg")
}

// hostFiles configure a host, which may well keep them to itself, as it may any dotfile.
func isHostFile(name string) bool {
	return name == "_headers" || name == "_redirects" || name == "CNAME" || strings.Contains("/"+name, "/.")
}

func (s *siteCheck) reportUnread(name string, err error) {
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case s.hosted && isHostFile(name):
		s.findings.Skip(codeScope, name, "the host does not serve this file, which is there to configure it", "verify the built folder")
	case missing:
		s.findings.Fail(codeFileMissing, name, 0, "this file is missing", "fetch or copy the site again; a lost file need not mean an edit")
	case s.hosted:
		s.findings.Skip(codeFileUnreadable, name, "this file could not be fetched: "+err.Error(), "try again")
	default:
		s.findings.Fail(codeFileUnreadable, name, 0, "this file cannot be read: "+err.Error(), "fetch or copy the site again")
	}
}
