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
	var place chunkPlace
	isFiled := false
	err := v.get(key, func(value []byte) {
		if place, isFiled = placeOf(value); !isFiled {
			use(value)
		}
	})
	if err != nil || !isFiled {
		return err
	}
	value, err := v.store.filed.chunk(place)
	if errors.Is(err, chunkfile.ErrDamaged) || errors.Is(err, chunkfile.ErrErased) {
		return nil // the caller knows what is missing
	}
	if err == nil {
		use(value)
	}
	return err
}

// filed is the readers' end of the chunk files.
type filed struct {
	chunkfile.Dir
	// recent has the bundles that were read last, by their checksums. A list reads neighbours in turn.
	recent [64]openBundle
}

// openBundle keeps its memory for the next bundle, since filling new memory costs as much as inflating.
type openBundle struct {
	mu      sync.Mutex
	place   chunkfile.Place
	content []byte
}

func (f *filed) chunk(place chunkPlace) ([]byte, error) {
	if place.isAlone {
		return f.Read(place.Place)
	}
	bundle := &f.recent[place.Checksum%uint32(len(f.recent))]
	bundle.mu.Lock()
	defer bundle.mu.Unlock()
	if bundle.place != place.Place {
		content, err := f.appendBundle(bundle.content[:0], place.Place)
		if err != nil {
			bundle.place = chunkfile.Place{}
			return nil, err
		}
		bundle.place, bundle.content = place.Place, content
	}
	var key, value string
	codeBundled(codec.Reader(reuse.String(bundle.content[place.offset:])), &key, &value)
	return []byte(value), nil
}

func (f *filed) appendBundle(out []byte, place chunkfile.Place) ([]byte, error) {
	frame, err := f.Read(place)
	if err != nil {
		return nil, err
	}
	return decoder().DecodeAll(frame, out)
}
