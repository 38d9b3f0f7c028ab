package pack

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
	"strings"

	"github.com/reverify-dev/reverify/core/internal/tree"
)

// Deflated is a file made ready for a pack, so that it is compressed once however often it is packed.
type Deflated struct {
	header zip.FileHeader
	data   []byte
}

// Compressor deflates files one at a time. Its zero value is ready to use.
type Compressor struct{ writer *flate.Writer }

// Deflate prepares one file.
func (c *Compressor) Deflate(name string, content []byte) Deflated {
	var out bytes.Buffer
	if c.writer == nil {
		c.writer, _ = flate.NewWriter(&out, flate.BestSpeed) // the level is valid, and a buffer takes any write
	}
	c.writer.Reset(&out)
	_, _ = c.writer.Write(content)
	_ = c.writer.Close()
	const utf8Names, firstDOSDate = 1 << 11, 1<<5 | 1
	file := Deflated{data: out.Bytes(), header: zip.FileHeader{
		Name: name, Method: zip.Deflate, Flags: utf8Names, CreatorVersion: 20, ReaderVersion: 20,
		CRC32: crc32.ChecksumIEEE(content), UncompressedSize64: uint64(len(content)),
		ModifiedDate: firstDOSDate, //nolint:staticcheck // CreateRaw writes this field, and not Modified
	}}
	if len(content)/(maxRatio/2) > out.Len() {
		// Open must never take an honest pack for a bomb.
		file.header.Method, file.data = zip.Store, bytes.Clone(content)
	}
	file.header.CompressedSize64 = uint64(len(file.data))
	return file
}

// Write returns a sealed zip of the files, with no time or owner in it.
func Write(files []Deflated) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		entry, err := archive.CreateRaw(&file.header)
		if err == nil {
			_, err = entry.Write(file.data)
		}
		if err != nil {
			return nil, err
		}
	}
	_ = archive.SetComment(strings.Repeat("0", sealLength)) // it is short enough
	if err := archive.Close(); err != nil {
		return nil, err
	}
	body := out.Bytes()[:out.Len()-sealLength]
	return append(body, sealPrefix+tree.Sum(body)...), nil
}
