package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/attest"
)

func (a *app) keygenCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "keygen NAME",
		Short: "Make an Ed25519 key pair for signing",
		Long: `Write NAME.key, which only you can read, and NAME.pub, as PEM that openssl reads.
NAME is relative to the working directory. An existing key is never replaced.`,
		Example: "  reverify keygen ~/keys/site",
		Args:    cobra.ExactArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.keygen(args[0]) },
	}
}

func (a *app) keygen(name string) error {
	if name == "" || os.IsPathSeparator(name[len(name)-1]) {
		return errors.New(`the key needs a name, as in "reverify keygen site"`)
	}
	privateFile, publicFile := name+".key", name+".pub"
	for _, file := range []string{privateFile, publicFile} {
		if _, err := os.Lstat(file); err == nil {
			return refusal{fmt.Errorf("%s exists, and a key is never replaced; choose another name", file)}
		}
	}
	private, public, err := attest.GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	if err := disk.Create(privateFile, private, 0o600); err != nil {
		return err
	}
	if err := disk.Create(publicFile, public, 0o644); err != nil {
		return errors.Join(err, os.Remove(privateFile))
	}
	key, err := attest.ParsePublicKey(public)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.Stdout, attest.KeyID(key))
	a.note("Wrote %s and %s. Keep the first out of git, and hand the second to your readers by some way other than the site.", privateFile, publicFile)
	return nil
}
