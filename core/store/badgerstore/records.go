package badgerstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

// searchTarget runs find on a search for the partitions that may hold a target's records.
func searchTarget[T any](
	ctx context.Context, store *Store, of stream, target core.Target, find func(*search) (T, error),
) (T, error) {
	var traces []core.TraceID
	if !target.TraceID.IsZero() {
		traces = []core.TraceID{target.TraceID}
	}
	return searching(ctx, store, target.Project, of, traces, func(s *search) (T, error) {
		s.within(colFirstTime, colLastTime, target.Window)
		return find(s)
	})
}

// valuesIn returns the records of the search's stream in a partition that keep selects.
func valuesIn[T any](s *search, c candidate, keep func(*T) bool) ([]*T, error) {
	h, err := s.headStart(c.number)
	if err != nil {
		return nil, err
	}
	records, err := s.records(h, s.stream)
	var values []*T
	for i := range records {
		if value := any(records[i].value).(*T); keep(value) {
			values = append(values, value)
		}
	}
	return values, err
}

func listRecords[T any](
	s *search, page core.Page, position func(*T, core.Sort) core.Position, keep func(*T) bool,
) ([]T, error) {
	return pageRecords(s, page, position, func(c candidate, _ extent) ([]*T, error) { return valuesIn(s, c, keep) })
}

func pageRecords[T any](
	s *search, page core.Page, position func(*T, core.Sort) core.Position, read func(candidate, extent) ([]*T, error),
) ([]T, error) {
	p := &pager[T]{Page: page, position: position, read: read}
	order := overlap{colFirstTime, colLastTime, everyKey}
	if page.Sort == core.SortArrival {
		order = overlap{colFirstArrival, colLastArrival, everyKey}
	}
	return p.result(p.fill(s, order, nil))
}

// Logs implements core.Reader.
func (s *Store) Logs(ctx context.Context, filter core.LogFilter, page core.Page) ([]core.LogRecord, error) {
	return searchTarget(ctx, s, logStream, filter.Target, func(s *search) ([]core.LogRecord, error) {
		return listRecords(s, page, (*core.LogRecord).Position, searchLogs(s, &filter))
	})
}

// searchLogs narrows a search to a filter, and returns what checks each log against it.
func searchLogs(s *search, filter *core.LogFilter) func(*core.LogRecord) bool {
	searcher := s.requireWords(filter.Query, logWordTerm)
	if rank := filter.Level.Rank(); rank > 0 {
		s.requireLabel(recordLabelTerm, core.Where(levelKey, filter.Level.Values()[rank:]...))
	}
	return func(log *core.LogRecord) bool {
		return filter.Matches(log) && (searcher == nil || searcher.MatchesLog(log))
	}
}

func (s *search) narrowToScores(filter *core.ScoreFilter) error {
	if filter.ScorerID != "" {
		s.requireLabel(recordLabelTerm, core.Where(core.LabelScorer, filter.ScorerID))
	}
	return s.withinRuns(filter.Runs)
}

// scoresIn returns the candidate's scores that the filter selects, and their run if they have one.
func (s *search) scoresIn(c candidate, filter *core.ScoreFilter) ([]*core.Score, *core.Run, error) {
	h, err := s.head(c.number)
	if err != nil {
		return nil, nil, err
	}
	scores, err := valuesIn(s, c, func(score *core.Score) bool { return filter.Matches(score, h.run) })
	return scores, h.run, err
}

// Scores implements core.Reader.
func (s *Store) Scores(ctx context.Context, filter core.ScoreFilter, page core.Page) ([]core.Score, error) {
	return searchTarget(ctx, s, scoreStream, filter.Target, func(s *search) ([]core.Score, error) {
		if err := s.narrowToScores(&filter); err != nil {
			return nil, err
		}
		return pageRecords(s, page, (*core.Score).Position, func(c candidate, _ extent) ([]*core.Score, error) {
			scores, _, err := s.scoresIn(c, &filter)
			return scores, err
		})
	})
}

// Feedback implements core.Reader.
func (s *Store) Feedback(ctx context.Context, filter core.FeedbackFilter, page core.Page) ([]core.Feedback, error) {
	return searchTarget(ctx, s, feedbackStream, filter.Target, func(s *search) ([]core.Feedback, error) {
		return listRecords(s, page, (*core.Feedback).Position, filter.Matches)
	})
}
