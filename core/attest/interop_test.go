//go:build !js

package attest_test

import (
	"bytes"
	"context"
	"crypto"
	"crypto/ed25519"
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/reverify-dev/reverify/core/attest"
)

// foreignKey lets another implementation of DSSE use a key, and name it in its own way.
type foreignKey struct{ pair }

func (k foreignKey) KeyID() (string, error)   { return dsse.SHA256KeyID(k.public) }
func (k foreignKey) Public() crypto.PublicKey { return k.public }

func (k foreignKey) Sign(_ context.Context, data []byte) ([]byte, error) {
	return ed25519.Sign(k.private, data), nil
}

func (k foreignKey) Verify(_ context.Context, data, signature []byte) error {
	return ed25519.VerifyWithOptions(k.public, data, signature, &ed25519.Options{})
}

func TestAgainstAnotherDSSELibrary(t *testing.T) {
	key := foreignKey{newPair(t, 1)}
	ours := attest.SignManifest(manifest, key.private)
	var envelope dsse.Envelope
	if err := json.Unmarshal(ours, &envelope); err != nil {
		t.Fatal(err)
	}
	verifier, _ := dsse.NewEnvelopeVerifier(key)
	if _, err := verifier.Verify(t.Context(), &envelope); err != nil {
		t.Errorf("it refuses our envelope: %v", err)
	}

	signer, _ := dsse.NewEnvelopeSigner(foreignKey{newPair(t, 2)}, key)
	signed, err := signer.SignPayload(t.Context(), envelope.PayloadType, payloadOf(t, ours).decoded)
	if err != nil {
		t.Fatal(err)
	}
	theirs, _ := json.MarshalIndent(signed, "", " ")
	if got := summary(attest.VerifyManifest(manifest, theirs, key.public)); got != "passed SIGNATURE" {
		t.Errorf("its envelope gives %q", got)
	}
}

func TestAgainstOpenSSL(t *testing.T) {
	openssl := func(input []byte, args ...string) ([]byte, error) {
		cmd := exec.Command("openssl", args...)
		cmd.Stdin = bytes.NewReader(input)
		return cmd.Output()
	}
	theirs, err := openssl(nil, "genpkey", "-algorithm", "ed25519")
	if err != nil {
		t.Skip("no openssl with Ed25519:", err)
	}
	ours := newPair(t, 1)
	if derived, err := openssl(ours.privatePEM, "pkey", "-pubout"); err != nil || !bytes.Equal(derived, ours.publicPEM) {
		t.Errorf("from our private key it derives %q, %v", derived, err)
	}
	theirPublic, _ := openssl(theirs, "pkey", "-pubout")
	private, privateErr := attest.ParsePrivateKey(theirs)
	public, publicErr := attest.ParsePublicKey(theirPublic)
	if privateErr != nil || publicErr != nil || !public.Equal(private.Public()) {
		t.Errorf("its keys give %v and %v", privateErr, publicErr)
	}
}
