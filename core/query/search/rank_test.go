package search

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/storetest"
)

// shelf is a Source whose candidates are given. A row is its place among them.
type shelf struct {
	Source[int]
	candidates []Candidate[int]
	reads      int
}

func (s *shelf) add(count, score int, held uint32, said string) {
	for range count {
		row := Opened[int]{Row: len(s.candidates), Spans: []core.Span{{Output: core.TextPayload(said)}}}
		row.Time = core.Time(-row.Row)
		read := func() ([]Opened[int], error) {
			s.reads++
			return []Opened[int]{row}, nil
		}
		s.candidates = append(s.candidates, Candidate[int]{Score: score, Held: held, Read: read})
	}
}

func (s *shelf) Candidates(context.Context, *core.Cover, int) ([]Candidate[int], error) {
	return s.candidates, nil
}

// holdingAll is a store in which one run in a thousand holds each term.
type holdingAll struct{ core.Store }

func (holdingAll) CountTerms(
	_ context.Context, _ string, _ core.Signal, terms []string, _ int,
) (core.TermCounts, error) {
	counts := core.TermCounts{Total: 2000}
	for range terms {
		counts.Holders = append(counts.Holders, 2)
	}
	return counts, nil
}

func TestCopiesFillThePageAndDoNotUseUpTheReading(t *testing.T) {
	const quote = "the chairs are waiting at our Leeds depot until Friday"
	source := new(shelf)
	source.add(500, 900, 1, "Friday or not, no depot has chairs")
	source.add(5, 800, 2, quote)
	question, err := Project{Store: holdingAll{storetest.NewModel()}}.Like(
		`Good morning. Twice now nobody has answered my letters, so here goes again: "` +
			quote + `" was simply untrue.`)
	require.NoError(t, err)

	best, err := rank[int](t.Context(), source, question, 3, nil)
	require.NoError(t, err)
	require.Equal(t, []int{500, 501, 502}, closestOf(best).Rows)
	require.LessOrEqual(t, source.reads, usualReads)
}

func TestAStockPhraseComesAfterWhatOnlyOneRunSaid(t *testing.T) {
	const stock = "Please let me know if there is anything else that we can do for you today"
	source := new(shelf)
	source.add(40, 900, 1, stock)
	source.add(1, 800, 2, "We will replace the cracked glass tabletop free of charge on Thursday")
	question, err := Project{Store: holdingAll{storetest.NewModel()}}.Like(
		"Dear Sir or Madam, for many years I have bought my furniture nowhere else. Your bot told me it " +
			"will replace the cracked tabletop free of charge. Nobody came. " + stock + ", it said. Regards, Jane")
	require.NoError(t, err)

	best, err := rank[int](t.Context(), source, question, 3, nil)
	require.NoError(t, err)
	require.Equal(t, []int{40, 0, 1}, closestOf(best).Rows)
}
