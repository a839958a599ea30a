package badgerstore

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A large commit files its compressed chunks: their values go to a chunk file, and their keys get the place.
const (
	// leastFiledBytes is what makes a commit large. A small one leaves all in Badger, and so needs one sync less.
	leastFiledBytes = 64 << 10
	// mostFiledChunks is how many of a partition's places fit in one transaction with its head.
	mostFiledChunks = transactionBytes / placeEntryBytes
	placeEntryBytes = entryOverhead + 32
)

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
func (t *transactions) fileChunks(chunks []keyValue) {
	for i := 0; i < len(chunks) && t.err == nil; i++ {
		var place chunkfile.Place
		place, t.err = t.filer.Add(chunks[i].value)
		c := codec.Codec{Out: append(make([]byte, 0, 16), filedChunk)}
		codePlace(&c, &place)
		t.set(chunks[i].key, c.Out)
	}
	t.filedTo = t.filer.End()
}

func codePlace(c *codec.Codec, p *chunkfile.Place) {
	codec.Integer(c, &p.At, &p.Length)
	codec.Integer(c, &p.Checksum)
}

// placeOf reads the value of a chunk's key.
func placeOf(value []byte) (p chunkfile.Place, isFiled bool) {
	if len(value) == 0 || value[0] != filedChunk {
		return p, false
	}
	codePlace(codec.Reader(reuse.String(value[1:])), &p)
	return p, true
}

// getChunk is get for the key of a chunk, wherever its value is.
func (v *snapshot) getChunk(key []byte, use func(value []byte)) error {
	var place chunkfile.Place
	isFiled := false
	err := v.get(key, func(value []byte) {
		if place, isFiled = placeOf(value); !isFiled {
			use(value)
		}
	})
	if err != nil || !isFiled {
		return err
	}
	value, err := v.store.chunkFiles.Read(place)
	if value != nil {
		use(value)
	}
	return err
}

// eraseFiled erases the filed chunks under some prefixes. Writes wait for one file at a time.
func (s *Store) eraseFiled(ctx context.Context, prefixes [][]byte) error {
	byFile := map[int64][]chunkfile.Place{}
	note := func(_, value []byte) error {
		if place, isFiled := placeOf(value); isFiled {
			byFile[place.File()] = append(byFile[place.File()], place)
		}
		return nil
	}
	for _, prefix := range prefixes {
		if err := s.read(func(v *snapshot) error { return v.scan(prefix, note) }); err != nil {
			return err
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if err := s.exclusively(ctx, func(*writer) error { return s.chunkFiles.Erase(byFile[file]) }); err != nil {
			return err
		}
	}
	return nil
}
