package models

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"
)

const (
	// A pause doubles from the shortest to the longest while calls go on failing.
	shortestPause = 250 * time.Millisecond
	longestPause  = 30 * time.Second
	// probingAfter is the number of pauses in a row after which one call at a time tests the model.
	probingAfter = 3
	// mostStrikes is how often a prompt may fail, each time after others were answered, before it is given up.
	mostStrikes = 10
	// mostSuspects bounds the memory for prompts that were never asked again.
	mostSuspects = 10_000
)

// gate bounds the calls to a model that are under way, and stops them for a while after trouble.
//
// It tells a model that is down from a prompt that the model chokes on. The first costs no run,
// however long it lasts. The second is a prompt that goes on failing while others are answered, and
// in the end it counts as that run's failure.
type gate struct {
	// places are the calls under way. line is those, and as many more that have been charged and are next.
	places, line semaphore

	mu sync.Mutex
	// No call starts before until, for the reason in waiting. pausedAt is when that was decided.
	pausedAt, until time.Time
	waiting         string
	// pauses counts those since the last answer, and lastFailed is the prompt that caused the latest.
	pauses     int
	lastFailed string
	answers    int64
	suspects   map[string]suspect

	lastError   string
	lastErrorAt time.Time
}

type semaphore chan struct{}

func (s semaphore) leave() { <-s }

type suspect struct {
	strikes int
	// answers is the gate's count at the prompt's last failure.
	answers int64
}

func newGate(places int) *gate {
	return &gate{places: make(semaphore, places), line: make(semaphore, 2*places), suspects: map[string]suspect{}}
}

func (g *gate) capacity() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case time.Now().Before(g.until):
		return 0
	case g.pauses >= probingAfter:
		return 1
	}
	// Besides the line, there are runs that are being read and answers that are being written.
	return cap(g.line) + cap(g.places)
}

// enter waits for room, but not for the end of a pause: by then the run may have been erased.
func (g *gate) enter(ctx context.Context, room semaphore) error {
	select {
	case room <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Now().Before(g.until) {
		room.leave()
		return errors.New(g.waiting)
	}
	return nil
}

func (g *gate) pause(wait time.Duration, reason string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.pauseLocked(wait, reason)
}

func (g *gate) pauseLocked(wait time.Duration, reason string) {
	g.pausedAt = time.Now()
	if until := g.pausedAt.Add(wait); until.After(g.until) {
		g.until = until
		g.waiting = reason
	}
}

// shut turns away those who wait for a model whose settings, and maybe grants, are no longer in force.
func (g *gate) shut() { g.pause(longestRetryAfter, "the model's settings have changed") }

func (g *gate) answered(prompt string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answers++
	g.pauses = 0
	delete(g.suspects, prompt)
	if time.Now().After(g.until) {
		g.waiting = ""
	}
}

// failed takes note of a call that began at a time. It returns the cause, as a failure too once
// the prompt is given up.
func (g *gate) failed(prompt string, began time.Time, cause *trouble) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.lastError = cause.message
	g.lastErrorAt = time.Now()
	// Calls that fail together are one sign of trouble, and so is one prompt that fails alone.
	if began.After(g.pausedAt) && (prompt != g.lastFailed || !cause.suspect) {
		g.pauses++
	}
	g.lastFailed = prompt
	wait := min(shortestPause<<min(g.pauses, 10), longestPause)
	g.pauseLocked(max(wait-rand.N(wait/4), cause.retryAfter), cause.message)
	if cause.suspect && g.strikeLocked(prompt) {
		return errors.Join(cause, failure(cause.message+", "+strconv.Itoa(mostStrikes)+" times on this run alone"))
	}
	return cause
}

// strikeLocked reports whether the prompt has had its last try.
func (g *gate) strikeLocked(prompt string) bool {
	if len(g.suspects) >= mostSuspects {
		clear(g.suspects)
	}
	known := g.suspects[prompt]
	if known.answers < g.answers {
		known.strikes++
	}
	if known.strikes == mostStrikes {
		delete(g.suspects, prompt)
		return true
	}
	g.suspects[prompt] = suspect{known.strikes, g.answers}
	return false
}

func (g *gate) describe(status *Status) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pauses > 0 || time.Now().Before(g.until) {
		status.Waiting = g.waiting
	}
	status.LastError = g.lastError
	status.LastErrorAt = g.lastErrorAt
}
