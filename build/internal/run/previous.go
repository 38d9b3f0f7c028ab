package run

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/reverify-dev/reverify/build/internal/disk"
	"github.com/reverify-dev/reverify/core/receipt"
)

// Changes tells what became of the tests since the run before r in its
// profile's folder. Files that are no valid receipts are left to "reverify check".
func (j Job) Changes(r *receipt.Receipt) []receipt.Sentence {
	folder := filepath.Join(j.Root, receiptsFolder, j.ProfileName)
	entries, _ := os.ReadDir(folder)
	current := r.Header(filepath.Base(r.Source.Path))
	headers := []receipt.Header{current}
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), ".json") && entry.Name() != current.Name {
			if header, ok := readHeader(filepath.Join(folder, entry.Name())); ok {
				headers = append(headers, header)
			}
		}
	}
	link, ok := receipt.Previous(headers)[current.Name]
	if !ok {
		return nil
	}
	previous := readReceipt(filepath.Join(folder, link.Name))
	if previous == nil {
		return nil
	}
	return receipt.Diff(previous, r).Sentences(link.Since())
}

// readHeader spares reading years of receipts in full: those that this program
// writes have their header at the top.
func readHeader(name string) (receipt.Header, bool) {
	if file, err := os.Open(name); err == nil {
		defer file.Close()
		top, _ := io.ReadAll(io.LimitReader(file, 16<<10))
		if header, ok := receipt.PeekHeader(filepath.Base(name), top); ok {
			return header, true
		}
	}
	if r := readReceipt(name); r != nil {
		return r.Header(filepath.Base(name)), true
	}
	return receipt.Header{}, false
}

func readReceipt(name string) *receipt.Receipt {
	data, _ := disk.Read(name, receipt.MaxBytes)
	r, _ := receipt.Parse(filepath.Base(name), data, receipt.Options{})
	return r
}
