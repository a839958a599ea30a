package columns

import (
	"sort"

	"github.com/mcpd/mcpd/core/reuse"
)

// Texts is a list of strings: their bytes joined, and where each starts.
type Texts struct {
	starts Numbers
	joined string
}

// Len counts the strings.
func (t *Texts) Len() int { return t.starts.Len() - 1 }

// At returns one string, which lies in the file's mapping.
func (t *Texts) At(i int) string { return t.joined[t.starts.At(i):t.starts.At(i+1)] }

// Search returns the first place from one up to another whose string is not less than text, or else
// the latter. The strings between them must be sorted.
func (t *Texts) Search(from, to int, text string) int {
	return from + sort.Search(to-from, func(i int) bool { return t.At(from+i) >= text })
}

// Texts returns the next list of strings.
func (f *File) Texts() Texts {
	starts, joined := f.Numbers(), f.Bytes()
	return Texts{starts, reuse.String(joined)}
}

// Texts adds a list of strings.
func (w *Writer) Texts(texts []string) {
	starts := make([]int64, len(texts)+1)
	for i, text := range texts {
		starts[i+1] = starts[i] + int64(len(text))
	}
	joined := make([]byte, 0, starts[len(texts)])
	for _, text := range texts {
		joined = append(joined, text...)
	}
	w.Numbers(starts)
	w.Bytes(joined)
}
