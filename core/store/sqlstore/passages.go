package sqlstore

import (
	"context"
	"maps"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// A passage is the text index's document: the different terms of up to 63 spans of one run, sorted,
// each with a mask that has a bit for every span that holds it. A history that all of them repeat is
// indexed once, and the database still knows whether the words meet in one span: their masks overlap.
const (
	passageSpans = 63
	// fullPassage is the number of terms at which a passage takes no more spans, since adding to
	// one means writing all of it again.
	fullPassage = 1 << 14
)

// slot is a span's place among its run's passages.
type slot uint64

func (s slot) passage() serial { return serial(s / passageSpans) }
func (s slot) bit() int64      { return 1 << (s % passageSpans) }

func slotOf(passage serial, bit int64) slot {
	return slot(passage)*passageSpans + slot(bits.TrailingZeros64(uint64(bit)))
}

// termHasher hashes terms to 64 bits, differently for each project.
type termHasher uint64

func termHasherOf(project string) termHasher { return termHasher(xxhash.Sum64String(project)) }

func (h termHasher) hash(term []byte) int64 { return int64(xxhash.Sum64(term) ^ uint64(h)) }

func (v *view) termsOf(query *words.Query) Hashes { return v.hashTerms(query.Terms()) }

func (v *view) hashTerms(terms []string) (hashes Hashes) {
	hasher := termHasherOf(v.project)
	for _, term := range terms {
		hashes = append(hashes, hasher.hash([]byte(term)))
	}
	return hashes
}

type passage struct {
	terms Hashes
	masks []int64
}

// with returns the passage once the spans with the rewritten bits hold the terms in masks, which it
// uses up. Most of those are repeated history and in the passage already, so it sorts only the rest.
func (p passage) with(masks map[int64]int64, rewritten int64) passage {
	for i, term := range p.terms {
		p.masks[i] = p.masks[i]&^rewritten | masks[term]
		delete(masks, term)
	}
	added := slices.AppendSeq(make([]int64, 0, len(masks)), maps.Keys(masks))
	slices.Sort(added)
	size := len(p.terms) + len(added)
	next := passage{make(Hashes, 0, size), make([]int64, 0, size)}
	add := func(term, mask int64) {
		if mask != 0 {
			next.terms = append(next.terms, term)
			next.masks = append(next.masks, mask)
		}
	}
	for i, term := range p.terms {
		for ; len(added) > 0 && added[0] < term; added = added[1:] {
			add(added[0], masks[added[0]])
		}
		add(term, p.masks[i])
	}
	for _, term := range added {
		add(term, masks[term])
	}
	return next
}

func (c *change) putPassages(ctx context.Context) error {
	stored, err := c.storedPassages(ctx)
	if err != nil {
		return err
	}
	masks := map[int64]int64{}
	for _, t := range c.traces {
		if last := t.firstNewSlot.passage(); len(stored[Key{t.ID, last.id()}].terms) >= fullPassage {
			t.skipTo(slotOf(last+1, 1))
		}
		byPassage := map[serial][]*storedSpan{}
		for id, span := range t.newSpans {
			number := t.spans[id].slot.passage()
			byPassage[number] = append(byPassage[number], span)
		}
		for number, spans := range byPassage {
			clear(masks)
			rewritten := c.gatherTerms(masks, t, spans)
			next := stored[Key{t.ID, number.id()}].with(masks, rewritten)
			c.put(Passages, t, number.id(), next.terms, next.masks)
		}
	}
	return nil
}

// skipTo moves the spans that are new to the trace to later slots.
func (t *traceChange) skipTo(first slot) {
	shift := first - t.firstNewSlot
	for id := range t.newSpans {
		if known := t.spans[id]; known.slot >= t.firstNewSlot {
			known.slot += shift
			t.nextSlot = max(t.nextSlot, known.slot+1)
		}
	}
}

// gatherTerms adds the spans' core.Span.Terms to masks, reading each different part once, and returns their bits.
func (c *change) gatherTerms(masks map[int64]int64, t *traceChange, spans []*storedSpan) (all int64) {
	// holding has the bits of the spans that hold a part, and of those whose model said it.
	type holding struct {
		text          string
		spans, saidBy int64
	}
	holders := map[core.Digest]holding{}
	hasher := termHasherOf(c.project)
	var held holding
	emitSaid := func(term []byte) { masks[hasher.hash(term)] |= held.saidBy }
	emit := func(term []byte) {
		masks[hasher.hash(term)] |= held.spans
		if held.saidBy != 0 {
			c.tokenizer.EmitSaid(term, emitSaid)
		}
	}
	var parts []*core.Part
	for _, span := range spans {
		own := t.spans[span.SpanID].slot.bit()
		all |= own
		held = holding{spans: own}
		for _, caption := range span.Captions() {
			c.tokenizer.Text(caption, emit)
		}
		parts = span.AppendSearchable(parts[:0], c.indexLimit)
		for _, part := range parts {
			known := holders[part.Digest]
			holders[part.Digest] = holding{part.JSON, known.spans | own, known.saidBy}
		}
		for _, part := range span.AppendSaid(parts[:0], c.indexLimit) {
			known := holders[part.Digest]
			holders[part.Digest] = holding{part.JSON, known.spans, known.saidBy | own}
		}
	}
	for _, held = range holders {
		c.tokenizer.JSON(held.text, emit)
	}
	return all
}

// storedPassages reads the passages that the new spans go into.
func (c *change) storedPassages(ctx context.Context) (map[Key]passage, error) {
	stored := map[Key]passage{}
	for _, t := range c.traces {
		for id := range t.newSpans {
			if number := t.spans[id].slot.passage(); slotOf(number, 1) < t.firstNewSlot {
				stored[Key{t.ID, number.id()}] = passage{}
			}
		}
	}
	if len(stored) == 0 {
		return stored, nil
	}
	var key Key
	var read passage
	query := c.selectFrom(Passages, "trace, id, terms, masks", c.withKeys(slices.Collect(maps.Keys(stored))))
	return stored, c.querier.Query(ctx, query, []any{&key.Trace, &key.ID, &read.terms, &read.masks}, func() error {
		stored[key] = read
		read = passage{}
		return nil
	})
}
