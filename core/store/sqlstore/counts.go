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
		counted, index := Runs, Passages
		if of == core.SignalLog {
			counted, index = Logs, Logs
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
			holders, err := v.Holders(ctx, v.querier, index, project, rare)
			if err == nil {
				err = v.countHolders(ctx, index, holders, rare, counts)
			}
			if err != nil {
				return core.TermCounts{}, err
			}
		}
		answer := core.TermCounts{Total: int(total), Holders: make([]int, len(terms))}
		for i, term := range terms {
			answer.Holders[i] = int(counts[term])
		}
		return answer, nil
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
	hits := map[Term]int64{}
	err := v.countHolders(ctx, index, sample, terms, hits)
	for term, count := range hits {
		if estimate := total * count / sampledRows; count >= leastHits && estimate >= leastHolders {
			common[term] = estimate
		}
	}
	return common, err
}

// countHolders counts the runs or logs that hold each of some terms, in a query for trace, id and terms.
func (v *view) countHolders(ctx context.Context, index *Table, rows SQL, terms []Term, counts map[Term]int64) error {
	lastHolder := map[Term]Key{}
	inOrder := Build("SELECT * FROM (?) AS holders ORDER BY trace, id", rows)
	return v.eachHeld(ctx, inOrder, terms, func(row Key, term Term) {
		if holder := holderOf(index, row); lastHolder[term] != holder {
			lastHolder[term] = holder
			counts[term]++
		}
	})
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
