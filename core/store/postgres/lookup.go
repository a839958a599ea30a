package postgres

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core/store/postgres/postings"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// foundTerm has the pages that may list a term's holders.
type foundTerm struct {
	starts []int64
	bodies [][]byte
	bytes  int
	// isTooCommon says that its pages were not read.
	isTooCommon bool
	// holders takes the place of bodies once they have been decoded.
	holders []int64
}

type foundTerms map[sqlstore.Term]foundTerm

// lookUp reads the pages of those terms that no more than about most rows hold.
func lookUp(
	ctx context.Context, q sqlstore.Querier, table *sqlstore.Table, project string, terms []sqlstore.Term, most int64,
) (foundTerms, error) {
	found := foundTerms{}
	var term string
	var start int64
	var body []byte
	query := build("SELECT * FROM pages_with(?, '"+table.Name+"', ?, ?)", project, terms, most)
	return found, q.Query(ctx, query, []any{&term, &start, &body}, func() error {
		key := sqlstore.TermOf(term)
		f := found[key]
		f.starts, f.bodies = append(f.starts, start), append(f.bodies, body)
		f.bytes, f.isTooCommon = f.bytes+len(body), body == nil
		found[key] = f
		return nil
	})
}

// holders returns, sorted, the numbers of the rows that hold any of some terms. Callers must not change them.
func (found foundTerms) holders(terms ...sqlstore.Term) (numbers []int64, err error) {
	for _, term := range terms {
		f := found[term]
		for i, body := range f.bodies {
			if f.holders, err = postings.AppendHolders(f.holders, f.starts[i], body, term); err != nil {
				return nil, err
			}
		}
		f.bodies = nil
		found[term] = f
		if len(terms) == 1 {
			return f.holders, nil
		}
		numbers = append(numbers, f.holders...)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

// candidates returns the rows that hold all of wanted that was read, and false if none of it was.
func (found foundTerms) candidates(wanted sqlstore.Wanted) (numbers []int64, isKnown bool, err error) {
	known := slices.DeleteFunc(slices.Clone(wanted), func(anyOf []sqlstore.Term) bool {
		return slices.ContainsFunc(anyOf, func(term sqlstore.Term) bool { return found[term].isTooCommon })
	})
	if len(known) == 0 {
		return nil, false, nil
	}
	size := func(anyOf []sqlstore.Term) (bytes int) {
		for _, term := range anyOf {
			bytes += found[term].bytes
		}
		return bytes
	}
	slices.SortFunc(known, func(a, b []sqlstore.Term) int { return cmp.Compare(size(a), size(b)) })
	numbers, err = found.holders(known[0]...)
	numbers = slices.Clone(numbers)
	// Checking a row by itself costs about as much as going through this many bytes of a list.
	const bytesForRow = 1000
	for _, anyOf := range known[1:] {
		if err != nil || size(anyOf) > bytesForRow*len(numbers) {
			break
		}
		var holders []int64
		holders, err = found.holders(anyOf...)
		numbers = slices.DeleteFunc(numbers, func(number int64) bool {
			_, holds := slices.BinarySearch(holders, number)
			return !holds
		})
	}
	return numbers, true, err
}

// Candidates implements sqlstore.Dialect.
func (dialect) Candidates(
	ctx context.Context, q sqlstore.Querier, table *sqlstore.Table, project string,
	most int64, anyOf ...sqlstore.Wanted,
) (sql, int, error) {
	terms := slices.Concat(slices.Concat(anyOf...)...)
	slices.Sort(terms)
	found, err := lookUp(ctx, q, table, project, slices.Compact(terms), most)
	if err != nil {
		return sql{}, 0, err
	}
	all := []int64{}
	for _, wanted := range anyOf {
		numbers, isKnown, err := found.candidates(wanted)
		if err != nil || !isKnown {
			return build("true"), sqlstore.Uncounted, err
		}
		all = append(all, numbers...)
	}
	slices.Sort(all)
	all = slices.Compact(all)
	return build("number = ANY(?)", all), len(all), nil
}

// Holders implements sqlstore.Dialect.
func (dialect) Holders(
	ctx context.Context, q sqlstore.Querier, table *sqlstore.Table, project string, terms []sqlstore.Term,
) (sql, error) {
	found, err := lookUp(ctx, q, table, project, terms, math.MaxInt64)
	if err != nil {
		return sql{}, err
	}
	termsOf := map[int64][]byte{}
	for term := range found {
		holders, err := found.holders(term)
		if err != nil {
			return sql{}, err
		}
		for _, number := range holders {
			termsOf[number] = term.AppendTo(termsOf[number])
		}
	}
	numbers := slices.Sorted(maps.Keys(termsOf))
	held := make([]string, len(numbers))
	for i, number := range numbers {
		held[i] = string(termsOf[number])
	}
	return build(`SELECT trace, id, held FROM unnest(?, ?) AS postings (held, holder), LATERAL (
		SELECT trace, id FROM `+table.Name+` WHERE project = (SELECT ?) AND number = holder OFFSET 0) AS holders`,
		held, numbers, project), nil
}
