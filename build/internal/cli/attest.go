package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/reverify-dev/reverify/build/internal/receiptfile"
	"github.com/reverify-dev/reverify/core/attest"
	"github.com/reverify-dev/reverify/core/receipt"
)

func (a *app) attestCommand() *cobra.Command {
	var keyFile string
	cmd := &cobra.Command{
		Use:   "attest RECEIPT --key FILE",
		Short: "Sign a receipt as an in-toto test result",
		Long: `Print a DSSE envelope that holds an in-toto statement about one receipt, with the
test-result predicate. A receipt of a failed run is signed as FAILED.`,
		Example: `  reverify attest verification/receipts/unit/run.json --key site.key > run.dsse.json
  reverify verify run.dsse.json verification/receipts/unit/run.json --key site.pub`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := signingKey(keyFile)
			if err != nil {
				return err
			} else if key == nil {
				return errors.New(`no key to sign with: give --key FILE or set ` + signKeyVariable + `; "reverify keygen NAME" makes one`)
			}
			r, err := a.receiptToSign(args[0])
			if err != nil {
				return err
			}
			_, err = a.Stdout.Write(attest.SignReceipt(r, key))
			return err
		},
	}
	cmd.Flags().StringVar(&keyFile, "key", "", "sign with the private key in `FILE` (default: the key in $"+signKeyVariable+")")
	return cmd
}

// receiptToSign takes a receipt from anywhere. One outside the project goes by its base name.
func (a *app) receiptToSign(typed string) (*receipt.Receipt, error) {
	root, err := a.project()
	if err != nil {
		return nil, err
	}
	file, err := a.existingPath(typed)
	if err != nil {
		return nil, err
	}
	if inside, err := filepath.Rel(root, file); err != nil || !filepath.IsLocal(inside) {
		root = filepath.Dir(file)
	}
	files, err := receiptfile.Open(root)
	if err != nil {
		return nil, fmt.Errorf("%s: no such file", typed)
	}
	r, err := files.Load(file)
	if err != nil {
		return nil, fmt.Errorf("nothing was signed:\n%w", err)
	}
	return r, nil
}
