package sqlstore

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// A ranking draws candidates from two sources: the holders of each rare clue, best first, and the
// latest rows that hold all of a stretch which has hardly any. If there are common clues, it then
// reads which of them the candidates hold.
const (
	// spareCandidates is how many times the limit is scored in full.
	spareCandidates = 3
	// fewRareClues is how many a stretch may have and still be looked up as a whole.
	fewRareClues = 2
	// filteredAtOnce bounds the candidates that one query checks against the filter.
	filteredAtOnce = 2000
)

type candidate struct {
	Key
	start int64
	score int
	held  []bool
}

type ranking struct {
	*view
	// among selects runs or logs, and index is the table that has their terms.
	among *selection
	index *Table
	cover *core.Cover
	// clues has the places in cover.Clues of each term.
	clues      map[Term][]int
	candidates map[Key]*candidate
}

func isCommon(clue core.Clue) bool { return clue.Holders > core.CommonTerm }

// rank returns the best rows of a selection of runs or logs.
func (v *view) rank(ctx context.Context, among *selection, cover *core.Cover, limit int) ([]*candidate, error) {
	r := &ranking{v, among, among.termTable(), cover, map[Term][]int{}, map[Key]*candidate{}}
	var rare []Term
	for i, clue := range cover.Clues {
		for _, term := range v.hashTerms(clue.Terms) {
			r.clues[term] = append(r.clues[term], i)
			if !isCommon(clue) {
				rare = append(rare, term)
			}
		}
	}
	if len(rare) > 0 {
		if err := r.noteHolders(ctx, distinct(rare)); err != nil {
			return nil, err
		}
	}
	best, err := r.bestSelected(ctx, spareCandidates*limit)
	if err == nil && slices.ContainsFunc(cover.Clues, isCommon) {
		best, err = r.withCommonClues(ctx, best, limit)
	}
	return best[:min(len(best), limit)], err
}

func (r *ranking) candidate(key Key) *candidate {
	key = holderOf(r.index, key)
	if r.candidates[key] == nil {
		r.candidates[key] = &candidate{Key: key, held: make([]bool, len(r.cover.Clues))}
	}
	return r.candidates[key]
}

func (r *ranking) note(key Key, term Term) {
	held := r.candidate(key).held
	for _, clue := range r.clues[term] {
		held[clue] = true
	}
}

func (r *ranking) score() {
	for _, c := range r.candidates {
		c.score = r.cover.Score(func(clue int) bool { return c.held[clue] })
	}
}

// noteHolders makes candidates of all that hold some terms.
func (r *ranking) noteHolders(ctx context.Context, terms []Term) error {
	holders, err := r.Holders(ctx, r.querier, r.index, r.project, terms)
	if err != nil {
		return err
	}
	err = r.eachHeld(ctx, holders, terms, r.note)
	r.score()
	return err
}

func sortCandidates(candidates []*candidate) {
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.start, a.start), cmp.Compare(b.Trace, a.Trace))
	})
}

func (r *ranking) named(candidates []*candidate) SQL {
	keys := make([]Key, len(candidates))
	traces := make([]string, len(candidates))
	for i, c := range candidates {
		keys[i] = c.Key
		traces[i] = c.Trace
	}
	if r.index == Passages {
		return r.ofTraces(traces...)
	}
	return r.withKeys(keys)
}

// admit returns the candidates among the rows of a query for trace, id and start_time.
func (r *ranking) admit(ctx context.Context, query SQL) (admitted []*candidate, err error) {
	var key Key
	var start int64
	err = r.querier.Query(ctx, query, []any{&key.Trace, &key.ID, &start}, func() error {
		c := r.candidate(key)
		c.start = start
		admitted = append(admitted, c)
		return nil
	})
	return admitted, err
}

// bestSelected returns the best of the candidates that the filter selects.
func (r *ranking) bestSelected(ctx context.Context, wanted int) (best []*candidate, err error) {
	all := slices.Collect(maps.Values(r.candidates))
	sortCandidates(all)
	for some := range slices.Chunk(all, filteredAtOnce) {
		if len(best) >= wanted && some[0].score < best[wanted-1].score {
			break
		}
		admitted, err := r.admit(ctx, r.selected(r.among, "trace, id, start_time", r.named(some)))
		if err != nil {
			return nil, err
		}
		best = append(best, admitted...)
		sortCandidates(best)
	}
	return best[:min(len(best), wanted)], nil
}

func (r *ranking) withCommonClues(ctx context.Context, best []*candidate, limit int) ([]*candidate, error) {
	if stretches := r.commonStretches(); len(stretches) > 0 {
		latest, err := r.latestHolding(ctx, stretches, spareCandidates*limit)
		if err != nil {
			return nil, err
		}
		best = append(best, latest...)
	}
	if len(best) == 0 {
		return nil, nil
	}
	clear(r.candidates)
	for _, c := range best {
		r.candidates[c.Key] = c
	}
	rows := r.selectFrom(r.index, "trace, id, terms", r.named(best))
	err := r.eachHeld(ctx, rows, slices.Collect(maps.Keys(r.clues)), r.note)
	r.score()
	best = slices.Collect(maps.Values(r.candidates))
	sortCandidates(best)
	return best, err
}

// latestHolding admits the latest of the rows that hold one of some stretches.
func (r *ranking) latestHolding(ctx context.Context, stretches []Wanted, limit int) ([]*candidate, error) {
	candidates, _, err := r.Candidates(ctx, r.querier, r.index, r.project, gatheringHolders, stretches...)
	if err != nil {
		return nil, err
	}
	holdsOne := and(candidates, r.Holds(stretches...))
	if r.index == Passages {
		holdsOne = Build("trace IN (? OFFSET 0)", r.selectFrom(Passages, "trace", holdsOne))
	}
	holders := r.selected(r.among, "trace, id, start_time", holdsOne)
	return r.admit(ctx,
		Build("SELECT * FROM (? OFFSET 0) AS holders ORDER BY start_time DESC LIMIT ?", holders, int64(limit)))
}

// commonStretches returns the clues of each stretch that rare clues alone would not single out.
func (r *ranking) commonStretches() (stretches []Wanted) {
	clues := slices.DeleteFunc(slices.Clone(r.cover.Clues), func(clue core.Clue) bool { return clue.Holders == 0 })
	end := 0
	for start, first := range clues {
		covered := end
		for end < len(clues) && clues[end].Place < first.Place+r.cover.Stretch {
			end++
		}
		var stretch Wanted
		rare := 0
		for _, clue := range clues[start:end] {
			stretch = append(stretch, r.hashTerms(clue.Terms))
			rare += int(bit(!isCommon(clue)))
		}
		if end > covered && rare <= fewRareClues && rare < len(stretch) {
			stretches = append(stretches, stretch)
		}
	}
	return stretches
}
