package enrich

import (
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

// lane is a worker's way through one list of runs.
//
// Runs are taken in the list's order and may finish in any, since one may wait a minute for a model
// while hundreds pass it. What is saved is the place up to which every run is done. So a task that
// has been written hands its progress to the unfinished one before it, and only the first hands it
// to the lane. A lane thus holds its unfinished tasks and nothing else.
type lane struct {
	project string
	// done is how far every run has been written, and taken is the last that has been looked at.
	done  progress
	taken *core.Position
	tasks []*task
}

// progress is a stretch of a lane's runs.
type progress struct {
	// through is the place of the last of them.
	through               *core.Position
	runs, failed, skipped int64
}

func (p *progress) extend(next progress) {
	*p = progress{next.through, p.runs + next.runs, p.failed + next.failed, p.skipped + next.skipped}
}

// task is some work on one run.
type task struct {
	lane *lane
	run  core.TraceID
	work Work
	// source is that of the scores. replaces says that the run has changed, so that what the plugin
	// said of it before goes even where nothing takes its place.
	source   core.ScoreSource
	replaces bool
	// named says that the scorers were asked for by name.
	named bool

	state    taskState
	attempts int
	retryAt  time.Time
	// outcome belongs to the task's goroutine while that runs.
	outcome outcome
	// A task that waits for one scorer or facet may have the results of others. scored counts the
	// scores that it has had so far, and unwritten says that the outcome has something new.
	scored    int
	unwritten bool
	// progress covers this run, and those after it that are done.
	progress progress
}

type taskState int

const (
	waiting taskState = iota
	running
	// finished is a task whose outcome has yet to be written.
	finished
)

func newLane(project string, after *core.Position) *lane {
	return &lane{project: project, done: progress{through: after}, taken: after}
}

// add takes the run at a place. Without a task, there is nothing to do for it.
func (l *lane) add(at core.Position, t *task) {
	l.taken = &at
	own := progress{through: &at, runs: 1}
	if t == nil {
		l.last().extend(own)
		return
	}
	t.lane = l
	t.progress = own
	l.tasks = append(l.tasks, t)
}

// last is the progress that the next stretch follows on.
func (l *lane) last() *progress {
	if len(l.tasks) == 0 {
		return &l.done
	}
	return &l.tasks[len(l.tasks)-1].progress
}

// next returns the waiting task that has been tried least, so that one which always fails takes no
// other's turn. ready says whether it may start.
func (l *lane) next(ready func(*task) bool) (best *task) {
	for _, t := range l.tasks {
		if t.state != waiting || best != nil && best.attempts <= t.attempts || !ready(t) {
			continue
		}
		if t.attempts == 0 {
			return t
		}
		best = t
	}
	return best
}

func (l *lane) unfinished() int {
	return len(where(l.tasks, func(t *task) bool { return t.state != finished }))
}

func (l *lane) hasUntried() bool {
	return slices.ContainsFunc(l.tasks, func(t *task) bool { return t.state == waiting && t.attempts == 0 })
}

// flush writes the lane's new outcomes together, and moves its progress on.
func (w *worker) flush(ctx context.Context, l *lane) error {
	batch := core.Batch{Derived: true}
	for _, t := range l.tasks {
		if t.unwritten {
			batch.Scores = append(batch.Scores, t.outcome.scores...)
			batch.Facets = append(batch.Facets, t.outcome.facets...)
		}
	}
	if err := w.write(ctx, &batch); err != nil {
		return err
	}
	tasks := l.tasks
	l.tasks = nil
	for _, t := range tasks {
		t.unwritten = false
		if t.state == finished {
			l.last().extend(t.progress)
		} else {
			l.tasks = append(l.tasks, t)
		}
	}
	return nil
}

// write goes through the pipeline, which redacts what plugins say.
func (s *Service) write(ctx context.Context, batch *core.Batch) error {
	if batch.Len()+len(batch.Facets) == 0 {
		return nil
	}
	return s.config.Pipeline.Ingest(ctx, batch)
}
