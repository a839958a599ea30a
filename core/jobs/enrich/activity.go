package enrich

import "github.com/mcpd/mcpd/core"

// Activity is what a plugin has done by itself on this server, since it was loaded.
type Activity struct {
	Runs       int64 `json:"runs" doc:"The runs that it was given, live or in a backfill."`
	FailedRuns int64 `json:"failed_runs"`
	// LastFailedRun can be given to a dry run, which shows what the plugin said.
	LastFailedRun core.TraceID `json:"last_failed_run,omitzero"`
	LastError     string       `json:"last_error,omitzero"`
	HeldUp        string       `json:"held_up,omitzero" doc:"Why it cannot go on just now. It will catch up."`
}

// Activity returns nil unless the plugin scores or gives facets.
func (s *Service) Activity(plugin string) *Activity {
	w := s.worker(plugin)
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return new(w.activity)
}

func (w *worker) record(run core.TraceID, failure error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.activity.Runs++
	if failure == nil {
		return
	}
	w.activity.FailedRuns++
	w.activity.LastFailedRun = run
	w.activity.LastError = failure.Error()
	if failures := w.activity.FailedRuns; failures&(failures-1) == 0 { // the 1st, 2nd, 4th, 8th...
		w.config.Log.Warn("a plugin failed on a run",
			"plugin", w.offer.Name, "trace_id", run, "failed_runs", failures, "error", failure)
	}
}

// noteTrouble takes what went wrong in a round, if anything did.
func (w *worker) noteTrouble(trouble error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if trouble == nil {
		w.activity.HeldUp = ""
		return
	}
	if w.activity.HeldUp == "" {
		w.config.Log.Warn("scores and facets are held up, and will catch up", "plugin", w.offer.Name, "error", trouble)
	}
	w.activity.HeldUp = trouble.Error()
}
