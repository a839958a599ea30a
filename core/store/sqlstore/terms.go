package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Counting a term's holders costs as much as it has. So a sample of the rows first shows which
// terms are common, and stands for their counts.
const (
	sampledRows = 200
	// leastHits keeps a rare term that happens to be in the sample from passing for a common one.
	leastHits = 5
)

// CountTerms implements core.Ranker.
func (s *Store) CountTerms(
	ctx context.Context, project string, of core.Signal, terms []string, _ int,
) (core.TermCounts, error) {
	return read(ctx, s, project, func(v *view) (core.TermCounts, error) {
		counted, index, holders := Runs, Passages, "count(DISTINCT trace)"
		if of == core.SignalLog {
			counted, index, holders = Logs, Logs, "count(*)"
		}
		total, err := v.count(ctx, v.selectFrom(counted, "trace"))
		if err != nil {
			return core.TermCounts{}, err
		}
		hashes := v.hashTerms(terms)
		counts, err := v.commonTerms(ctx, index, hashes, total)
		if err != nil {
			return core.TermCounts{}, err
		}
		rare := slices.DeleteFunc(slices.Clone(hashes), func(hash int64) bool { return counts[hash] > 0 })
		if len(rare) > 0 && total > 0 {
			err = v.countByTerm(ctx, holders, v.Holders(index, project, distinct(rare)), counts)
		}
		answer := core.TermCounts{Total: int(total), Holders: make([]int, len(terms))}
		for i, hash := range hashes {
			answer.Holders[i] = int(counts[hash])
		}
		return answer, err
	})
}

func distinct(hashes Hashes) Hashes { return slices.Compact(slices.Sorted(slices.Values(hashes))) }

// commonTerms estimates the counts of the terms that are well above core.CommonTerm.
func (v *view) commonTerms(ctx context.Context, index *Table, terms Hashes, total int64) (map[int64]int64, error) {
	const leastHolders = 2 * core.CommonTerm
	common := map[int64]int64{}
	if total < leastHolders || len(terms) == 0 {
		return common, nil
	}
	hits := map[int64]int64{}
	sample := Build("? LIMIT ?", v.selectFrom(index, "trace, id, terms"), int64(sampledRows))
	err := v.countByTerm(ctx, "count(DISTINCT trace)", v.Held(sample, distinct(terms)), hits)
	for term, count := range hits {
		if estimate := total * count / sampledRows; count >= leastHits && estimate >= leastHolders {
			common[term] = estimate
		}
	}
	return common, err
}

func (v *view) countByTerm(ctx context.Context, aggregate string, holders SQL, counts map[int64]int64) error {
	var term, count int64
	query := Build("SELECT term, "+aggregate+" FROM (?) AS holders GROUP BY term", holders)
	return v.querier.Query(ctx, query, []any{&term, &count}, func() error {
		counts[term] = count
		return nil
	})
}
