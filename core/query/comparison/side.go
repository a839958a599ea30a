package comparison

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// The names of measures. Scores are named as alerts name them.
const (
	measureFailed   = "failed"
	measureDuration = "duration"
	measureCost     = "cost"
	scorePrefix     = core.AlertScorePrefix
	// unscoredPrefix, before a scorer, is the share of a case's answers that it gave no score.
	unscoredPrefix = "unscored:"
)

// samples holds a sample of each measure.
type samples map[string]*sample

func (s samples) add(measure string, value float64) {
	if s[measure] == nil {
		s[measure] = new(sample)
	}
	s[measure].add(value)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// hasFailed goes by the program's answer for the run of a case, and else by the run's status.
func hasFailed(run *core.Run) bool {
	if said := run.Meta(core.CaseFailedKey); said != "" {
		return said == "true"
	}
	return run.Status == core.StatusError
}

func (s samples) addRun(run *core.Run, required []string) {
	isFailed := hasFailed(run)
	s.add(measureFailed, oneIf(isFailed))
	if run.DurationNS != nil {
		s.add(measureDuration, float64(*run.DurationNS)/1e6)
	}
	if dollars, isPriced := run.Cost.Dollars(); isPriced && run.Unpriced == 0 {
		s.add(measureCost, dollars)
	}
	for scorer, mean := range run.ScoreSummary {
		s.add(scorePrefix+scorer, mean)
	}
	for _, scorer := range required {
		if _, isScored := run.ScoreSummary[scorer]; !isFailed {
			s.add(unscoredPrefix+scorer, oneIf(!isScored))
		}
	}
}

// caseRuns is one side's runs of one case.
type caseRuns struct {
	samples
	version string
	// shown is the run to look at: a failed one if there is any, else the one with the lowest score.
	shown     core.TraceID
	shownRank int64
}

// side is what is kept of one set of runs.
type side struct {
	runs, unpriced int
	all            samples
	cases          map[string]*caseRuns
}

func readSide(ctx context.Context, store core.Reader, filter core.RunFilter, required []string) (*side, error) {
	s := &side{all: samples{}, cases: map[string]*caseRuns{}}
	read := func(page core.Page) ([]core.Run, error) { return store.Runs(ctx, filter, page) }
	for runs, err := range core.Walk(core.Page{Sort: core.SortTime, Limit: 2000}, read) {
		if err != nil {
			return nil, err
		}
		for i := range runs {
			s.add(&runs[i], required)
		}
		if len(s.cases) > limits.ComparedCases {
			return nil, core.Errorf(core.ErrTooLarge,
				"a comparison covers at most %d cases: narrow its filters", limits.ComparedCases)
		}
	}
	return s, nil
}

// add takes runs newest first, so a case that was edited counts as it was last.
func (s *side) add(run *core.Run, required []string) {
	s.runs++
	s.unpriced += min(run.Unpriced, 1)
	s.all.addRun(run, required)
	id, version := run.Meta(core.CaseIDKey), run.Meta(core.CaseVersionKey)
	if id == "" || version == "" {
		return
	}
	if s.cases[id] == nil {
		s.cases[id] = &caseRuns{samples: samples{}, version: version}
	}
	own := s.cases[id]
	if own.version != version {
		return
	}
	own.addRun(run, required)
	rank := max(run.Key(core.SortScore), core.NoKey+1)
	if hasFailed(run) {
		rank = core.NoKey
	}
	if own.shown.IsZero() || rank < own.shownRank {
		own.shown, own.shownRank = run.TraceID, rank
	}
}

// pairOf returns this side's runs of a case, if they are of the same version as the other side's.
func (s *side) pairOf(id string, other *caseRuns) *caseRuns {
	if own := s.cases[id]; own != nil && own.version == other.version {
		return own
	}
	return nil
}
