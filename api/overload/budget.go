// Package overload keeps a busy server within its memory: it bounds the bytes that requests hold.
package overload

import (
	"container/list"
	"context"
	"io"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Budget is the bytes that all requests together may hold.
//
// A request that does not fit waits a little, then is refused. The oldest holder always fits:
// otherwise requests that are each half read could all wait for one another. So the bytes held
// stay below the budget plus one request. Requests grow as they are inflated and decoded, so once
// half the budget is held, the rest is kept for those that have begun.
type Budget struct {
	size     int64
	patience time.Duration

	mu      sync.Mutex
	held    int64
	holders list.List
	// released is closed and replaced whenever bytes are given back.
	released chan struct{}
}

// NewBudget makes a budget of size bytes, for which a request waits at most patience.
func NewBudget(size int64, patience time.Duration) *Budget {
	return &Budget{size: size, patience: patience, released: make(chan struct{})}
}

// Held returns the bytes that requests hold now.
func (b *Budget) Held() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.held
}

// account is one request's share. The budget's lock guards it.
type account struct {
	budget *Budget
	held   int64
	// reserved is the part of held that stands for the last read.
	reserved int64
	place    *list.Element
	closed   bool
}

type accountKey struct{}

// Open returns a context that Charge and core.Reserve accept, and a function that gives back all that was charged.
func (b *Budget) Open(ctx context.Context) (context.Context, func()) {
	a := &account{budget: b}
	return core.WithReserve(context.WithValue(ctx, accountKey{}, a), a.reserve), a.close
}

func (a *account) close() {
	a.budget.mu.Lock()
	defer a.budget.mu.Unlock()
	a.closed = true
	a.giveBack(a.held)
}

// giveBack needs the budget's lock.
func (a *account) giveBack(n int64) {
	if n == 0 {
		return
	}
	b := a.budget
	a.held -= n
	b.held -= n
	if a.held == 0 {
		b.holders.Remove(a.place)
		a.place = nil
	}
	close(b.released)
	b.released = make(chan struct{})
}

// freeReadBytes is what a read may hold without being counted, so that small ones go on under any load.
const freeReadBytes = 1 << 20

// reserve implements core.Reserve.
func (a *account) reserve(ctx context.Context, bytes int64) error {
	if bytes <= freeReadBytes {
		bytes = 0
	}
	b := a.budget
	b.mu.Lock()
	more := bytes - a.reserved
	if more < 0 && !a.closed {
		a.giveBack(-more)
		a.reserved = bytes
	}
	b.mu.Unlock()
	if more <= 0 {
		return nil
	}
	if err := Charge(ctx, more); err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	a.reserved += more
	return nil
}

// take charges n bytes and returns nil, or else a channel that closes when it is worth trying again.
func (a *account) take(n int64) <-chan struct{} {
	b := a.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if a.closed {
		return nil
	}
	crowded := b.held+n > b.size || a.place == nil && b.held > b.size/2
	if crowded && b.holders.Front() != a.place {
		return b.released
	}
	if a.place == nil {
		a.place = b.holders.PushBack(a)
	}
	a.held += n
	b.held += n
	return nil
}

// Charge counts n more bytes against the request until it ends. Call it before allocating them.
// If they do not fit, the error is core.ErrUnavailable. Outside a budget it does nothing.
func Charge(ctx context.Context, n int64) error {
	a, ok := ctx.Value(accountKey{}).(*account)
	if !ok || n <= 0 {
		return nil
	}
	released := a.take(n)
	if released == nil {
		return nil
	}
	timeout := time.NewTimer(a.budget.patience)
	defer timeout.Stop()
	for ; released != nil; released = a.take(n) {
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout.C:
			return core.Errorf(core.ErrUnavailable,
				"the server is busy: other requests hold its %d MiB for data in flight (--max-inflight-bytes); try again",
				a.budget.size>>20)
		}
	}
	return nil
}

// Reader charges all that is read from r.
func Reader(ctx context.Context, r io.Reader) io.Reader { return chargedReader{ctx, r} }

type chargedReader struct {
	ctx context.Context
	r   io.Reader
}

func (c chargedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if refusal := Charge(c.ctx, int64(n)); refusal != nil {
		return 0, refusal
	}
	return n, err
}
