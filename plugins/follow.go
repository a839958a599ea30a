package plugins

import (
	"context"
	"time"
)

func (h *Host) follow(ctx context.Context) {
	defer close(h.stopped)
	var ticks <-chan time.Time
	if h.config.Dir != "" {
		ticks = time.Tick(lookInterval)
	}
	// A file is read at the second look that finds it, so askers wait for two.
	var waiting [2][]chan struct{}
	for {
		select {
		case <-ctx.Done():
			return
		case order := <-h.orders:
			order()
		case asker := <-h.askers:
			if h.isBehind() {
				waiting[1] = append(waiting[1], asker)
			} else {
				close(asker)
			}
		case <-ticks:
			h.applyChanges(ctx)
			for _, asker := range waiting[0] {
				close(asker)
			}
			waiting[0], waiting[1] = waiting[1], nil
		}
	}
}

func (h *Host) applyChanges(ctx context.Context) {
	if !h.reload(ctx) {
		return
	}
	h.recordAndPublish()
}

func (h *Host) recordAndPublish() {
	// The record comes first, so that a redactor that was ever in force is remembered.
	if err := h.saveRecord(); err != nil {
		h.config.Log.Error("cannot record which redactors are in use", "error", err)
	}
	h.publish()
}

// isBehind reports whether a file has come, changed or gone since it was last read.
func (h *Host) isBehind() bool {
	looks, err := h.list()
	for name, f := range h.files {
		if err == nil && !f.tried.equal(looks[name]) {
			return true
		}
		delete(looks, name)
	}
	return len(looks) > 0
}

// CatchUp returns once what was done to the folder before the call has taken effect, or ctx is done.
func (h *Host) CatchUp(ctx context.Context) error {
	if h.config.Dir == "" {
		return nil
	}
	for asker, askers := make(chan struct{}), h.askers; ; {
		select {
		case askers <- asker:
			askers = nil
		case <-asker:
			return nil
		case <-h.stopped:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
