package badgerstore

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// CountTerms implements core.Ranker. It counts partitions.
func (s *Store) CountTerms(ctx context.Context, project string, of core.Signal, terms []string) (core.TermCounts, error) {
	holding := spanStream
	if of == core.SignalLog {
		holding = logStream
	}
	return searching(ctx, s, project, holding, nil, func(s *search) (core.TermCounts, error) {
		return s.countTerms(s.hashed(terms))
	})
}

// Reading a common term costs the most and tells the least. So once a term has this many holders
// in half a shard's worth of partitions, its count among the rest is estimated.
const enoughHolders = 64

func (s *search) countTerms(terms []index.Term) (core.TermCounts, error) {
	counts := core.TermCounts{Holders: make([]int, len(terms))}
	// places has the index in counts of each of terms, which lose those that are counted enough.
	places := make([]int, len(terms))
	for i := range places {
		places[i] = i
	}
	countedAmong := map[int]int{}
	err := s.eachChosenShard(func(shard int, chosen *index.Bitmap) error {
		counts.Total += chosen.Count()
		err := s.store.index.Holders(s.ctx, shard, terms, func(term int, partitions *index.Bitmap) {
			counts.Holders[places[term]] += countCommon(partitions, chosen)
		})
		kept := 0
		for i, place := range places {
			if counts.Holders[place] >= enoughHolders && counts.Total >= len(chosen)*index.GroupSize/2 {
				countedAmong[place] = counts.Total
				continue
			}
			terms[kept], places[kept] = terms[i], place
			kept++
		}
		terms, places = terms[:kept], places[:kept]
		return err
	})
	for place, among := range countedAmong {
		counts.Holders[place] = counts.Holders[place] * counts.Total / among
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

// eachChosenShard calls visit with the chosen partitions of each shard that has any.
func (s *search) eachChosenShard(visit func(shard int, chosen *index.Bitmap) error) error {
	chosen, err := s.choose()
	for shard := 0; shard < len(chosen) && err == nil; shard++ {
		if chosen[shard] != nil {
			err = cmp.Or(visit(shard, chosen[shard]), s.ctx.Err())
		}
	}
	return err
}

// scored is a partition and its core.Cover.Score.
type scored struct {
	number uint32
	score  uint16
}

// score returns every chosen partition that holds a clue.
func (s *search) score(cover *core.Cover) (partitions []scored, err error) {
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
	hashes, holders := s.hashed(terms), make([]index.Bitmap, len(cover.Clues))
	err = s.eachChosenShard(func(shard int, chosen *index.Bitmap) error {
		clear(holders)
		err := s.store.index.Holders(s.ctx, shard, hashes, func(term int, found *index.Bitmap) {
			for _, clue := range cluesOf[terms[term]] {
				for group := range found {
					holders[clue][group] |= found[group] & chosen[group]
				}
			}
		})
		for group := range chosen {
			if chosen[group] == 0 {
				continue
			}
			for place, score := range scoreGroup(cover, holders, group) {
				if score > 0 {
					partitions = append(partitions, scored{index.Number(shard, group*index.GroupSize+place), score})
				}
			}
		}
		return err
	})
	return partitions, err
}

// scoreGroup is core.Cover.Score for all the partitions of a group at once. It costs a step for each
// clue that a partition holds, and none for the others.
func scoreGroup(cover *core.Cover, holders []index.Bitmap, group int) (best [index.GroupSize]uint16) {
	var sums [index.GroupSize]uint16
	first := 0
	for i := range cover.Clues {
		clue := &cover.Clues[i]
		for ; cover.Clues[first].Place <= clue.Place-cover.Stretch; first++ {
			for left := holders[first][group]; left != 0; left &= left - 1 {
				sums[bits.TrailingZeros64(left)%index.GroupSize] -= uint16(cover.Clues[first].Weight)
			}
		}
		for left := holders[i][group]; left != 0; left &= left - 1 {
			place := bits.TrailingZeros64(left) % index.GroupSize
			sums[place] += uint16(clue.Weight)
			best[place] = max(best[place], sums[place])
		}
	}
	return best
}

// bestFirst offers visit the chosen partitions by their score and then by a time, until it has enough.
// It sorts them in rounds, since the first few are nearly always all that is wanted.
func (s *search) bestFirst(cover *core.Cover, time column, visit func(c candidate, score int) (enough bool, err error)) error {
	left, err := s.score(cover)
	if err != nil {
		return err
	}
	for size := 256; len(left) > 0; size *= 8 {
		var round []scored
		round, left = splitBest(left, size)
		slices.SortFunc(round, func(a, b scored) int {
			if a.score != b.score {
				return cmp.Compare(b.score, a.score)
			}
			return cmp.Compare(s.entry(b.number).key(time), s.entry(a.number).key(time))
		})
		for _, partition := range round {
			enough, err := visit(candidate{number: partition.number, entry: s.entry(partition.number)}, int(partition.score))
			if err = cmp.Or(err, s.ctx.Err()); enough || err != nil {
				return err
			}
		}
	}
	return nil
}

// splitBest parts the partitions into at least size with the highest scores, and the rest.
func splitBest(partitions []scored, size int) (best, rest []scored) {
	var counts []int
	for _, partition := range partitions {
		if missing := int(partition.score) + 1 - len(counts); missing > 0 {
			counts = append(counts, make([]int, missing)...)
		}
		counts[partition.score]++
	}
	least := len(counts)
	for taken := 0; taken < size && least > 0; taken += counts[least] {
		least--
	}
	taken := 0
	for i, partition := range partitions {
		if int(partition.score) >= least {
			partitions[taken], partitions[i] = partition, partitions[taken]
			taken++
		}
	}
	return partitions[:taken], partitions[taken:]
}

func (s *search) covering(cover *core.Cover, limit int, selects func(candidate) (bool, error)) (runs []core.Covering, err error) {
	err = s.bestFirst(cover, colStart, func(c candidate, score int) (bool, error) {
		selected, err := selects(c)
		if selected {
			runs = append(runs, core.Covering{TraceID: c.trace(), Score: score})
		}
		return len(runs) >= limit, err
	})
	return runs, err
}

// RunsCovering implements core.Ranker.
func (s *Store) RunsCovering(ctx context.Context, filter core.RunFilter, cover *core.Cover, limit int) ([]core.Covering, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Covering, error) {
		runs := searchRuns(s, filter)
		return s.covering(cover, limit, runs.selects)
	})
}

// StepsCovering implements core.Ranker.
func (s *Store) StepsCovering(ctx context.Context, filter core.SpanFilter, cover *core.Cover, limit int) ([]core.Covering, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Covering, error) {
		spans, list := searchSpans(s, filter), new(spanList)
		return s.covering(cover, limit, func(c candidate) (bool, error) {
			places, err := spans.read(c, list, func(*core.Span) bool { return true })
			return len(places) > 0, err
		})
	})
}

// LogsCovering implements core.Ranker. A partition's score bounds those of its logs.
func (s *Store) LogsCovering(ctx context.Context, filter core.LogFilter, cover *core.Cover, limit int) ([]core.LogRecord, error) {
	return searchTarget(ctx, s, logStream, filter.Target, func(s *search) ([]core.LogRecord, error) {
		selects, best := searchLogs(s, &filter), core.NewLogRanking(cover, limit)
		err := s.bestFirst(cover, colLastTime, func(c candidate, score int) (bool, error) {
			if !best.MayTake(score, core.Time(c.key(colLastTime))) {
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
