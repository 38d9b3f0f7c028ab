package attest

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
)

// An Ed25519 key has one DER encoding in PKCS #8 and one in
// SubjectPublicKeyInfo (RFC 8410): a fixed prefix and 32 bytes. Knowing the
// prefixes keeps crypto/x509 out of the browser's download.
const (
	privatePrefix = "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"
	publicPrefix  = "\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00"

	privateLabel = "PRIVATE KEY"
	publicLabel  = "PUBLIC KEY"

	// MaxKeyBytes is the size of the largest key file.
	MaxKeyBytes = 64 << 10
)

// GenerateKey makes a key pair from random, as the contents of two PEM files.
func GenerateKey(random io.Reader) (private, public []byte, err error) {
	seed := make([]byte, ed25519.SeedSize)
	if _, err := io.ReadFull(random, seed); err != nil {
		return nil, nil, err
	}
	key := ed25519.NewKeyFromSeed(seed)
	return encodePEM(privateLabel, privatePrefix, seed), encodePEM(publicLabel, publicPrefix, key[ed25519.SeedSize:]), nil
}

// encodePEM writes one line of base64, since neither key needs more than 64 characters.
func encodePEM(label, prefix string, key []byte) []byte {
	body := base64.StdEncoding.EncodeToString(append([]byte(prefix), key...))
	return fmt.Appendf(nil, "-----BEGIN %s-----\n%s\n-----END %[1]s-----\n", label, body)
}

// IsKey reports whether data looks like a key file, public or private, usable
// or not. ParsePublicKey says which.
func IsKey(data []byte) bool {
	text := keyText(data)
	label, _, _ := cutPEM(text)
	return strings.HasPrefix(text, "-----BEGIN ") && strings.HasSuffix(label, " KEY") || strings.HasPrefix(text, "ssh-ed25519 ")
}

// ParsePublicKey reads an Ed25519 public key in PEM. No error repeats any of the data.
func ParsePublicKey(data []byte) (ed25519.PublicKey, error) {
	if label, _, _ := cutPEM(keyText(data)); strings.HasSuffix(label, privateLabel) {
		return nil, errors.New("this is a private key, which should stay with the signer; give the public one, NAME.pub")
	}
	return parseKey(data, publicLabel, publicPrefix)
}

// ParsePrivateKey reads an Ed25519 private key in PEM. No error repeats any of the data.
func ParsePrivateKey(data []byte) (ed25519.PrivateKey, error) {
	if label, _, _ := cutPEM(keyText(data)); label == publicLabel {
		return nil, errors.New("this is a public key, which cannot sign; give the private one, NAME.key")
	}
	seed, err := parseKey(data, privateLabel, privatePrefix)
	if err != nil {
		return nil, err
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

func parseKey(data []byte, wantLabel, prefix string) ([]byte, error) {
	const remedy = `; "reverify keygen NAME" makes a usable pair`
	text := keyText(data)
	label, body, rest := cutPEM(text)
	switch {
	case strings.HasPrefix(text, "ssh-") || strings.HasPrefix(label, "OPENSSH "):
		return nil, errors.New("this is an OpenSSH key, not PKCS #8 or SubjectPublicKeyInfo" + remedy)
	case label == "ENCRYPTED "+privateLabel:
		return nil, errors.New(`this key is encrypted; "openssl pkey -in FILE" decrypts it`)
	case label == "":
		return nil, errors.New("this is not a whole PEM key, from its BEGIN line to its END line" + remedy)
	case strings.Contains(rest, "-----BEGIN "):
		return nil, errors.New("this holds more than one PEM block; give one key")
	}
	// Secret stores turn line breaks into spaces or into the two characters \n.
	der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(strings.ReplaceAll(body, `\n`, " ")), ""))
	if err != nil {
		return nil, errors.New("this key is damaged: what lies between its BEGIN and END lines is not base64")
	}
	key, ok := bytes.CutPrefix(der, []byte(prefix))
	if !ok || label != wantLabel || len(key) != ed25519.SeedSize {
		return nil, errors.New("this is not an Ed25519 " + strings.ToLower(wantLabel) + remedy)
	}
	return key, nil
}

// keyText drops all that is not ASCII, which undoes a byte-order mark and UTF-16.
func keyText(data []byte) string {
	if len(data) > MaxKeyBytes {
		return ""
	}
	ascii := make([]byte, 0, len(data))
	for _, c := range data {
		if 0 < c && c < 0x80 {
			ascii = append(ascii, c)
		}
	}
	return strings.TrimSpace(string(ascii))
}

// cutPEM returns the first block, with an empty label if there is none.
func cutPEM(text string) (label, body, rest string) {
	_, rest, _ = strings.Cut(text, "-----BEGIN ")
	label, rest, _ = strings.Cut(rest, "-----")
	body, rest, closed := strings.Cut(rest, "-----END "+label+"-----")
	if !closed {
		return "", "", ""
	}
	return label, body, rest
}

// KeyID is the key's fingerprint as OpenSSH writes it, which is also how other
// DSSE tools name a key.
func KeyID(key ed25519.PublicKey) string {
	sum := sha256.Sum256(append([]byte("\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20"), key...))
	return "SHA256:" + base64.RawStdEncoding.EncodeToString(sum[:])
}
