package badgerstore

import (
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A large commit files its chunks: their values go to a chunk file, and their keys get the place. One that
// has been compressed lies there alone. The others share bundles, which are compressed whole, since short
// chunks of neighbouring runs are much alike.
const (
	// leastFiledBytes is what makes a commit large. A small one leaves all in Badger, and so needs one sync less.
	leastFiledBytes = 64 << 10
	// bundleBytes is where a bundle is closed. A larger one takes less disk, and makes a run slower to open.
	bundleBytes = 16 << 10
	// mostFiledChunks is how many of a partition's places fit in one transaction with its head.
	mostFiledChunks = transactionBytes / placeEntryBytes
	placeEntryBytes = entryOverhead + 36
)

// fileable is a chunk that may be filed.
type fileable struct {
	keyValue
	isAlone bool
}

// chunkPlace is the value of a filed chunk's key.
type chunkPlace struct {
	chunkfile.Place
	// offset is where in its bundle the chunk is, unless it is alone.
	offset  int
	isAlone bool
}

func codePlace(c *codec.Codec, p *chunkPlace) {
	codec.Integer(c, &p.At, &p.Length)
	codec.Integer(c, &p.Checksum)
	if p.isAlone = c.Flag(p.isAlone); !p.isAlone {
		codec.Integer(c, &p.offset)
	}
}

// placeOf reads the value of a chunk's key.
func placeOf(value []byte) (p chunkPlace, isFiled bool) {
	if len(value) == 0 || value[0] != filedChunk {
		return p, false
	}
	codePlace(codec.Reader(reuse.String(value[1:])), &p)
	return p, true
}

// codeBundled codes one chunk of a bundle. It has its key, so that a purge can find those that must stay.
func codeBundled(c *codec.Codec, key, value *string) { codec.Text(c, key, value) }

// filer is the writer's end of the chunk files.
type filer struct {
	*chunkfile.Writer
	packer packer
	// bundle is the one that is open, and bundled has its chunks.
	bundle  codec.Codec
	bundled []bundledChunk
}

type bundledChunk struct {
	key    []byte
	offset int
}

func (c *commit) isWorthFiling() bool {
	bytes := 0
	for _, f := range c.partitions {
		for _, chunk := range f.fileable {
			bytes += len(chunk.value)
		}
	}
	return bytes >= leastFiledBytes
}

// fileChunks leaves the transaction open for the head that counts them. A filed chunk therefore has either
// an owner that a purge will find, or lies past the ledger's filedTo.
func (t *transactions) fileChunks(chunks []fileable) {
	for _, chunk := range chunks {
		t.bytes += placeEntryBytes
		if chunk.isAlone {
			t.setPlace(chunk.key, chunkPlace{Place: t.file(chunk.value), isAlone: true})
			continue
		}
		t.filer.bundled = append(t.filer.bundled, bundledChunk{chunk.key, len(t.filer.bundle.Out)})
		codeBundled(&t.filer.bundle, new(reuse.String(chunk.key)), new(reuse.String(chunk.value)))
		if len(t.filer.bundle.Out) >= bundleBytes {
			t.closeBundle()
		}
	}
}

func (t *transactions) closeBundle() {
	filer := &t.filer
	if len(filer.bundled) == 0 {
		return
	}
	place := t.file(filer.packer.compress(filer.bundle.Out))
	for _, chunk := range filer.bundled {
		t.setPlace(chunk.key, chunkPlace{Place: place, offset: chunk.offset})
	}
	filer.bundle.Out, filer.bundled = filer.bundle.Out[:0], reuse.Emptied(filer.bundled)
}

func (t *transactions) file(content []byte) (place chunkfile.Place) {
	if t.err == nil {
		place, t.err = t.filer.Add(content)
		t.filedTo = t.filer.End()
	}
	return place
}

// setPlace is set for a chunk whose bytes have been counted.
func (t *transactions) setPlace(key []byte, place chunkPlace) {
	c := codec.Codec{Out: append(make([]byte, 0, 24), filedChunk)}
	codePlace(&c, &place)
	if t.err == nil {
		t.err = t.txn.Set(key, c.Out)
	}
}
