package badgerstore

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// scored is a partition, its core.Cover.Score and its core.Covering.Held.
type scored struct {
	number, held uint32
	score        uint16
}

// score returns every chosen partition.
func (s *search) score(cover *core.Cover) ([]scored, error) {
	// A term is read once, however many clues have it.
	var terms []string
	cluesOf := map[string][]int{}
	for i, clue := range cover.Clues {
		for _, term := range clue.Terms {
			if cluesOf[term] == nil {
				terms = append(terms, term)
			}
			cluesOf[term] = append(cluesOf[term], i)
		}
	}
	shards, total, err := s.chosenShards()
	if err != nil {
		return nil, err
	}
	hashes, partitions := s.hashed(terms), make([]scored, total)
	room := sync.Pool{New: func() any { return new(make([]index.Bitmap, len(cover.Clues))) }}
	return partitions, s.inParallel(shards, func(shard chosenShard) error {
		taken := room.Get().(*[]index.Bitmap)
		defer room.Put(taken)
		holders := *taken
		clear(holders)
		err := s.store.index.Holders(s.ctx, shard.number, hashes, func(term int, found *index.Bitmap) {
			for _, clue := range cluesOf[terms[term]] {
				for group := range found {
					holders[clue][group] |= found[group] & shard.places[group]
				}
			}
		})
		scoreShard(cover, holders, shard, partitions[shard.before:])
		return err
	})
}

// scoreShard fills the start of into with a shard's partitions. holders has those of each clue.
func scoreShard(cover *core.Cover, holders []index.Bitmap, shard chosenShard, into []scored) {
	for group, chosen := range shard.places {
		if chosen == 0 {
			continue
		}
		best, sums := scoreGroup(cover, holders, group)
		for ; chosen != 0; chosen &= chosen - 1 {
			place := bits.TrailingZeros64(chosen)
			number := index.Number(shard.number, group*index.GroupSize+place)
			into[0] = scored{number: number, held: uint32(sums[place]>>32) | 1, score: best[place]}
			into = into[1:]
		}
	}
}

// scoreGroup is core.Cover.Score for all the partitions of a group at once. It costs a step for each
// clue that a partition holds, and none for the others.
//
// The low half of a sum is the weight in the stretch at hand. The high half adds up a mark for every
// clue so far, and so ends as their digest.
func scoreGroup(
	cover *core.Cover, holders []index.Bitmap, group int,
) (best [index.GroupSize]uint16, sums [index.GroupSize]uint64) {
	first := 0
	for i := range cover.Clues {
		clue := &cover.Clues[i]
		for ; cover.Clues[first].Place <= clue.Place-cover.Stretch; first++ {
			weight := uint64(cover.Clues[first].Weight)
			for left := holders[first][group]; left != 0; left &= left - 1 {
				sums[uint(bits.TrailingZeros64(left))%index.GroupSize] -= weight
			}
		}
		step := markOf(i)<<32 | uint64(clue.Weight)
		for left := holders[i][group]; left != 0; left &= left - 1 {
			place := uint(bits.TrailingZeros64(left)) % index.GroupSize
			sums[place] += step
			best[place] = max(best[place], uint16(sums[place]))
		}
	}
	return best, sums
}

// markOf scatters a clue's number. It must not be linear, or clues 1 and 4 would add up as 2 and 3 do.
func markOf(clue int) uint64 {
	const odd = 0x9E3779B97F4A7C15
	mark := uint64(clue+1) * odd
	return (mark ^ mark>>29) * odd >> 32
}

// bestFirst offers visit the chosen partitions that hold a clue, by their score and then by a time,
// until it has enough. Only the ties that it reaches are sorted.
func (s *search) bestFirst(cover *core.Cover, time column, visit func(candidate, scored) (bool, error)) error {
	partitions, err := s.score(cover)
	if err != nil {
		return err
	}
	for _, tie := range slices.Backward(byScore(partitions)[1:]) {
		slices.SortFunc(tie, func(a, b scored) int {
			return cmp.Compare(s.entry(a.number).key(time), s.entry(b.number).key(time))
		})
		for _, partition := range slices.Backward(tie) {
			isEnough, err := visit(candidate{number: partition.number, entry: s.entry(partition.number)}, partition)
			err = cmp.Or(err, s.ctx.Err())
			if isEnough || err != nil {
				return err
			}
		}
	}
	return nil
}

// byScore returns the partitions that have each score, from zero up.
func byScore(partitions []scored) [][]scored {
	counts := []int{0}
	for _, partition := range partitions {
		for int(partition.score) >= len(counts) {
			counts = append(counts, 0)
		}
		counts[partition.score]++
	}
	ties, room := make([][]scored, len(counts)), make([]scored, len(partitions))
	for score, count := range counts {
		ties[score], room = room[:0], room[count:]
	}
	for _, partition := range partitions {
		ties[partition.score] = append(ties[partition.score], partition)
	}
	return ties
}

// mostPassedOver bounds the copies that one search looks past.
const mostPassedOver = 1 << 15

// covering returns the best candidates that a filter selects. isCertain says so of one without reading
// it. The limit bounds what is read, so only a copy that is certain does not count towards it.
func (s *search) covering(
	cover *core.Cover, limit int, isCertain func(candidate) bool, selects func(candidate) (bool, error),
) (runs []core.Covering, err error) {
	taken, passedOver := map[uint32]int{}, 0
	err = s.bestFirst(cover, colStart, func(c candidate, partition scored) (bool, error) {
		if cover.Copies == 0 {
			partition.held = 0
		}
		before := taken[partition.held]
		isCopy := cover.Copies > 0 && before > 0
		if isCopy && before == cover.Copies {
			passedOver++
			return passedOver == mostPassedOver, nil
		}
		isSelected, err := selects(c)
		if !isSelected {
			return false, err
		}
		runs = append(runs, core.Covering{TraceID: c.trace(), Score: int(partition.score), Held: partition.held})
		taken[partition.held]++
		if !isCopy || !isCertain(c) {
			limit--
		}
		return limit <= 0, err
	})
	return runs, err
}

// RunsCovering implements core.Ranker.
func (s *Store) RunsCovering(
	ctx context.Context, filter core.RunFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Covering, error) {
		runs := searchRuns(s, filter)
		return s.covering(cover, limit, runs.isCertain, runs.selects)
	})
}

// StepsCovering implements core.Ranker.
func (s *Store) StepsCovering(
	ctx context.Context, filter core.SpanFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Covering, error) {
		spans, list := searchSpans(s, filter), new(spanList)
		return s.covering(cover, limit, func(candidate) bool { return false }, func(c candidate) (bool, error) {
			places, err := spans.read(c, list, func(*core.Span) bool { return true })
			return len(places) > 0, err
		})
	})
}

// LogsCovering implements core.Ranker. A partition's score bounds those of its logs.
func (s *Store) LogsCovering(
	ctx context.Context, filter core.LogFilter, cover *core.Cover, limit int,
) ([]core.LogRecord, error) {
	return searchTarget(ctx, s, logStream, filter.Target, func(s *search) ([]core.LogRecord, error) {
		selects, best := searchLogs(s, &filter), core.NewLogRanking(cover, limit)
		err := s.bestFirst(cover, colLastTime, func(c candidate, partition scored) (bool, error) {
			if !best.MayTake(int(partition.score), core.Time(c.key(colLastTime))) {
				return true, nil
			}
			logs, err := valuesIn(s, c, selects)
			for _, log := range logs {
				best.Offer(log)
			}
			return false, err
		})
		return best.Logs(), err
	})
}
