package sqlstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// indexer makes passages. It serves one goroutine.
type indexer struct {
	hasher    termHasher
	limit     int
	tokenizer words.Tokenizer
	hashes    []words.Hash
	found     *termMasks
	holders   map[core.Digest]holding
}

// holding has the bits of the spans that hold a part, and of those whose model said it.
type holding struct {
	text          string
	spans, saidBy int64
}

func newIndexer(project string, limit int) *indexer {
	return &indexer{
		hasher: termHasherOf(project), limit: limit, found: newTermMasks(), holders: map[core.Digest]holding{},
	}
}

// add returns a passage in which some spans, new or rewritten, hold their core.Span.Terms.
func (x *indexer) add(to passage, t *traceChange, spans []*storedSpan) passage {
	var rewritten int64
	var parts []*core.Part
	clear(x.holders)
	for _, span := range spans {
		own := t.spans[span.SpanID].slot.bit()
		rewritten |= own
		for _, caption := range span.Captions() {
			x.note(x.tokenizer.AppendHashes(x.hashes[:0], caption, words.Words), own)
		}
		parts = span.AppendSearchable(parts[:0], x.limit)
		for _, part := range parts {
			known := x.holders[part.Digest]
			x.holders[part.Digest] = holding{part.JSON, known.spans | own, known.saidBy}
		}
		for _, part := range span.AppendSaid(parts[:0], x.limit) {
			known := x.holders[part.Digest]
			x.holders[part.Digest] = holding{part.JSON, known.spans, known.saidBy | own}
		}
	}
	// Each different part is read once or twice, however many spans repeat it.
	for _, held := range x.holders {
		if held.saidBy == held.spans {
			x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.Words|words.SaidForms), held.spans)
			continue
		}
		x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.Words), held.spans)
		if held.saidBy != 0 {
			x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.SaidForms), held.saidBy)
		}
	}
	for term, mask := range to.all {
		x.found.add(term, mask&^rewritten)
	}
	return x.found.takePassage()
}

func (x *indexer) note(hashes []words.Hash, mask int64) {
	x.hashes = hashes
	for _, hash := range hashes {
		x.found.add(x.hasher.term(hash), mask)
	}
}
