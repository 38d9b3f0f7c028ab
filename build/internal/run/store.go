package run

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/build/internal/receiptfile"
	"github.com/reverify-dev/reverify/core/mask"
	"github.com/reverify-dev/reverify/core/receipt"
	"github.com/reverify-dev/reverify/core/testreport"
)

const (
	receiptsFolder  = "verification/receipts"
	artifactsFolder = "verification/artifacts"
)

// encode reads back what it writes, so that no invalid receipt ever leaves.
func encode(r *receipt.Receipt) ([]byte, *receipt.Receipt, error) {
	data := r.Encode()
	parsed, findings := receipt.Parse("the new receipt", data, receipt.Options{})
	if parsed == nil {
		return nil, nil, receiptfile.Refused{Findings: findings}
	}
	return data, parsed, nil
}

// store writes a receipt under a name that no other has, even if two runs end at once.
func (j Job) store(r *receipt.Receipt) (*receipt.Receipt, error) {
	data, stored, err := encode(r)
	if err != nil {
		return nil, err
	}
	stamp := strings.ReplaceAll(stored.Time().Format("2006-01-02-150405.000"), ".", "-")
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprint("-", n) {
		name := path.Join(receiptsFolder, j.ProfileName, stamp+suffix+".json")
		if err := disk.Create(filepath.Join(j.Root, name), data, 0o644); !errors.Is(err, fs.ErrExist) || n > 1000 {
			return stored.At(name), err
		}
	}
}

// keep stores the raw reports by their hashes, and cites them as evidence.
func (j Job) keep(r *receipt.Receipt, reports []rawReport) error {
	if !j.KeepReports {
		return nil
	}
	masker := mask.New(os.Environ(), nil)
	for _, report := range reports {
		data, kind := report.data, "test_report"
		text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
		if masked, changed := masker.Text(string(text)); changed {
			data, kind = []byte(masked), "masked_test_report"
		}
		sum := fmt.Sprintf("%x", sha256.Sum256(data))
		extension := map[testreport.Format]string{testreport.JUnit: ".xml", testreport.TRX: ".trx", testreport.TAP: ".tap"}[report.format]
		cited := receipt.Evidence{Kind: kind, Path: path.Join(artifactsFolder, sum+cmp.Or(extension, ".json")), SHA256: sum}
		if slices.ContainsFunc(r.Evidence, func(e receipt.Evidence) bool { return e.Path == cited.Path }) {
			continue
		}
		if len(r.Evidence) == receipt.MaxEvidence {
			r.Limitations = append(r.Limitations, fmt.Sprintf("Only the first %d reports were kept.", receipt.MaxEvidence))
			break
		}
		name := filepath.Join(j.Root, cited.Path)
		if err := disk.Create(name, data, 0o644); errors.Is(err, fs.ErrExist) {
			if existing, _ := disk.Read(name, int64(len(data))); !bytes.Equal(existing, data) {
				return fmt.Errorf("%s does not have the content that its name says; restore or remove it", cited.Path)
			}
		} else if err != nil {
			return err
		}
		r.Evidence = append(r.Evidence, cited)
	}
	return nil
}
