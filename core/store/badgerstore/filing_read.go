package badgerstore

import (
	"errors"
	"sync"

	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// getChunk is get for the key of a chunk, wherever its value is.
func (v *snapshot) getChunk(key []byte, use func(value []byte)) error {
	if value := v.recentChunk(key); value != nil {
		use(value)
		return nil
	}
	var address chunkAddress
	isFiled := false
	err := v.get(key, func(value []byte) {
		if address, isFiled = addressOf(value); !isFiled {
			use(value)
		}
	})
	if err != nil || !isFiled {
		return err
	}
	value, err := v.store.filed.chunk(key, address)
	if errors.Is(err, chunkfile.ErrDamaged) || errors.Is(err, chunkfile.ErrErased) {
		if v.onBadFile != nil {
			v.onBadFile(address.FileName())
		}
		return nil // the caller knows what is missing
	}
	if err == nil {
		use(value)
	}
	return err
}

// recentChunk returns a chunk's value if it still lies where the head cache says. A sweep goes by Badger alone,
// since it may be checking that.
func (v *snapshot) recentChunk(key []byte) (value []byte) {
	if v.cursors != nil || key[0] != partitionPrefix {
		return nil
	}
	if address, isKnown := v.store.heads.address(key); isKnown {
		value, _ = v.store.filed.chunk(key, address)
	}
	return value
}

// filed is the readers' end of the chunk files.
type filed struct {
	chunkfile.Reader
	// recent has the bundles that were read last, by their checksums. A list reads neighbours in turn.
	recent [256]openBundle
}

// openBundle keeps its memory for the next bundle, since filling new memory costs as much as inflating.
type openBundle struct {
	mu      sync.Mutex
	address chunkfile.Address
	content []byte
}

func (f *filed) chunk(key []byte, address chunkAddress) ([]byte, error) {
	if address.isAlone {
		return f.Read(address.Address)
	}
	bundle := &f.recent[address.Checksum%uint32(len(f.recent))]
	bundle.mu.Lock()
	defer bundle.mu.Unlock()
	if bundle.address != address.Address {
		content, err := f.appendBundle(bundle.content[:0], address.Address)
		if err != nil {
			bundle.address = chunkfile.Address{}
			return nil, err
		}
		bundle.address, bundle.content = address.Address, content
	}
	var found, value string
	codeBundled(codec.Reader(reuse.String(bundle.content[min(address.offset, len(bundle.content)):])), &found, &value)
	if found != string(key) {
		return nil, chunkfile.ErrDamaged
	}
	return []byte(value), nil
}

// forget drops the open files and the unpacked bundles, so that the next reads go to the disk.
func (f *filed) forget() {
	f.CloseFiles()
	for i := range f.recent {
		bundle := &f.recent[i]
		bundle.mu.Lock()
		bundle.address = chunkfile.Address{}
		bundle.mu.Unlock()
	}
}

func (f *filed) appendBundle(out []byte, address chunkfile.Address) ([]byte, error) {
	frame, err := f.Read(address)
	if err != nil {
		return nil, err
	}
	return decoder().DecodeAll(frame, out)
}
