package transcript

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLineBytes   = 16 << 20
	maxStreamBytes = 8 << 30 // of one transcript, once decompressed
	maxZstdWindow  = 128 << 20
)

// unreadable is a fault of one file, which does not stop the indexing of others.
type unreadable struct{ error }

// stream is a transcript's text, with the length and hash of what has been consumed.
type stream struct {
	text     *bufio.Reader
	close    func()
	consumed int64
	sum      hash.Hash
	long     []byte // holds a line that is longer than the reader's buffer
}

func openStream(name string) (*stream, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable{errors.Unwrap(err)}
	}
	s := &stream{sum: sha256.New(), close: func() { file.Close() }}
	var source io.Reader = file
	if isCompressed(name) {
		decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			file.Close()
			return nil, err
		}
		source, s.close = decoder, func() { decoder.Close(); file.Close() }
	}
	s.text = bufio.NewReaderSize(source, 256<<10)
	if first, _ := s.text.Peek(1); len(first) == 1 && first[0] >= 0xEF {
		s.text = bufio.NewReader(transform.NewReader(s.text, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	}
	return s, nil
}

func isCompressed(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".zst") }

func (s *stream) hash() string { return hex.EncodeToString(s.sum.Sum(nil)) }

// resume consumes what was read before, and reports whether it is still the same.
func (s *stream) resume(length int64, hash string) bool {
	s.consumed, _ = io.CopyN(s.sum, s.text, length)
	return s.consumed == length && s.hash() == hash
}

// next returns the meaning of the next line, or io.EOF. A torn last line is
// returned but not consumed, since its writer may yet finish it.
func (s *stream) next() (entry, error) {
	data, err := s.text.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for s.long = append(s.long[:0], data...); errors.Is(err, bufio.ErrBufferFull); s.long = append(s.long, data...) {
			if len(s.long) > maxLineBytes {
				return entry{kind: oversized}, s.discardLine()
			}
			data, err = s.text.ReadSlice('\n')
		}
		data = s.long
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return entry{}, unreadable{err}
	case len(data) == 0:
		return entry{}, io.EOF
	}
	var e entry
	if len(bytes.TrimSpace(data)) > 0 {
		e = parseLine(data)
	}
	if e.kind == torn && err != nil {
		e.kind = unfinished
		return e, nil
	}
	return e, s.consume(data)
}

func (s *stream) consume(data []byte) error {
	s.sum.Write(data)
	if s.consumed += int64(len(data)); s.consumed > maxStreamBytes {
		return unreadable{fmt.Errorf("it holds over %d GiB", maxStreamBytes>>30)}
	}
	return nil
}

func (s *stream) discardLine() error {
	for data, err := s.long, bufio.ErrBufferFull; ; data, err = s.text.ReadSlice('\n') {
		if tooMuch := s.consume(data); tooMuch != nil {
			return tooMuch
		}
		if err == nil || errors.Is(err, io.EOF) {
			return nil
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return unreadable{err}
		}
	}
}
