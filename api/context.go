package api

import (
	"context"
	"sync/atomic"
	"time"
)

// currentContext is a context that can be replaced while others use it. The goroutines of a
// database's client go on looking at theirs for a moment after its call has returned.
type currentContext struct {
	current atomic.Pointer[context.Context]
}

func newCurrentContext(ctx context.Context) *currentContext {
	c := new(currentContext)
	c.store(ctx)
	return c
}

func (c *currentContext) load() context.Context     { return *c.current.Load() }
func (c *currentContext) store(ctx context.Context) { c.current.Store(&ctx) }

func (c *currentContext) Deadline() (time.Time, bool) { return c.load().Deadline() }
func (c *currentContext) Done() <-chan struct{}       { return c.load().Done() }
func (c *currentContext) Err() error                  { return c.load().Err() }
func (c *currentContext) Value(key any) any           { return c.load().Value(key) }
