package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// maker writes made-up files into a folder, the same every time. It keeps its first error.
type maker struct {
	dir    string
	err    error
	random *rand.Rand
	words  []string
	zipf   *rand.Zipf
}

// As in real prose, a few words are common and most are rare, which decides the search index's size.
const vocabulary = 20_000

func newMaker(dir string) *maker {
	m := &maker{dir: dir, random: rand.New(rand.NewPCG(1, 2))}
	m.zipf = rand.NewZipf(m.random, 1.1, 2, vocabulary-1)
	const consonants, vowels = "bcdfghlmnprstvw", "aeiou"
	for range vocabulary {
		var word []byte
		for range 2 + m.random.IntN(3) {
			word = append(word, consonants[m.random.IntN(len(consonants))], vowels[m.random.IntN(len(vowels))])
		}
		m.words = append(m.words, string(word))
	}
	return m
}

func (m *maker) word() string { return m.words[m.zipf.Uint64()] }

func (m *maker) phrase(words int) string {
	parts := make([]string, words)
	for i := range parts {
		parts[i] = m.word()
	}
	return strings.Join(parts, " ")
}

// prose is Markdown paragraphs of about so many bytes.
func (m *maker) prose(size int) string {
	var out strings.Builder
	for out.Len() < size {
		fmt.Fprintf(&out, "The %s. A %s **%s** %s `%s`, %s.\n\n", m.phrase(12), m.phrase(6), m.word(), m.phrase(5), m.word(), m.phrase(8))
	}
	return out.String()
}

// write returns the content's SHA-256.
func (m *maker) write(name, content string) string {
	file := filepath.Join(m.dir, name)
	m.err = cmp.Or(m.err, os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644))
	return sum(content)
}

// read takes a file of the checkout.
func (m *maker) read(name string) string {
	data, err := os.ReadFile(name)
	m.err = cmp.Or(m.err, err)
	return string(data)
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (m *maker) git(stdin []byte, args ...string) string {
	settings := []string{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "maintenance.auto=false", "-c", "gc.auto=0"}
	out, err := output(m.dir, stdin, append(settings, args...)...)
	m.err = cmp.Or(m.err, err)
	return out
}

// commit commits all that is there, and returns the commit's id.
func (m *maker) commit() string {
	m.write(".gitignore", "/public/\n")
	m.git(nil, "init", "-q", "-b", "main")
	m.git(nil, "add", "-A")
	m.git(nil, "commit", "-q", "-m", "Add files")
	return m.git(nil, "rev-parse", "HEAD")
}

// history adds commits that each change one file.
func (m *maker) history(commits int) {
	var stream bytes.Buffer
	fmt.Fprintln(&stream, "reset refs/heads/main\nfrom", m.git(nil, "rev-parse", "HEAD"))
	date := m.git(nil, "log", "-1", "--format=%ct")
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter bench <bench@example.com> %s +0000\ndata <<END\n%s\nEND\n", date, m.phrase(5))
		fmt.Fprintf(&stream, "M 644 inline src/file-%d.txt\ndata <<END\n%s\nEND\n", i%50, m.phrase(20))
	}
	m.git(stream.Bytes(), "fast-import", "--quiet")
	m.git(nil, "reset", "-q", "--hard")
}

// pack leaves the repository as a clone would have it.
func (m *maker) pack() { m.git(nil, "gc", "-q") }
