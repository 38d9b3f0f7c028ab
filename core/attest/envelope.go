// Package attest signs a site's manifest or one receipt, and checks such a
// signature. The form is an in-toto statement, version 1, in a DSSE envelope,
// with Ed25519 keys in the PEM files that openssl reads and writes.
//
// Trust comes from the caller: an envelope names its key, but never supplies
// one. With no key a signature is not_checked.
package attest

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/reverify-dev/reverify/core/finding"
	"github.com/reverify-dev/reverify/core/internal/jsjson"
)

// The codes of the checks on a signature.
const (
	CodeSignature = "SIGNATURE"           // passed; or not_checked, for want of a key
	CodeUnsigned  = "SIGNATURE_MISSING"   // a key was given, and nothing is signed
	CodeOtherKey  = "SIGNATURE_OTHER_KEY" // signed, but not with the key that was given
	CodeAltered   = "SIGNATURE_ALTERED"   // the envelope, or what it covers, changed after signing
	CodeStatement = "ATTESTED_RESULT"     // a statement says what follows from its receipt
)

const (
	// MaxEnvelopeBytes is the size of the largest envelope, which lists each test of a large receipt.
	MaxEnvelopeBytes = 128 << 20
	maxSignatures    = 16

	payloadType   = "application/vnd.in-toto+json"
	statementType = "https://in-toto.io/Statement/v1"
	getOriginal   = "get the files again from their publisher, and do not rely on this copy"
)

// Envelope is a DSSE envelope that holds an in-toto statement. Until Verify has
// passed, nothing in it is more than a claim.
type Envelope struct {
	file       string
	payload    []byte
	statement  jsjson.Value
	signatures []signature
}

type signature struct {
	keyID string
	value []byte
}

type statement struct {
	Type          string     `json:"_type"`
	Subject       []resource `json:"subject"`
	PredicateType string     `json:"predicateType"`
	Predicate     any        `json:"predicate"`
}

type resource struct {
	Name        string            `json:"name"`
	Digest      map[string]string `json:"digest"`
	Annotations map[string]any    `json:"annotations,omitempty"`
}

// signedBytes is DSSE's pre-authentication encoding.
func signedBytes(payload []byte) []byte {
	return append(fmt.Appendf(nil, "DSSEv1 %d %s %d ", len(payloadType), payloadType, len(payload)), payload...)
}

// sign always gives the same bytes, since Ed25519 uses no randomness.
func sign(payload []byte, key ed25519.PrivateKey) []byte {
	return append(jsjson.Marshal(map[string]any{
		"payloadType": payloadType,
		"payload":     base64.StdEncoding.EncodeToString(payload),
		"signatures": []map[string]string{{
			"keyid": KeyID(key.Public().(ed25519.PublicKey)),
			"sig":   base64.StdEncoding.EncodeToString(ed25519.Sign(key, signedBytes(payload))),
		}},
	}), '\n')
}

// IsEnvelope reports whether data looks like a DSSE envelope, even a damaged one.
func IsEnvelope(data []byte) bool {
	for key := range jsjson.TopKeys(data) {
		if key == "payloadType" {
			return true
		}
	}
	return false
}

// Parse reads an envelope. It returns either one and no findings, or nil and why not.
func Parse(file string, data []byte) (*Envelope, finding.List) {
	e := &Envelope{file: file}
	if err := e.decode(data); err != nil {
		var findings finding.List
		findings.Fail(CodeAltered, file, 0, "the envelope was altered or damaged: "+err.Error(), getOriginal)
		return nil, findings
	}
	return e, nil
}

func (e *Envelope) decode(data []byte) error {
	if len(data) > MaxEnvelopeBytes {
		return fmt.Errorf("it is over %d MiB", MaxEnvelopeBytes>>20)
	}
	top, err := jsjson.Parse(data)
	if err != nil {
		return err
	}
	if top.Get("payloadType").Text() != payloadType {
		return errors.New("its payloadType is not " + payloadType)
	}
	if e.payload, err = decodeBase64(top.Get("payload").Text()); err != nil {
		return errors.New("its payload is not base64")
	}
	if e.statement, err = jsjson.Parse(e.payload); err != nil || e.statement.Get("_type").Text() != statementType {
		return errors.New("its payload is not an in-toto statement of version 1")
	}
	if top.Get("signatures").Kind() != jsjson.Array || top.Get("signatures").Len() > maxSignatures {
		return fmt.Errorf("its signatures are not a list of at most %d", maxSignatures)
	}
	for _, entry := range top.Get("signatures").Items() {
		value, err := decodeBase64(entry.Get("sig").Text())
		if err != nil || len(value) == 0 {
			return errors.New("a signature is not base64")
		}
		e.signatures = append(e.signatures, signature{entry.Get("keyid").Text(), value})
	}
	return nil
}

// decodeBase64 takes either alphabet, as DSSE requires.
func decodeBase64(text string) ([]byte, error) {
	encoding := base64.StdEncoding
	if strings.ContainsAny(text, "-_") {
		encoding = base64.URLEncoding
	}
	if !strings.HasSuffix(text, "=") {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	return encoding.Strict().DecodeString(text)
}

// Subject is the file that the statement is about. Look for it by its hash, and
// if none has that, by its name: such a file was altered.
func (e *Envelope) Subject() (name, sha256 string) {
	first := e.statement.Get("subject").At(0)
	return jsjson.WellFormed(first.Get("name").Text()), jsjson.WellFormed(first.Get("digest", "sha256").Text())
}

// Unsigned is the finding for a file that has no envelope although the reader gave a key.
func Unsigned(file string) finding.Finding {
	return finding.Finding{
		Status: finding.Failed, Code: CodeUnsigned, File: file, Detail: "it is unsigned: a key was given, but there is no signature to check",
		Remedy: `ask the publisher for a signed copy, made with "reverify build --sign-key" or "reverify attest"`,
	}
}

// Verify checks the signature alone, and not what it covers. The key may be nil.
func (e *Envelope) Verify(key ed25519.PublicKey) (findings finding.List) {
	switch {
	case len(key) != ed25519.PublicKeySize:
		findings.Skip(CodeSignature, e.file, "the signature was not checked, since no key was given",
			"give the publisher's public key, obtained from somewhere other than these files")
		return findings
	case len(e.signatures) == 0:
		return finding.List{Unsigned(e.file)}
	}
	id, message := KeyID(key), signedBytes(e.payload)
	altered := false
	for _, s := range e.signatures {
		// The key id is only a hint, and other tools write it otherwise or not at all.
		valid, misnamed := ed25519.Verify(key, message, s.value), strings.HasPrefix(s.keyID, "SHA256:") && s.keyID != id
		if valid && !misnamed {
			findings.Pass(CodeSignature, e.file, "it is signed with the key that was given, "+id)
			return findings
		}
		altered = altered || valid || s.keyID == id
	}
	named := fmt.Sprintf("%.100s", jsjson.WellFormed(e.signatures[0].keyID))
	switch {
	case altered:
		findings.Fail(CodeAltered, e.file, 0, "the envelope was altered after it was signed with this key", getOriginal)
	case named == "":
		findings.Fail(CodeOtherKey, e.file, 0, "it is not signed with the key that was given, and does not say which key made it", getOriginal)
	default:
		findings.Mismatch(CodeOtherKey, e.file, 0, "it is signed by another key than the one that was given",
			"make sure that this is the publisher's key; if it is, someone else made these files", id, named)
	}
	return findings
}

// verifyCovering is Verify, with a failure in place of a pass if the subject has another hash.
func (e *Envelope) verifyCovering(key ed25519.PublicKey, file, sha256 string) finding.List {
	findings := e.Verify(key)
	if _, signed := e.Subject(); !findings.Failed() && signed != sha256 {
		findings = nil
		findings.Mismatch(CodeAltered, file, 0, "it was altered: "+e.file+" is a signature of other content", getOriginal,
			fmt.Sprintf("%.64s", signed), sha256)
	}
	return findings
}
