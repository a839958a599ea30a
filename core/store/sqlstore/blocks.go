package sqlstore

import (
	"context"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// A block holds parts that one commit brought to one trace, compressed together.
// A span refers to a part by a number: the block's, then the part's place in it.
const (
	placeBits = 16
	// blockBytes ends a block, so that reading one step does not read its whole run.
	blockBytes = 128 << 10
	// smallBlock is the compressed size up to which a block is the row's body, and is read to learn its
	// parts' digests. A larger one is the details, and has its digests beside it.
	smallBlock = 16 << 10
)

// serial numbers a trace's blocks, and its passages.
type serial uint64

func (s serial) id() string { return strconv.FormatUint(uint64(s), 10) }

func serialOf(id string) serial {
	n, _ := strconv.ParseUint(id, 10, 64) // only id makes these
	return serial(n)
}

// partDigest identifies a part's redacted text among servers and across restarts.
type partDigest [16]byte

func digestOf(part string) partDigest {
	sum := sha256.Sum256(reuse.Bytes(part))
	return partDigest(sum[:])
}

func (t *traceState) learnBlock(number serial, body, digests string) error {
	parts, err := tight.decompress(body)
	for place, part := range parts {
		t.parts[digestOf(part.JSON)] = uint64(number)<<placeBits | uint64(place)
	}
	const size = len(partDigest{})
	for place := range len(digests) / size {
		t.parts[partDigest([]byte(digests[place*size:][:size]))] = uint64(number)<<placeBits | uint64(place)
	}
	t.nextBlock = max(t.nextBlock, number+1)
	return err
}

type newBlock struct {
	number  serial
	parts   []string
	size    int
	digests []byte
}

func (b *newBlock) isFull() bool { return b.size >= blockBytes || len(b.parts) == 1<<placeBits }

func (b *newBlock) values() []any {
	compressed := tight.compress(b.parts)
	if len(compressed) <= smallBlock {
		return []any{compressed, "", ""}
	}
	return []any{"", reuse.String(b.digests), compressed}
}

// blockWriter numbers the parts of the spans being written, and gathers those that the trace lacks.
type blockWriter struct {
	trace   *traceState
	numbers map[core.Digest]uint64
	written []*newBlock
	// used lists the blocks that the current span refers to, with repeats.
	used []serial
}

// NumberOf implements codec.PartTable.
func (w *blockWriter) NumberOf(part *core.Part) uint64 {
	number, met := w.numbers[part.Digest]
	if !met {
		if w.numbers == nil {
			w.numbers = map[core.Digest]uint64{}
		}
		number = w.store(part.JSON)
		w.numbers[part.Digest] = number
	}
	w.used = append(w.used, serial(number>>placeBits))
	return number
}

// Part implements codec.PartTable.
func (*blockWriter) Part(uint64) *core.Part { return nil }

func (w *blockWriter) store(text string) uint64 {
	digest := digestOf(text)
	if number, stored := w.trace.parts[digest]; stored {
		return number
	}
	if len(w.written) == 0 || w.written[len(w.written)-1].isFull() {
		w.written = append(w.written, &newBlock{number: w.trace.nextBlock})
		w.trace.nextBlock++
	}
	b := w.written[len(w.written)-1]
	number := uint64(b.number)<<placeBits | uint64(len(b.parts))
	b.parts = append(b.parts, text)
	b.size += len(text)
	b.digests = append(b.digests, digest[:]...)
	w.trace.parts[digest] = number
	return number
}

// readBlocks is the blocks of one trace that have been read.
type readBlocks map[serial]partList

// NumberOf implements codec.PartTable.
func (readBlocks) NumberOf(*core.Part) uint64 { panic("sqlstore: writing to blocks that were read") }

// Part implements codec.PartTable.
func (r readBlocks) Part(number uint64) *core.Part {
	return r[serial(number>>placeBits)].Part(number % (1 << placeBits))
}

func (r readBlocks) add(id, compressed string) (err error) {
	r[serialOf(id)], err = tight.decompress(compressed)
	return err
}

// fill reads the blocks that spans refer to, and gives the spans their payloads.
func (v *view) fill(ctx context.Context, spans []storedSpan) error {
	blocks := map[string]readBlocks{}
	// wanted has the version of a span that refers to each block. A later block is another run's of the same id.
	wanted := map[Key]int64{}
	for i := range spans {
		trace := v.traceKey(spans[i].TraceID)
		if blocks[trace] == nil {
			blocks[trace] = readBlocks{}
		}
		used, _ := spans[i].blocks()
		for _, number := range used {
			wanted[Key{trace, number.id()}] = spans[i].version
		}
	}
	if len(wanted) > 0 {
		var key Key
		var version int64
		var compressed string
		columns := "trace, id, version, body || details"
		if v.isFormer {
			columns = "trace, id, version, details"
		}
		query := v.selectFrom(Blocks, columns, v.withKeys(slices.Collect(maps.Keys(wanted))))
		err := v.querier.Query(ctx, query, []any{&key.Trace, &key.ID, &version, &compressed}, func() error {
			if version <= wanted[key] {
				delete(wanted, key)
			}
			return blocks[key.Trace].add(key.ID, compressed)
		})
		if err != nil {
			return err
		}
	}
	if len(wanted) > 0 {
		return errTorn
	}
	for i := range spans {
		if err := v.decodeDetails(&spans[i], blocks[v.traceKey(spans[i].TraceID)]); err != nil {
			return err
		}
	}
	return nil
}
