package badgerstore

import (
	"errors"

	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A commit files its chunks: their values go to a chunk file, and their keys get the address.
const (
	// A commit with less than leastFiledBytes leaves all in Badger, and so needs one sync less.
	leastFiledBytes = 8 << 10
	// mostFiledChunks is how many of a partition's addresses fit in one transaction with its head.
	mostFiledChunks = transactionBytes / leastEntryBytes
)

// newChunks are those that a commit adds to one partition or document.
type newChunks struct {
	inBadger, fileable []keyValue
	// addresses learns where the fileable ones went.
	addresses *addressList
}

func codeAddress(c *codec.Codec, a *chunkfile.Address) {
	codec.Integer(c, &a.At, &a.Length)
	c.Hash(&a.Checksum)
}

// addressValue is the value of a filed chunk's key.
func addressValue(a chunkfile.Address) []byte {
	c := codec.Codec{Out: append(make([]byte, 0, 16), filedChunk)}
	codeAddress(&c, &a)
	return c.Out
}

// addressOf reads the value of a chunk's key.
func addressOf(value []byte) (a chunkfile.Address, isFiled bool) {
	if len(value) == 0 || value[0] != filedChunk {
		return a, false
	}
	codeAddress(codec.Reader(reuse.String(value[1:])), &a)
	return a, true
}

// isFileable is false for the head stream, whose keys are written over: a purge would not find their old addresses.
func isFileable(key []byte) bool {
	return key[0] == partitionPrefix && len(key) == chunkKeyBytes && sectionOfKey(key) != streamSections[headStream]
}

func (c *commit) isWorthFiling() bool {
	bytes := 0
	for _, f := range c.partitions {
		for _, chunk := range f.chunks.fileable {
			bytes += len(chunk.value)
		}
	}
	return bytes >= leastFiledBytes
}

// fileChunks leaves the transaction open for the head that counts them. A filed chunk therefore has either
// an owner that a purge will find, or lies past the ledger's filedTo.
func (t *transactions) fileChunks(chunks *newChunks) {
	t.makeRoom(len(chunks.fileable) * leastEntryBytes)
	t.bytes += len(chunks.fileable) * leastEntryBytes
	for i := 0; i < len(chunks.fileable) && t.err == nil; i++ {
		chunk := chunks.fileable[i]
		var address chunkfile.Address
		address, t.err = t.store.filer.Add(chunk.value)
		t.filedTo = address.End() // in the ledger
		value := addressValue(address)
		t.setCounted(chunk.key, value)
		chunks.addresses.add(chunk.key, value)
	}
	t.store.filer.Break()
}

// getChunk is get for the key of a chunk, wherever its value is.
func (v *snapshot) getChunk(key []byte, use func(value []byte)) error {
	address, isFiled := v.recentAddress(key)
	if !isFiled {
		err := v.get(key, func(value []byte) {
			if address, isFiled = addressOf(value); !isFiled {
				use(value)
			}
		})
		if err != nil || !isFiled {
			return err
		}
	}
	value, err := v.store.filed.Read(address)
	if errors.Is(err, chunkfile.ErrDamaged) {
		if v.onBadFile != nil {
			v.onBadFile(chunkfile.NameOf(address.File()))
		}
		return nil // the caller knows what is missing
	}
	if err == nil {
		use(value)
	}
	return err
}

// recentAddress asks the head cache. A sweep goes by Badger alone, since it may be checking that.
func (v *snapshot) recentAddress(key []byte) (_ chunkfile.Address, isKnown bool) {
	if v.cursors != nil || key[0] != partitionPrefix {
		return chunkfile.Address{}, false
	}
	return v.store.heads.address(key)
}
