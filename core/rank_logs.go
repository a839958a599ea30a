package core

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core/words"
)

// LogRanking keeps the best of the logs that a store offers it, for Ranker.LogsCovering.
type LogRanking struct {
	score     func(terms func(emit func(term []byte))) int
	tokenizer words.Tokenizer
	limit     int
	kept      []scoredLog
}

type scoredLog struct {
	score int
	at    Time
	log   *LogRecord
}

func compareScoredLogs(a, b scoredLog) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.at, a.at))
}

// NewLogRanking returns a LogRanking that keeps up to limit logs.
func NewLogRanking(cover *Cover, limit int) *LogRanking {
	return &LogRanking{score: cover.Scorer(), limit: limit}
}

// MayTake reports whether a log with this score and timestamp would be kept.
func (r *LogRanking) MayTake(score int, at Time) bool {
	offered := scoredLog{score: score, at: at}
	return score > 0 && (len(r.kept) < r.limit || compareScoredLogs(offered, r.kept[r.limit-1]) < 0)
}

// Offer scores a log, and keeps it if it is among the best so far.
func (r *LogRanking) Offer(log *LogRecord) {
	score := r.score(func(emit func([]byte)) { log.Terms(&r.tokenizer, emit) })
	if !r.MayTake(score, log.Timestamp) {
		return
	}
	next := scoredLog{score, log.Timestamp, log}
	place, _ := slices.BinarySearchFunc(r.kept, next, compareScoredLogs)
	r.kept = slices.Insert(r.kept[:min(len(r.kept), r.limit-1)], place, next)
}

// Logs returns what was kept, best first.
func (r *LogRanking) Logs() []LogRecord {
	logs := make([]LogRecord, len(r.kept))
	for i, kept := range r.kept {
		logs[i] = *kept.log
	}
	return logs
}
