package attest

import (
	"crypto/ed25519"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

// Where a site keeps its manifest and that file's signature.
const (
	ManifestPath  = "evidence/manifest.json"
	SignaturePath = "evidence/manifest.dsse.json"
)

// sitePredicate has no fields: the manifest itself holds the hash of every published file.
const sitePredicate = "urn:reverify:site-manifest:v1"

// SignManifest returns the envelope for a site's manifest.
func SignManifest(manifest []byte, key ed25519.PrivateKey) []byte {
	return sign(jsjson.Marshal(statement{
		Type:          statementType,
		Subject:       []resource{{Name: ManifestPath, Digest: map[string]string{"sha256": tree.Sum(manifest)}}},
		PredicateType: sitePredicate,
		Predicate:     struct{}{},
	}), key)
}

// VerifyManifest checks a site's signature. The envelope is nil if the site has
// none, and the key is nil if the reader gave none; with neither there is
// nothing to report. The site is anchored by the key exactly when a finding passed.
func VerifyManifest(manifest, envelope []byte, key ed25519.PublicKey) finding.List {
	switch {
	case envelope == nil && key == nil:
		return nil
	case envelope == nil:
		return finding.List{Unsigned(SignaturePath)}
	}
	e, findings := Parse(SignaturePath, envelope)
	if e == nil {
		return findings
	}
	if !e.IsOfSite() {
		findings.Fail(CodeAltered, SignaturePath, 0, "the envelope was altered or replaced: it is not about a site's manifest", getOriginal)
		return findings
	}
	return e.verifyCovering(key, ManifestPath, tree.Sum(manifest))
}

// IsOfSite reports whether the envelope is about a site's manifest, and so is for VerifyManifest.
func (e *Envelope) IsOfSite() bool { return e.statement.Get("predicateType").Text() == sitePredicate }
