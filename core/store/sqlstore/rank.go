package sqlstore

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
)

var errUnranked = errors.New("this store does not rank yet")

// CountTerms implements core.Ranker.
func (*Store) CountTerms(context.Context, string, core.Signal, []string) (core.TermCounts, error) {
	return core.TermCounts{}, errUnranked
}

// RunsCovering implements core.Ranker.
func (*Store) RunsCovering(context.Context, core.RunFilter, *core.Cover, int) ([]core.Covering, error) {
	return nil, errUnranked
}

// StepsCovering implements core.Ranker.
func (*Store) StepsCovering(context.Context, core.SpanFilter, *core.Cover, int) ([]core.Covering, error) {
	return nil, errUnranked
}

// LogsCovering implements core.Ranker.
func (*Store) LogsCovering(context.Context, core.LogFilter, *core.Cover, int) ([]core.LogRecord, error) {
	return nil, errUnranked
}
