package redaction

import "strings"

// needles are texts to look for in short strings, most of which lack some byte of each.
type needles []needle

type needle struct {
	text  string
	bytes byteSet
}

// byteSet has a bit for each byte of a text. Some bytes share one.
type byteSet uint64

func bytesOf(text string) (set byteSet) {
	for i := range len(text) {
		set |= 1 << (text[i] % 61)
	}
	return set
}

func needlesOf(texts []string, spelling func(string) string) (list needles) {
	for _, text := range texts {
		text = spelling(text)
		list = append(list, needle{text, bytesOf(text)})
	}
	return list
}

// anyIn takes a text with its bytesOf.
func (list needles) anyIn(text string, bytes byteSet) bool {
	for _, n := range list {
		if n.bytes&^bytes == 0 && strings.Contains(text, n.text) {
			return true
		}
	}
	return false
}
