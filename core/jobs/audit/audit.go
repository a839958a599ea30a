// Package audit records who read payloads and who deleted data.
package audit

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

const (
	// FlushInterval is how long a read may stay unrecorded on disk.
	FlushInterval = time.Second
	// maxWaiting bounds the entries kept while the store takes none. Later reads are dropped and counted.
	maxWaiting = 50_000
)

// Log writes entries to a store. It is safe for concurrent use.
type Log struct {
	store    core.Store
	failures atomic.Int64

	// flushing makes Flush wait for entries that another call has taken.
	flushing sync.Mutex
	mu       sync.Mutex
	waiting  []core.AuditEntry
}

// New returns a log that keeps noted entries in memory until Run or Flush writes them.
func New(store core.Store) *Log { return &Log{store: store} }

// Note records an entry without waiting for the disk.
func (l *Log) Note(entry core.AuditEntry) { l.keep(stamped(entry)) }

// Commit records an entry durably. If that fails, the entry is tried again with the noted ones.
func (l *Log) Commit(ctx context.Context, entry core.AuditEntry) error {
	return l.write(ctx, []core.AuditEntry{stamped(entry)})
}

// Flush writes all that was noted before the call.
func (l *Log) Flush(ctx context.Context) error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	entries := l.waiting
	l.waiting = nil
	l.mu.Unlock()
	if len(entries) == 0 {
		return nil
	}
	return l.write(ctx, entries)
}

// Failures counts failed writes and dropped entries.
func (l *Log) Failures() int64 { return l.failures.Load() }

// Run flushes the log until ctx ends, and once more then.
func (l *Log) Run(ctx context.Context, log hclog.Logger) {
	ticker := time.NewTicker(FlushInterval)
	defer ticker.Stop()
	for running := true; running; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			running = false
		}
		writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		if err := l.Flush(writing); err != nil {
			log.Error("could not write the audit log", "error", err)
		}
		cancel()
	}
}

func stamped(entry core.AuditEntry) core.AuditEntry {
	entry.AuditID, entry.Timestamp = core.NewID(), core.Now()
	return entry
}

func (l *Log) write(ctx context.Context, entries []core.AuditEntry) error {
	err := l.store.Write(ctx, &core.Batch{Audit: entries})
	if err != nil {
		l.failures.Add(1)
		l.keep(entries...)
	}
	return err
}

func (l *Log) keep(entries ...core.AuditEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	kept := min(len(entries), maxWaiting-len(l.waiting))
	l.failures.Add(int64(len(entries) - kept))
	l.waiting = append(l.waiting, entries[:kept]...)
}
