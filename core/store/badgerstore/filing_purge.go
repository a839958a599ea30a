package badgerstore

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/core/store/codec"
)

// What a purge gathers before it acts, so that its memory does not grow with the store.
const (
	mostDoomedChunks = 1 << 17
	mostSparedChunks = 512
)

// eraseFiled erases the filed chunks under some prefixes. Writes wait for one file at a time.
func (s *Store) eraseFiled(ctx context.Context, prefixes [][]byte) error {
	byFile, count := map[int64][]chunkAddress{}, 0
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
		for _, doomed := range byFile {
			if err := s.eraseFromFile(ctx, doomed); err != nil {
				return err
			}
		}
		clear(byFile)
		count = 0
	}
	return nil
}

// eraseFromFile erases whole bundles, so the other chunks in them move to Badger first.
func (s *Store) eraseFromFile(ctx context.Context, doomed []chunkAddress) error {
	var addresses []chunkfile.Address
	doomedOffsets := map[chunkfile.Address][]int{}
	for _, chunk := range doomed {
		addresses = append(addresses, chunk.Address)
		if !chunk.isAlone {
			doomedOffsets[chunk.Address] = append(doomedOffsets[chunk.Address], chunk.offset)
		}
	}
	err := s.spareOthers(ctx, doomedOffsets)
	if err == nil {
		err = s.replaceFiles(ctx, func(dir chunkfile.Dir) error { return dir.Erase(addresses) })
	}
	if errors.Is(err, chunkfile.ErrDamaged) {
		return s.damaged("its file %s is missing, or has a part that cannot be read", doomed[0].FileName())
	}
	return err
}

// replaceFiles runs a job that replaces or deletes chunk files. One that is open would stay on the disk, or on
// Windows make the job fail.
func (s *Store) replaceFiles(ctx context.Context, job func(chunkfile.Dir) error) error {
	return s.exclusively(ctx, func(*writer) error {
		s.filed.CloseFiles()
		defer s.filed.forget()
		return job(s.filed.Dir)
	})
}

// spareOthers returns when no reader needs some bundles any more.
func (s *Store) spareOthers(ctx context.Context, doomedOffsets map[chunkfile.Address][]int) error {
	var spared []keyValue
	for bundle, offsets := range doomedOffsets {
		others, err := reading(s, func(v *snapshot) ([]keyValue, error) { return v.othersIn(bundle, offsets) })
		spared = append(spared, others...)
		if err == nil && len(spared) >= mostSparedChunks {
			spared, err = nil, s.moveToBadger(ctx, spared)
		}
		if err != nil {
			return err
		}
	}
	return s.moveToBadger(ctx, spared)
}

func (s *Store) moveToBadger(ctx context.Context, chunks []keyValue) error {
	if len(chunks) == 0 {
		return nil
	}
	return s.updateForAll(ctx, func(out *transactions) { out.setChunks(chunks, nil, nil) })
}

// othersIn returns the chunks that still live in a bundle, but for those at some offsets. A purge that was
// interrupted may have moved some, and a later one dropped them.
func (v *snapshot) othersIn(bundle chunkfile.Address, offsets []int) (others []keyValue, err error) {
	content, err := v.store.filed.appendBundle(nil, bundle)
	if errors.Is(err, chunkfile.ErrErased) {
		return nil, nil
	}
	for c := codec.Reader(reuse.String(content)); c.In != "" && err == nil; {
		isDoomed := slices.Contains(offsets, len(content)-len(c.In))
		var key, value string
		codeBundled(c, &key, &value)
		if isDoomed {
			continue
		}
		err = v.get([]byte(key), func(stored []byte) {
			if _, isFiled := addressOf(stored); isFiled {
				others = append(others, keyValue{[]byte(key), []byte(value)})
			}
		})
	}
	return others, err
}
