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
	ctx context.Context, project string, of core.Signal, texts []string, _ int,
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
		terms := v.hashTerms(texts)
		counts, err := v.commonTerms(ctx, index, terms, total)
		if err != nil {
			return core.TermCounts{}, err
		}
		rare := slices.DeleteFunc(distinct(terms), func(term Term) bool { return counts[term] > 0 })
		if len(rare) > 0 && total > 0 {
			err = v.countHolders(ctx, index, holders, rare, counts)
		}
		answer := core.TermCounts{Total: int(total), Holders: make([]int, len(terms))}
		for i, term := range terms {
			answer.Holders[i] = int(counts[term])
		}
		return answer, err
	})
}

// commonTerms estimates the counts of the terms that are well above core.CommonTerm.
func (v *view) commonTerms(ctx context.Context, index *Table, terms []Term, total int64) (map[Term]int64, error) {
	const leastHolders = 2 * core.CommonTerm
	common := map[Term]int64{}
	if total < leastHolders || len(terms) == 0 {
		return common, nil
	}
	sample := Build("? LIMIT ?", v.selectFrom(index, "trace, id, terms"), int64(sampledRows))
	holders := map[Term]map[Key]bool{}
	err := v.eachHeld(ctx, sample, terms, func(key Key, term Term) {
		if holders[term] == nil {
			holders[term] = map[Key]bool{}
		}
		holders[term][holderOf(index, key)] = true
	})
	for term, sampled := range holders {
		hits := int64(len(sampled))
		if estimate := total * hits / sampledRows; hits >= leastHits && estimate >= leastHolders {
			common[term] = estimate
		}
	}
	return common, err
}

// holderOf returns the key of the run or the log that a row of terms belongs to.
func holderOf(index *Table, row Key) Key {
	if index == Passages {
		return Key{Trace: row.Trace}
	}
	return row
}

// eachHeld visits those of some terms that each row holds, in a query for trace, id and terms.
func (v *view) eachHeld(ctx context.Context, rows SQL, terms []Term, visit func(Key, Term)) error {
	isWanted := make(map[Term]bool, len(terms))
	for _, term := range terms {
		isWanted[term] = true
	}
	var key Key
	var held Terms
	return v.querier.Query(ctx, rows, []any{&key.Trace, &key.ID, &held}, func() error {
		for term := range held.All {
			if isWanted[term] {
				visit(key, term)
			}
		}
		return nil
	})
}

func (v *view) countHolders(
	ctx context.Context, index *Table, aggregate string, terms []Term, counts map[Term]int64,
) error {
	holders, err := v.Holders(ctx, v.querier, index, v.project, terms)
	if err != nil {
		return err
	}
	var term string
	var count int64
	query := Build("SELECT term, "+aggregate+" FROM (?) AS holders GROUP BY term", holders)
	return v.querier.Query(ctx, query, []any{&term, &count}, func() error {
		counts[TermOf(term)] = count
		return nil
	})
}
