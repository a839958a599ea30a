package sqlstore

import (
	"context"
	"math/bits"
	"runtime"
	"sync"
)

// A passage is the text index's document: the different terms of up to 63 spans of one run, each
// with a mask that has a bit for every span that holds it. A history that all of them repeat is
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

// passage has the terms of each mask together. starts has the place of each mask's first, counted from one.
type passage struct {
	terms         Terms
	masks, starts []int64
}

func (p passage) all(yield func(term Term, mask int64) bool) {
	place, group := int64(0), -1
	for term := range p.terms.All {
		if place++; group+1 < len(p.starts) && p.starts[group+1] == place {
			group++
		}
		if !yield(term, p.masks[group]) {
			return
		}
	}
}

type numberedPassage struct {
	number serial
	passage
}

// putText writes the new spans' blocks and passages. That is most of a transaction's work, and one
// lane may be all that there is, so it uses every core.
func (c *change) putText(ctx context.Context) error {
	stored, err := c.storedPassages(ctx)
	if err != nil {
		return err
	}
	todo := make(chan *traceChange, len(c.traces))
	for _, t := range c.traces {
		if len(t.newSpans) > 0 {
			todo <- t
		}
	}
	close(todo)
	var workers sync.WaitGroup
	var putting sync.Mutex
	put := func(table *Table, t *traceChange, number serial, values ...any) {
		putting.Lock()
		defer putting.Unlock()
		c.put(table, t, number.id(), values...)
	}
	for range min(len(todo), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			indexer := newIndexer(c.project, c.indexLimit)
			for t := range todo {
				for number, spans := range t.byPassage(stored) {
					next := indexer.add(stored[Key{t.ID, number.id()}], t, spans)
					put(Passages, t, number, next.terms, next.masks, next.starts)
					if t.lastPassage == nil || number >= t.lastPassage.number {
						t.lastPassage = &numberedPassage{number, next}
					}
				}
				for _, block := range t.blocks.written {
					put(Blocks, t, block.number, block.values()...)
				}
			}
		})
	}
	workers.Wait()
	return nil
}

// byPassage gives the new spans their final slots, and divides them.
func (t *traceChange) byPassage(stored map[Key]passage) map[serial][]*storedSpan {
	if last := t.firstNewSlot.passage(); stored[Key{t.ID, last.id()}].terms.Len() >= fullPassage {
		t.skipTo(slotOf(last+1, 1))
	}
	divided := map[serial][]*storedSpan{}
	for id, span := range t.newSpans {
		number := t.spans[id].slot.passage()
		divided[number] = append(divided[number], span)
	}
	return divided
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

// storedPassages returns the passages that the new spans go into.
func (c *change) storedPassages(ctx context.Context) (map[Key]passage, error) {
	stored := map[Key]passage{}
	var unread []Key
	for _, t := range c.traces {
		for id := range t.newSpans {
			number := t.spans[id].slot.passage()
			if slotOf(number, 1) >= t.firstNewSlot {
				continue
			}
			key := Key{t.ID, number.id()}
			if t.lastPassage != nil && t.lastPassage.number == number {
				stored[key] = t.lastPassage.passage
			} else if _, isListed := stored[key]; !isListed {
				stored[key] = passage{}
				unread = append(unread, key)
			}
		}
	}
	if len(unread) == 0 {
		return stored, nil
	}
	var key Key
	var read passage
	query := c.selectFrom(Passages, "trace, id, terms, masks, starts", c.withKeys(unread))
	into := []any{&key.Trace, &key.ID, &read.terms, &read.masks, &read.starts}
	return stored, c.querier.Query(ctx, query, into, func() error {
		stored[key] = read
		read = passage{}
		return nil
	})
}
