// Package pack reads and writes the zip in which evidence travels.
package pack

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/text"
	"github.com/reverify-dev/reverify/core/internal/tree"
)

const (
	maxEntries    = 200_000
	maxEntryBytes = 256 << 20
	maxTotalBytes = 4 << 30
	// Past the allowance, a zip may expand to maxRatio times its size.
	allowance = 16 << 20
	maxRatio  = 200
)

// Entry is one file of a zip. It is inflated anew on each Read.
type Entry struct {
	Name string
	Size int64
	Read func() ([]byte, error)
}

// IsZip reports whether data starts like a zip.
func IsZip(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("PK\x05\x06"))
}

// Open lists a zip's files, and inflates none. It refuses a zip that another
// program might unpack differently, or that would expand beyond reason.
func Open(data []byte) ([]Entry, error) {
	if bytes.Count(data, []byte("PK\x01\x02")) > 2*maxEntries {
		return nil, fmt.Errorf("it has more than %d entries", maxEntries) // listing them would itself take gigabytes
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errors.New("it is damaged or cut off")
	}
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("it has more than %d entries", maxEntries)
	}
	var entries []Entry
	var total uint64
	seen := map[string]bool{}
	for _, file := range archive.File {
		name := strings.TrimPrefix(file.Name, "./")
		clean := strings.TrimSuffix(name, "/")
		total += min(file.UncompressedSize64, maxTotalBytes+1)
		switch {
		case name == "":
			continue
		case !fs.ValidPath(clean) || strings.ContainsAny(name, "\\\x00") || len(name) > 1 && name[1] == ':':
			return nil, fmt.Errorf("its entry %s has a path that could escape the folder it is unpacked in", text.Quote(file.Name))
		case seen[clean]:
			return nil, fmt.Errorf("its entry %s is repeated", text.Quote(name))
		case file.Mode()&fs.ModeType&^fs.ModeDir != 0:
			return nil, fmt.Errorf("its entry %s is a link or a special file", text.Quote(name))
		case file.UncompressedSize64 > maxEntryBytes:
			return nil, fmt.Errorf("its entry %s is too large: it would expand past the limit of %d MiB", text.Quote(name), maxEntryBytes>>20)
		case total > maxTotalBytes, total > allowance && total/maxRatio > uint64(len(data)):
			return nil, fmt.Errorf("it is too large: it would expand past the limit of %d times its size, or of %d GiB", maxRatio, maxTotalBytes>>30)
		}
		// macOS adds a folder of its own to the zips that it makes.
		if seen[clean] = true; name == clean && !strings.HasPrefix(name, "__MACOSX/") {
			entries = append(entries, Entry{name, int64(file.UncompressedSize64), func() ([]byte, error) { return inflate(file) }})
		}
	}
	return entries, nil
}

// ErrDamaged is the error of an entry whose content does not fit its own header.
var ErrDamaged = errors.New("its entry in the zip is damaged")

func inflate(file *zip.File) ([]byte, error) {
	reader, err := file.Open()
	if err != nil {
		return nil, ErrDamaged
	}
	defer reader.Close()
	data := make([]byte, file.UncompressedSize64)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, ErrDamaged
	}
	// The checksum, and any content past the declared size, show only at the end.
	if n, err := reader.Read(make([]byte, 1)); n > 0 || !errors.Is(err, io.EOF) {
		return nil, ErrDamaged
	}
	return data, nil
}

// No manifest can hold the hash of the pack that holds it, so a pack ends in a
// zip comment with the hash of all that comes before.
const (
	sealPrefix = "sha256:"
	sealLength = len(sealPrefix) + 64
)

// Sealed reports whether a zip has a comment as long as a pack's seal, and if
// so whether that is the right one.
func Sealed(data []byte) (sealed, intact bool) {
	body := len(data) - sealLength
	if body < 22 || !bytes.HasPrefix(data[body-22:], []byte("PK\x05\x06")) {
		return false, false
	}
	return true, string(data[body:]) == sealPrefix+tree.Sum(data[:body])
}
