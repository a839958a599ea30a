package overload

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Pace is the least that a client must keep up, in either direction.
type Pace struct {
	// Stall is how far it may fall behind BytesPerSecond.
	Stall          time.Duration
	BytesPerSecond int
	// Body bounds the time that one body may take, since all of it is charged from its first byte.
	Body time.Duration
}

// Handler charges each request's body to the budget as it is read, and hangs up on a client that
// cannot keep the pace, so that it gives back what it holds.
func (b *Budget) Handler(pace Pace, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, release := b.Open(r.Context())
		defer release()
		r = r.WithContext(ctx)
		control := http.NewResponseController(w)
		if r.ContentLength != 0 {
			body := &pacedBody{
				ReadCloser: r.Body, ctx: ctx, announced: r.ContentLength,
				clock: newClock(pace, control.SetReadDeadline),
			}
			body.clock.end = time.Now().Add(pace.Body)
			// Before it replies, net/http reads what a handler has left of the body.
			body.clock.arm(0)
			r.Body = body
		}
		writer := &pacedWriter{w, newClock(pace, control.SetWriteDeadline)}
		next.ServeHTTP(writer, r)
		// Afterwards it sends what is left in its buffer.
		writer.clock.arm(0)
	})
}

// clock charges a client for the time that the server waits for it, and credits the bytes it moves.
type clock struct {
	Pace
	credit time.Duration
	// end, if set, is a deadline that no credit moves.
	end         time.Time
	setDeadline func(time.Time) error
}

func newClock(pace Pace, setDeadline func(time.Time) error) clock {
	return clock{Pace: pace, credit: pace.Stall, setDeadline: setDeadline}
}

func (c *clock) worth(bytes int) time.Duration {
	return time.Duration(bytes) * time.Second / time.Duration(c.BytesPerSecond)
}

// arm and disarm fail only on a closed connection, which the next read or write reports.
func (c *clock) arm(bytes int) {
	deadline := time.Now().Add(c.credit + c.worth(bytes))
	if !c.end.IsZero() && c.end.Before(deadline) {
		deadline = c.end
	}
	_ = c.setDeadline(deadline)
}

func (c *clock) disarm() { _ = c.setDeadline(time.Time{}) }

func (c *clock) settle(started time.Time, bytes int) {
	c.credit = min(c.credit-time.Since(started)+c.worth(bytes), c.Stall)
}

type pacedBody struct {
	io.ReadCloser
	ctx   context.Context
	clock clock
	// announced is the Content-Length, until it has been charged.
	announced int64
	// prepaid is what has been charged and not yet read.
	prepaid int64
	err     error
}

// Read charges a body of known length whole, so that it is not refused when it is half read.
func (b *pacedBody) Read(p []byte) (n int, err error) {
	if b.announced > 0 {
		b.prepaid, b.announced = min(b.announced, limits.BodyBytes), 0
		b.charge(b.prepaid)
	}
	if b.err != nil {
		return 0, b.err
	}
	n, b.err = b.read(p)
	unpaid := int64(n) - b.prepaid
	b.prepaid = max(-unpaid, 0)
	b.charge(unpaid)
	return n, b.err
}

func (b *pacedBody) charge(n int64) {
	refusal := Charge(b.ctx, n)
	if refusal == nil {
		return
	}
	// A client that is cut off while it sends sees a broken connection, not the 503.
	buffer := make([]byte, 32<<10)
	for drained := 0; b.err == nil && drained < limits.BodyBytes; {
		var read int
		read, b.err = b.read(buffer)
		drained += read
	}
	b.err = refusal
}

func (b *pacedBody) read(p []byte) (int, error) {
	started := time.Now()
	b.clock.arm(0)
	n, err := b.ReadCloser.Read(p)
	b.clock.settle(started, n)
	switch {
	case errors.Is(err, io.EOF):
		// From here on, a deadline that passed would cancel the request.
		b.clock.disarm()
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = core.Errorf(core.ErrUnavailable,
			"the body came too slowly: the limits are %d bytes a second, %v at a standstill and %v in all",
			b.clock.BytesPerSecond, b.clock.Stall, b.clock.Body)
	}
	return n, err
}

// writeChunk bounds what one deadline covers, and so how long a reader that has stopped is waited for.
const writeChunk = 128 << 10

type pacedWriter struct {
	http.ResponseWriter
	clock clock
}

func (w *pacedWriter) Write(p []byte) (written int, err error) {
	// A handler may wait long between two writes, and HTTP/2 ends a stream whose deadline passes.
	defer w.clock.disarm()
	for chunk := range slices.Chunk(p, writeChunk) {
		started := time.Now()
		w.clock.arm(len(chunk))
		n, err := w.ResponseWriter.Write(chunk)
		w.clock.settle(started, n)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// Flush implements http.Flusher.
func (w *pacedWriter) Flush() {
	w.clock.arm(0)
	defer w.clock.disarm()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the next write reports a failure
}

// Unwrap serves http.ResponseController.
func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
