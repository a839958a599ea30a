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
	byFile, count := map[int64][]chunkPlace{}, 0
	note := func(_, value []byte) error {
		if place, isFiled := placeOf(value); isFiled {
			byFile[place.File()] = append(byFile[place.File()], place)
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
func (s *Store) eraseFromFile(ctx context.Context, doomed []chunkPlace) error {
	var places []chunkfile.Place
	doomedOffsets := map[chunkfile.Place][]int{}
	for _, chunk := range doomed {
		places = append(places, chunk.Place)
		if !chunk.isAlone {
			doomedOffsets[chunk.Place] = append(doomedOffsets[chunk.Place], chunk.offset)
		}
	}
	if err := s.spareOthers(ctx, doomedOffsets); err != nil {
		return err
	}
	return s.exclusively(ctx, func(*writer) error { return s.filed.Erase(places) })
}

// spareOthers returns when no reader needs some bundles any more.
func (s *Store) spareOthers(ctx context.Context, doomedOffsets map[chunkfile.Place][]int) error {
	var spared []keyValue
	move := func() error {
		defer func() { spared = nil }()
		return s.updateForAll(ctx, func(out *transactions) { out.setChunks(spared, nil, nil) })
	}
	for bundle, offsets := range doomedOffsets {
		others, err := reading(s, func(v *snapshot) ([]keyValue, error) { return v.othersIn(bundle, offsets) })
		spared = append(spared, others...)
		if err == nil && len(spared) >= mostSparedChunks {
			err = move()
		}
		if err != nil {
			return err
		}
	}
	return move()
}

// othersIn returns the chunks that still live in a bundle, but for those at some offsets. A purge that was
// interrupted may have moved some, and a later one dropped them.
func (v *snapshot) othersIn(bundle chunkfile.Place, offsets []int) (others []keyValue, err error) {
	content, err := v.store.filed.appendBundle(nil, bundle)
	switch {
	case errors.Is(err, chunkfile.ErrErased):
		return nil, nil
	case errors.Is(err, chunkfile.ErrDamaged):
		return nil, v.store.damaged("some records in its chunk file %d cannot be read", bundle.File())
	}
	for c := codec.Reader(reuse.String(content)); c.In != "" && err == nil; {
		isDoomed := slices.Contains(offsets, len(content)-len(c.In))
		var key, value string
		codeBundled(c, &key, &value)
		if isDoomed {
			continue
		}
		err = v.get([]byte(key), func(stored []byte) {
			if _, isFiled := placeOf(stored); isFiled {
				others = append(others, keyValue{[]byte(key), []byte(value)})
			}
		})
	}
	return others, err
}
