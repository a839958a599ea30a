package badgerstore

import (
	"cmp"
	"context"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// CountTerms implements core.Ranker. It counts partitions.
func (s *Store) CountTerms(
	ctx context.Context, project string, of core.Signal, terms []string, sure int,
) (core.TermCounts, error) {
	holding := spanStream
	if of == core.SignalLog {
		holding = logStream
	}
	return searching(ctx, s, project, holding, nil, func(s *search) (core.TermCounts, error) {
		return s.countTerms(s.hashed(terms), sure)
	})
}

// Reading a common term costs the most and tells the least. So once a term has enoughHolders among
// at least leastSample partitions, its count among the rest is estimated.
const (
	enoughHolders = 24
	leastSample   = index.ShardSize / 4
)

// countTerms reads the shards from the newest, in rounds that double, each for the terms that are left.
func (s *search) countTerms(terms []index.Term, sure int) (core.TermCounts, error) {
	shards, total, err := s.chosenShards()
	slices.Reverse(shards)
	counts := core.TermCounts{Total: total, Holders: make([]int, len(terms))}
	// places has the index in counts of each of terms.
	places := make([]int, len(terms))
	for i := range places {
		places[i] = i
	}
	var mu sync.Mutex
	for size, sample := 1, 0; len(shards) > 0 && len(terms) > 0 && err == nil; size *= 2 {
		round := shards[:min(size, len(shards))]
		shards = shards[len(round):]
		err = s.inParallel(round, func(shard chosenShard) error {
			return s.store.index.Holders(s.ctx, shard.number, terms, func(term int, partitions *index.Bitmap) {
				mu.Lock()
				defer mu.Unlock()
				counts.Holders[places[term]] += countCommon(partitions, shard.places)
			})
		})
		for _, shard := range round {
			sample += shard.count
		}
		kept := 0
		for i, place := range places {
			holders := counts.Holders[place]
			if sample >= leastSample && (holders >= enoughHolders || place >= sure) {
				counts.Holders[place] = holders * total / sample
				continue
			}
			terms[kept], places[kept] = terms[i], place
			kept++
		}
		terms, places = terms[:kept], places[:kept]
	}
	return counts, err
}

func countCommon(a, b *index.Bitmap) (count int) {
	for group := range a {
		count += bits.OnesCount64(a[group] & b[group])
	}
	return count
}

// hashed returns the terms as the index has them for the search's stream.
func (s *search) hashed(terms []string) []index.Term {
	var text []byte
	if s.stream == logStream {
		text = append(text, logWordTerm)
	}
	hashes, prefix := make([]index.Term, len(terms)), len(text)
	for i, term := range terms {
		text = append(text[:prefix], term...)
		hashes[i] = index.TermOf(text)
	}
	return hashes
}

// chosenShard is the chosen partitions of one shard.
type chosenShard struct {
	number int
	places *index.Bitmap
	// count is how many they are, and before how many the shards before it have.
	count, before int
}

// chosenShards returns the shards that have chosen partitions, and how many those are.
func (s *search) chosenShards() (shards []chosenShard, total int, err error) {
	chosen, err := s.choose()
	for number, places := range chosen {
		if places != nil {
			shard := chosenShard{number: number, places: places, count: places.Count(), before: total}
			shards = append(shards, shard)
			total += shard.count
		}
	}
	return shards, total, err
}

// mostReaders bounds the cores and the memory that one search takes.
const mostReaders = 4

// inParallel calls read with each shard, from several goroutines.
func (s *search) inParallel(shards []chosenShard, read func(chosenShard) error) (err error) {
	var taken atomic.Int64
	readSome := func() (_ struct{}, err error) {
		for err == nil {
			next := int(taken.Add(1)) - 1
			if next >= len(shards) {
				break
			}
			err = cmp.Or(read(shards[next]), s.ctx.Err())
		}
		return struct{}{}, err
	}
	for range min(len(shards), runtime.GOMAXPROCS(0), mostReaders) - 1 {
		wait := core.Meanwhile(readSome)
		// Deferred, so that none outlives the snapshot even after a panic.
		defer func() {
			_, failure := wait()
			err = cmp.Or(err, failure)
		}()
	}
	_, err = readSome()
	return err
}
