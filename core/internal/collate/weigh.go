package collate

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/reverify-dev/reverify/core/internal/jsjson"
	"github.com/reverify-dev/reverify/core/internal/order"
)

// weigher makes sort keys for any text, reusing its buffers.
type weigher struct {
	*table
	runes           []rune
	marks, variants []byte
}

// appendKey appends the three levels in turn: bases, marks, case. Most text is
// mostly ASCII, so its weights get the shortest codes that keep the order.
func (w *weigher) appendKey(out, text []byte) ([]byte, bool) {
	const plain = 1 // the code of noMark
	w.decompose(text)
	w.marks, w.variants = w.marks[:0], w.variants[:0]
	marked := 0 // past this the marks are all plain, which the end of a level stands for as well
	add := func(e element) {
		if e.base != 0 {
			if below, isASCII := slices.BinarySearch(w.asciiBases, e.base); isASCII {
				out = append(out, byte(2*below+2))
			} else {
				out = append(out, byte(2*below+1), byte(e.base>>16), byte(e.base>>8), byte(e.base))
			}
		}
		if w.variants = append(w.variants, e.variant); e.mark == noMark {
			w.marks = append(w.marks, plain)
		} else {
			w.marks = append(w.marks, byte(e.mark>>8), byte(e.mark))
			marked = len(w.marks)
		}
	}
	for i := 0; i < len(w.runes); i++ {
		if r := w.runes[i]; r < utf8.RuneSelf {
			if rank := asciiRanks[r]; rank != 0 {
				out, w.marks, w.variants = append(out, 2*rank), append(w.marks, plain), append(w.variants, w.asciiVariants[r])
			}
			continue
		}
		w.combine(i)
		switch c := w.at(w.runes[i]); {
		case w.runes[i] == '·' && i > 0 && w.runes[i-1]|0x20 == 'l':
			add(element{mark: 0xffff}) // in Catalan the dot belongs to the letter
		case c.expansion != 0:
			for _, e := range w.expansions[c.expansion] {
				add(e)
			}
		case c.mark != 0:
			add(element{base: c.base, mark: c.mark})
		default:
			add(element{base: unlistedBase(w.runes[i]), mark: noMark})
		}
	}
	out = append(append(out, 0), w.marks[:marked]...)
	return append(append(out, 0), bytes.TrimRight(w.variants, "\x00")...), true
}

func unlistedBase(r rune) uint32 {
	switch {
	case r == 0xfffe:
		return firstBase
	case r == 0xfffd || r == 0xffff:
		return 4*firstOther + uint32(r)
	case 0x20000 <= r && r < 0x40000: // rare Han
		return firstOther + uint32(r)
	}
	return 2*firstOther + uint32(r)
}

// decompose sets runes to the text in normalisation form D.
func (w *weigher) decompose(text []byte) {
	w.runes = w.runes[:0]
	reorder := false
	for len(text) > 0 {
		if text[0] < utf8.RuneSelf {
			w.runes, text = append(w.runes, rune(text[0])), text[1:]
			continue
		}
		r, size := jsjson.DecodeRune(string(text[:min(len(text), utf8.UTFMax)]))
		text = text[size:]
		if syllable := r - 0xac00; 0 <= syllable && syllable < 19*21*28 {
			if w.runes = append(w.runes, 0x1100+syllable/(21*28), 0x1161+syllable/28%21); syllable%28 != 0 {
				w.runes = append(w.runes, 0x11a7+syllable%28)
			}
		} else if at := w.at(r).decomposition; at != 0 {
			w.runes = append(w.runes, w.decompositions[at]...)
		} else {
			w.runes = append(w.runes, r)
		}
		reorder = reorder || w.at(w.runes[len(w.runes)-1]).class != 0 || r>>8 == 0xe
	}
	if reorder {
		w.reorder()
	}
}

func (w *weigher) reorder() {
	for start := 0; start < len(w.runes); start++ {
		end := start
		for end < len(w.runes) && w.at(w.runes[end]).class != 0 {
			end++
		}
		if end-start > 1 {
			order.Sort(w.runes[start:end], func(a, b rune) int { return int(w.at(a).class) - int(w.at(b).class) })
		}
		start = end
	}
	// Thai and Lao write some vowels before the consonant that they follow.
	for i := 0; i+1 < len(w.runes); i++ {
		vowel, consonant := w.runes[i], w.runes[i+1]
		if 0xe40 <= vowel && vowel <= 0xe44 && 0xe01 <= consonant && consonant <= 0xe2e ||
			0xec0 <= vowel && vowel <= 0xec4 && 0xe81 <= consonant && consonant <= 0xeae {
			w.runes[i], w.runes[i+1] = consonant, vowel
			i++
		}
	}
}

// combine joins the character at i with a later one that weighs as one with
// it, as и does with a breve. Marks of a lower class may stand between them.
func (w *weigher) combine(i int) {
	const firstContraction, mostSkipped, weightless = 0x400, 8, 0
	if w.runes[i] < firstContraction {
		return
	}
	var skipped uint8
	for next := i + 1; next < min(len(w.runes), i+mostSkipped); next++ {
		class := w.at(w.runes[next]).class
		if joined, ok := w.contractions[[2]rune{w.runes[i], w.runes[next]}]; ok && (next == i+1 || class > skipped) {
			w.runes[i], w.runes[next] = joined, weightless
			return
		}
		if skipped = class; class == 0 {
			return
		}
	}
}
