// Package search builds the site's full-text index, in pieces that the page
// fetches only as a query needs them. static/search.ts is its reader, and must
// cut words and choose shards in the same way.
package search

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	pagesPerPiece    = 50
	postingsPerShard = 4000
	maxShards        = 256
	maxWordBytes     = 64
	// A posting is a page's number and a word's weight there, in one integer.
	weightBits    = 4
	maxBodyWeight = 5
	headingWeight = 8
	titleWeight   = 15
)

// Entry is what a result shows.
type Entry struct{ Route, Title, Summary string }

// Index is safe for concurrent use.
type Index struct {
	mu       sync.Mutex
	entries  []Entry
	words    map[string]*word
	postings int
	shards   int
	written  bool
}

type word struct {
	postings []uint32
	changed  bool
}

// New makes an index for pages numbered from 0.
func New(pages int) *Index {
	return &Index{entries: make([]Entry, pages), words: map[string]*word{}}
}

var weightMaps = sync.Pool{New: func() any { return map[string]uint32{} }}

// Set indexes a page, in place of whatever it held before.
func (x *Index) Set(page int, entry Entry, headings, body string) {
	weights := weightMaps.Get().(map[string]uint32)
	defer weightMaps.Put(weights)
	defer clear(weights)
	eachWord(body, func(w string) { weights[w] = min(weights[w]+1, maxBodyWeight) })
	eachWord(headings, func(w string) { weights[w] = headingWeight })
	eachWord(entry.Title, func(w string) { weights[w] = titleWeight })

	x.mu.Lock()
	defer x.mu.Unlock()
	if x.entries[page] != (Entry{}) {
		x.dropOutdated(uint32(page), weights)
	}
	x.entries[page] = entry
	for text, weight := range weights {
		w := x.words[text]
		if w == nil {
			w = &word{}
			x.words[strings.Clone(text)] = w // text would keep the whole page alive
		}
		w.postings, w.changed = append(w.postings, uint32(page)<<weightBits|weight), true
	}
	x.postings += len(weights)
}

// dropOutdated removes a page's postings that no longer hold, and takes those
// that still do out of weights, so that an edit touches few shards.
func (x *Index) dropOutdated(page uint32, weights map[string]uint32) {
	for text, w := range x.words {
		if w.changed {
			slices.Sort(w.postings)
		}
		at, _ := slices.BinarySearch(w.postings, page<<weightBits)
		switch {
		case at == len(w.postings) || w.postings[at]>>weightBits != page:
		case w.postings[at] == page<<weightBits|weights[text]:
			delete(weights, text)
		default:
			w.postings, w.changed = slices.Delete(w.postings, at, at+1), true
		}
	}
}

// Write emits the index's files. A later call emits only the shards that changed.
func (x *Index) Write(emit func(name string, data []byte) error) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.written {
		x.shards = min(x.postings/postingsPerShard+2, maxShards)
	}
	shards, changed := make([][]string, x.shards), make([]bool, x.shards)
	for text, w := range x.words {
		shard := shardOf(text, x.shards)
		shards[shard], changed[shard] = append(shards[shard], text), changed[shard] || w.changed
	}
	err := emit("search/index.json", fmt.Appendf(nil, `{"shards":%d,"pages":%d,"pagesPerPiece":%d}`, x.shards, len(x.entries), pagesPerPiece))
	for shard, words := range shards {
		if changed[shard] || !x.written {
			err = cmp.Or(err, emit(fmt.Sprintf("search/words-%d.json", shard), x.encodeShard(words)))
		}
	}
	for first := 0; first < len(x.entries); first += pagesPerPiece {
		var rows [][3]string
		for _, entry := range x.entries[first:min(first+pagesPerPiece, len(x.entries))] {
			rows = append(rows, [3]string{entry.Route, entry.Title, entry.Summary})
		}
		data, _ := json.Marshal(rows) // strings always encode
		err = cmp.Or(err, emit(fmt.Sprintf("search/pages-%d.json", first/pagesPerPiece), data))
	}
	x.written = true
	return err
}

// encodeShard writes each word's postings as differences, which are short.
// Words hold only letters and digits, so they need no escapes.
func (x *Index) encodeShard(words []string) []byte {
	slices.Sort(words)
	out := []byte{'{'}
	for _, text := range words {
		w := x.words[text]
		if w.changed = false; len(w.postings) == 0 {
			continue
		}
		slices.Sort(w.postings)
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(append(out, '"'), text...), `":[`...)
		previous := uint32(0)
		for _, posting := range w.postings {
			out = append(strconv.AppendUint(out, uint64(posting-previous), 10), ',')
			previous = posting
		}
		out[len(out)-1] = ']'
	}
	return append(out, '}')
}

// shardOf goes by a word's first two characters, so that one shard answers a
// query that is still being typed.
func shardOf(word string, shards int) int {
	first, size := utf8.DecodeRuneInString(word)
	second := rune(0)
	if size < len(word) {
		second, _ = utf8.DecodeRuneInString(word[size:])
	}
	return (int(first)*31 + int(second)) % shards
}

// eachWord visits the lower-cased runs of letters and digits. In scripts that
// are written without spaces, each character is a word.
func eachWord(text string, visit func(string)) {
	text = strings.ToLower(text)
	start := 0
	end := func(at, next int) {
		if at > start && at-start <= maxWordBytes {
			visit(text[start:at])
		}
		start = next
	}
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		case r < utf8.RuneSelf:
			end(i, i+1)
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			end(i, i+utf8.RuneLen(r))
			visit(text[i:start])
		case !unicode.In(r, unicode.L, unicode.Nd, unicode.M):
			_, size := utf8.DecodeRuneInString(text[i:])
			end(i, i+size)
		}
	}
	end(len(text), len(text))
}
