package cli

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/attest"
)

// signKeyVariable holds the private key itself, as a CI system's secrets do.
const signKeyVariable = "REVERIFY_SIGN_KEY"

func (a *app) signatureCommands() []*cobra.Command {
	return []*cobra.Command{a.keygenCommand(), a.attestCommand()}
}

// signingKey reads the private key in a file, or else in the environment. It is nil if there is neither.
func signingKey(file string) (ed25519.PrivateKey, error) {
	if file != "" {
		return readKey(file, attest.ParsePrivateKey)
	}
	text := os.Getenv(signKeyVariable)
	if text == "" {
		return nil, nil
	}
	key, err := attest.ParsePrivateKey([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s must hold the content of a private key's file: %w", signKeyVariable, err)
	}
	return key, nil
}

// trustedKey reads the public key in a file. It is nil if no file is named.
func trustedKey(file string) (ed25519.PublicKey, error) {
	if file == "" {
		return nil, nil
	}
	return readKey(file, attest.ParsePublicKey)
}

func readKey[Key any](file string, parse func([]byte) (Key, error)) (key Key, err error) {
	// An error names the file, and must not thereby print a key.
	if strings.Contains(file, "-----BEGIN ") {
		return key, errors.New("a key was given where the name of its file belongs")
	}
	data, err := disk.Read(file, attest.MaxKeyBytes)
	if err != nil {
		return key, err
	}
	if key, err = parse(data); err != nil {
		return key, fmt.Errorf("%s: %w", file, err)
	}
	return key, nil
}
