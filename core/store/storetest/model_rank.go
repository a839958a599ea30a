package storetest

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// termsOf returns what emits the terms of all a run's spans.
func (m *Model) termsOf(run *core.Run) func(emit func([]byte)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	_, spans, _ := m.trace(run.Correlation.Project, run.TraceID).run()
	return func(emit func([]byte)) {
		for i := range spans {
			spans[i].Terms(new(words.Tokenizer), m.indexLimit, emit)
		}
	}
}

// CountTerms implements core.Ranker.
func (m *Model) CountTerms(
	_ context.Context, project string, of core.Signal, terms []string, _ int,
) (core.TermCounts, error) {
	counts := core.TermCounts{Holders: make([]int, len(terms))}
	count := func(emitTerms func(emit func([]byte))) {
		held := map[string]bool{}
		emitTerms(func(term []byte) { held[string(term)] = true })
		counts.Total++
		for i, term := range terms {
			if held[term] {
				counts.Holders[i]++
			}
		}
	}
	if of == core.SignalLog {
		for _, log := range signals(m, project, func(*core.LogRecord) bool { return true }) {
			count(func(emit func([]byte)) { log.Terms(new(words.Tokenizer), emit) })
		}
		return counts, nil
	}
	for _, run := range m.runs(core.RunFilter{Project: project}) {
		count(m.termsOf(&run))
	}
	return counts, nil
}

// RunsCovering implements core.Ranker.
func (m *Model) RunsCovering(
	_ context.Context, f core.RunFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	runs, scorer := m.runs(f), cover.Scorer()
	var found []core.Covering
	for _, run := range paged(runs, core.Page{Sort: core.SortTime, Limit: len(runs)}) {
		if score := scorer(m.termsOf(&run)); score > 0 {
			found = append(found, core.Covering{TraceID: run.TraceID, Score: score})
		}
	}
	slices.SortStableFunc(found, func(a, b core.Covering) int { return cmp.Compare(b.Score, a.Score) })
	return found[:min(len(found), limit)], nil
}

// StepsCovering implements core.Ranker.
func (m *Model) StepsCovering(
	ctx context.Context, f core.SpanFilter, cover *core.Cover, limit int,
) ([]core.Covering, error) {
	runs := core.RunFilter{Project: f.Project, TraceIDs: []core.TraceID{}}
	for _, span := range m.spans(f) {
		runs.TraceIDs = append(runs.TraceIDs, span.TraceID)
	}
	return m.RunsCovering(ctx, runs, cover, limit)
}

// LogsCovering implements core.Ranker.
func (m *Model) LogsCovering(
	ctx context.Context, f core.LogFilter, cover *core.Cover, limit int,
) ([]core.LogRecord, error) {
	logs, err := m.Logs(ctx, f, core.Page{Sort: core.SortTime, Limit: 1 << 30})
	best := core.NewLogRanking(cover, limit)
	for i := range logs {
		best.Offer(&logs[i])
	}
	return best.Logs(), err
}
