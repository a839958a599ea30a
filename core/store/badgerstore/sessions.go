package badgerstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/store/tally"
)

// Sessions implements core.Reader. It orders sessions by the catalog's columns, and then reads
// the runs of those on the page.
func (s *Store) Sessions(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Session, error) {
	return searching(ctx, s, filter.Project, spanStream, filter.TraceIDs, func(s *search) ([]core.Session, error) {
		all, err := s.newSearch(ctx, s.project, spanStream).choose()
		if err != nil {
			return nil, err
		}
		selected, err := s.selectRuns(filter)
		if err != nil {
			return nil, err
		}
		l := sessionList{search: s, all: all, selected: selected}
		ids, err := l.idsOnPage(page)
		if err != nil {
			return nil, err
		}
		rows, err := l.rows(ids)
		slices.SortFunc(rows, func(a, b core.Session) int {
			return page.Compare(a.Position(page.Sort), b.Position(page.Sort))
		})
		return rows, err
	})
}

type sessionList struct {
	*search
	// all has the project's runs, and selected those that the filter selects.
	all, selected selection
}

func (l *sessionList) isSelected(m *members, place int) bool {
	return l.selected[m.number] != nil && l.selected[m.number].Has(place)
}

// fewRuns is how many selected runs are worth looking their sessions up by name, in every shard.
const fewRuns = 300

// idsOnPage returns the page's sessions. It orders as few as it can.
func (l *sessionList) idsOnPage(page core.Page) (_ valueSet, err error) {
	var first []core.Position
	isSettled, candidates := false, everyValue
	if l.selected.count() <= fewRuns {
		candidates, err = l.sessionsOf(l.selected)
	} else if page.Sort == core.SortLastTime && !page.Ascending {
		first, isSettled, err = l.firstOfLatest(page)
	}
	if err == nil && !isSettled {
		first, err = l.firstOf(candidates, page)
	}
	var ids []string
	for _, at := range first {
		ids = append(ids, at.ID)
	}
	return listOfValues(ids), err
}

func (l *sessionList) sessionsOf(runs selection) (valueSet, error) {
	var ids []string
	err := l.eachGroup(runs, core.LabelSession, everyValue, func(id string, _ *members) error {
		if id != "" {
			ids = append(ids, id)
		}
		return nil
	})
	return listOfValues(ids), err
}

// firstOfLatest tries to fill a page of the latest sessions from those of the latest runs before its start.
// Any other session has its last run no later than the oldest of these, or else on an earlier page.
func (l *sessionList) firstOfLatest(page core.Page) (first []core.Position, isSettled bool, err error) {
	starts := overlap{colStart, colStart, everyKey}
	if page.After != nil {
		starts.high = page.After.Key
	}
	before := l.newSearch(l.ctx, l.project, spanStream).narrowed(starts, nil)
	for _, runsEach := range [...]int{8, 64} {
		latest, err := (&round{keys: starts}).choose(before, runsEach*page.Limit)
		if err != nil || len(latest) == 0 {
			return nil, false, err
		}
		runs := l.newSelection()
		for _, c := range latest {
			runs.add(c.number)
		}
		ids, err := l.sessionsOf(runs)
		if err != nil || len(ids.list) > mostLookedUp {
			return nil, false, err
		}
		first, err = l.firstOf(ids, page)
		oldest := latest[len(latest)-1].entry.key(colStart)
		if err != nil || len(first) == page.Limit && first[len(first)-1].Key > oldest {
			return first, true, err
		}
	}
	return nil, false, nil
}

// mostLookedUp is how many sessions are worth looking up by name on the chance that they fill the page.
const mostLookedUp = 1000

// sessionKey is a session's key in one sort, in the making.
type sessionKey struct {
	key                int64
	cost               rollup.Money
	hasKey, isSelected bool
}

// add takes a run's key in the column of the sort.
func (k *sessionKey) add(key int64, sort core.Sort) {
	switch {
	case sort == core.SortRunCount:
		k.key++
	case key == core.NoKey:
		return
	case sort == core.SortCost:
		k.cost.Add(floatOf(key))
	case !k.hasKey:
		k.key = key
	case sort == core.SortLastTime:
		k.key = max(k.key, key)
	default:
		k.key = min(k.key, key)
	}
	k.hasKey = true
}

func (k *sessionKey) value(sort core.Sort) int64 {
	switch {
	case !k.hasKey:
		return core.NoKey
	case sort == core.SortCost:
		return core.FloatKey(k.cost.Dollars())
	}
	return k.key
}

// firstOf returns the places of those of some sessions that are first from the page's start on.
func (l *sessionList) firstOf(candidates valueSet, page core.Page) ([]core.Position, error) {
	sorted := runColumn(page.Sort)
	keys, err := gather(l.search, l.all, core.LabelSession, candidates, func(k *sessionKey, m *members) error {
		for _, place := range m.places {
			k.add(m.shard.entry(place).key(sorted), page.Sort)
			k.isSelected = k.isSelected || l.isSelected(m, place)
		}
		return nil
	})
	first := shortlist[core.Position]{size: page.Limit, compare: page.Compare}
	for id, k := range keys {
		if at := (core.Position{Key: k.value(page.Sort), ID: id}); id != "" && k.isSelected && page.Admits(at) {
			first.offer(at)
		}
	}
	return first.sorted(), err
}

func (l *sessionList) rows(ids valueSet) (rows []core.Session, err error) {
	sessions, err := gather(l.search, l.all, core.LabelSession, ids, func(session *tally.Session, m *members) error {
		for _, place := range m.places {
			h, err := l.head(m.candidate(place).number)
			if err != nil {
				return err
			}
			session.Add(h.run, l.isSelected(m, place))
		}
		return nil
	})
	for _, session := range sessions {
		rows = append(rows, session.Row())
	}
	return rows, err
}
