package badgerstore

import (
	"context"

	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
)

// mostDoomedChunks is what a purge gathers before it acts, so that its memory does not grow with the store.
const mostDoomedChunks = 1 << 18

// eraseFiled erases the filed chunks under some prefixes.
func (s *Store) eraseFiled(ctx context.Context, prefixes [][]byte) error {
	byFile, count := map[int64][]chunkfile.Address{}, 0
	note := func(_, value []byte) error {
		if address, isFiled := addressOf(value); isFiled {
			byFile[address.File()] = append(byFile[address.File()], address)
			count++
		}
		return nil
	}
	for i, prefix := range prefixes {
		if err := s.read(func(v *snapshot) error { return v.scan(prefix, note) }); err != nil {
			return err
		}
		if count < mostDoomedChunks && i < len(prefixes)-1 {
			continue
		}
		for file, doomed := range byFile {
			if err := s.pack(chunkfile.Packing{File: file, Erased: doomed, Proceed: ctx.Err}); err != nil {
				return err
			}
		}
		clear(byFile)
		count = 0
	}
	return nil
}
