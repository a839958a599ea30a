package badgerstore

import (
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A large commit files its chunks: their values go to a chunk file, and their keys get the address. One that
// has been compressed lies there alone. The others share bundles, which are compressed whole, since short
// chunks of neighbouring runs are much alike.
const (
	// leastFiledBytes is what makes a commit large. A small one leaves all in Badger, and so needs one sync less.
	leastFiledBytes = 64 << 10
	// bundleBytes is where a bundle is closed. A larger one takes less disk, and makes a run slower to open.
	bundleBytes = 16 << 10
	// mostFiledChunks is how many of a partition's addresses fit in one transaction with its head.
	mostFiledChunks = transactionBytes / leastEntryBytes
)

// fileable is a chunk that may be filed.
type fileable struct {
	keyValue
	isAlone bool
	// owner learns the address.
	owner *partition
}

// chunkAddress is the value of a filed chunk's key.
type chunkAddress struct {
	chunkfile.Address
	// offset is where in its bundle the chunk is, unless it is alone.
	offset  int
	isAlone bool
}

func codeAddress(c *codec.Codec, a *chunkAddress) {
	codec.Integer(c, &a.At, &a.Length)
	codec.Integer(c, &a.Checksum)
	if a.isAlone = c.Flag(a.isAlone); !a.isAlone {
		codec.Integer(c, &a.offset)
	}
}

// addressOf reads the value of a chunk's key.
func addressOf(value []byte) (a chunkAddress, isFiled bool) {
	if len(value) == 0 || value[0] != filedChunk {
		return a, false
	}
	codeAddress(codec.Reader(reuse.String(value[1:])), &a)
	return a, true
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
	*fileable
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
	t.makeRoom(len(chunks) * leastEntryBytes)
	t.bytes += len(chunks) * leastEntryBytes
	for i := range chunks {
		chunk := &chunks[i]
		if chunk.isAlone {
			t.setAddress(chunk, chunkAddress{Address: t.file(chunk.value), isAlone: true})
			continue
		}
		t.filer.bundled = append(t.filer.bundled, bundledChunk{chunk, len(t.filer.bundle.Out)})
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
	address := t.file(filer.packer.compress(filer.bundle.Out))
	for _, chunk := range filer.bundled {
		t.setAddress(chunk.fileable, chunkAddress{Address: address, offset: chunk.offset})
	}
	filer.bundle.Out, filer.bundled = filer.bundle.Out[:0], reuse.Emptied(filer.bundled)
}

func (t *transactions) file(content []byte) (address chunkfile.Address) {
	if t.err == nil {
		address, t.err = t.filer.Add(content)
		t.filedTo = address.End() // in the ledger
	}
	return address
}

func (t *transactions) setAddress(chunk *fileable, address chunkAddress) {
	c := codec.Codec{Out: append(make([]byte, 0, 24), filedChunk)}
	codeAddress(&c, &address)
	t.setCounted(chunk.key, c.Out)
	chunk.owner.addresses.add(chunk.key, c.Out)
}
