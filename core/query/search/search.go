// Package search lists runs, steps or logs by what was said in them: exactly, by the closest text,
// or in each of these ways in turn. It is the one place that decides this, for every interface.
package search

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// Source is one kind of row under one filter. A query that it is given narrows the filter.
type Source[T any] interface {
	List(ctx context.Context, query *words.Query, page core.Page) ([]T, error)
	// Count counts the rows that List has, up to limit.
	Count(ctx context.Context, query *words.Query, limit int) (int, error)
	// Candidates returns what may come closest, by core.Ranker.
	Candidates(ctx context.Context, cover *core.Cover, limit int) ([]Candidate[T], error)
	// Open returns the spans that hold a row's text. There are none if the row has been deleted.
	Open(ctx context.Context, row *T) ([]core.Span, error)
	// Finish readies a row for the reply. It lets go of the spans, so that a page never holds them all.
	Finish(row *T, spans []core.Span, found Location)
	// Widened returns the Source with fewer filters, and whether it has dropped any.
	Widened(reach Reach) (Source[T], bool)
}

// Reach says which filters to drop.
type Reach int

// Reaches.
const (
	AnyTime Reach = iota
	WholeProject
)

// Candidate is a run or a log that the index has chosen, and that has not been read yet.
type Candidate[T any] struct {
	// Score is its core.Cover.Score, or more.
	Score int
	// Held is its core.Covering.Held.
	Held uint32
	// Read may be called from another goroutine, though for one candidate at a time.
	Read func() ([]Opened[T], error)
}

// Opened is a row with the spans that hold its text.
type Opened[T any] struct {
	Row   T
	Spans []core.Span
	// Time is the row's, for the newer to beat the older.
	Time core.Time
}

// Project is where a question is asked.
type Project struct {
	Store core.Store
	Name  string
	// Of is core.SignalLog for logs, and otherwise core.SignalSpan.
	Of core.Signal
}

func (p Project) indexLimit() int {
	if p.Of == core.SignalLog {
		return 0
	}
	return p.Store.Traits().IndexLimit
}

// Question is the words of one call, and the ways to search for them. It serves one goroutine.
type Question struct {
	project Project
	// exact is tried in order, and then text, if there is one.
	exact []exactWay
	text  *like.Text
	// typed is the text as it was sent.
	typed     string
	isWeighed bool
}

type exactWay struct {
	// foundBy is empty where there is no other way.
	foundBy match.FoundBy
	query   *words.Query
	finder  *match.Finder
	// value asks for this way alone.
	value string
}

// Exactly asks for a query and nothing else.
func (p Project) Exactly(query *words.Query) *Question {
	return &Question{project: p, exact: []exactWay{{query: query, finder: match.NewFinder(query, p.indexLimit())}}}
}

// Like asks for what comes closest to a text.
func (p Project) Like(text string) (*Question, error) {
	parsed, err := like.Parse(text)
	return &Question{project: p, text: parsed}, err
}

// weighed returns the text. Weighing it costs lookups that an exact search does without.
func (q *Question) weighed(ctx context.Context) (*like.Text, error) {
	if q.isWeighed || q.text.IsEmpty() {
		return q.text, nil
	}
	q.isWeighed = true
	return q.text, q.text.Weigh(ctx, q.project.Store, q.project.Name, q.project.Of)
}

// Location is where a question's words are in some spans.
type Location struct {
	// Match is nil if they are not there.
	Match   *match.Match
	Holders []core.SpanID
	// Locator marks them. It may mark some even without a Match.
	Locator match.Locator
}

// Locate finds the words in the strictest way that finds them.
func (q *Question) Locate(ctx context.Context, spans []core.Span) (found Location, err error) {
	for _, way := range q.exact {
		found.Locator = way.finder
		found.Match, found.Holders = way.finder.First(spans)
		if found.Match == nil {
			continue
		}
		found.Match.FoundBy = way.foundBy
		if way.foundBy == match.ByWords {
			q.addDifferences(&found.Match.Excerpt)
		}
		return found, nil
	}
	if q.text == nil {
		return found, nil
	}
	text, err := q.weighed(ctx)
	if err != nil {
		return found, err
	}
	found.Locator = match.Likeness{Text: text, IndexLimit: q.project.indexLimit()}
	found.Match, found.Holders = found.Locator.First(spans)
	return found, nil
}

func (q *Question) addDifferences(excerpt *match.Excerpt) {
	if passage := q.text.In(excerpt.Snippet); passage != nil {
		excerpt.Differences = q.text.Differences(passage)
	}
}

// Show opens a row and finishes it. It returns how the words were found there, or nil.
func Show[T any](ctx context.Context, source Source[T], q *Question, row *T) (*match.Match, error) {
	spans, err := source.Open(ctx, row)
	if err != nil {
		return nil, err
	}
	found, err := q.Locate(ctx, spans)
	if err != nil {
		return nil, err
	}
	source.Finish(row, spans, found)
	return found.Match, nil
}
