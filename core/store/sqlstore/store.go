// Package sqlstore is all that the Postgres and ClickHouse stores share: the tables, how a batch
// becomes rows, and how a question becomes SQL. A Database supplies the rest.
//
// A write only appends entries to an inbox. It reads nothing and waits for no other server, so any
// server takes any run. Applying entries comes later: a transaction takes many at once, and turns
// them into runs' rows, compressed text and the index. A run that came in several requests is thus
// mostly written once. Each server applies what it took within seconds, and every read first
// applies whatever is waiting, so a write is in the answers as soon as it is in the inbox.
//
// Any server may apply any entry. Transactions follow one another within a Lane, and take their
// entries out of the inbox as they commit, so no entry counts twice.
package sqlstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
)

// Options configure a store.
type Options struct {
	// IndexLimit is core.Traits.IndexLimit.
	IndexLimit int
	// Log hears how far an upgrade has come, and of background work that failed. It may be nil.
	Log hclog.Logger
}

// Store is a core.Store on a Database.
type Store struct {
	db      Database
	options Options
	// server names this Store on entries and leases.
	server string
	cache  traceCache
	// turns has a channel for each Lane, which holds a token while this server works there.
	turns sync.Map
	// leases has the jobs that this server has held.
	leases sync.Map
	// lastSent is the last reading of clock.
	lastSent atomic.Int64
	backlog  *backlog
	// round holds a token while this server applies its backlog.
	round chan struct{}

	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open returns a Store that owns db. It upgrades the tables of schema 1 if there are any.
func Open(ctx context.Context, db Database, options Options) (*Store, error) {
	if options.Log == nil {
		options.Log = hclog.NewNullLogger()
	}
	s := &Store{db: db, options: options, server: rand.Text(), backlog: newBacklog(), round: make(chan struct{}, 1)}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = stop
	err := s.upgrade(ctx)
	if err == nil {
		err = s.agreeOnIndexLimit(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.background.Go(func() { s.keepApplying(running) })
	s.background.Go(func() { s.keepTidying(running) })
	return s, nil
}

func (s *Store) agreeOnIndexLimit(ctx context.Context) error {
	limit := strconv.Itoa(s.options.IndexLimit)
	agreed, err := s.InitState(ctx, "store/index_limit", []byte(limit))
	if err == nil && string(agreed) != limit {
		return fmt.Errorf("this database is indexed with --index-limit %s, and every server on it must use the same",
			agreed)
	}
	return err
}

// Traits implements core.Store.
func (s *Store) Traits() core.Traits {
	traits := s.db.Traits()
	traits.Writers = "all_servers"
	traits.IndexLimit = s.options.IndexLimit
	return traits
}

// Ready implements core.Store.
func (s *Store) Ready(ctx context.Context) error { return s.db.Ready(ctx) }

// Close implements core.Store. What waits in the inbox is left to the next server that looks.
func (s *Store) Close() error {
	s.stop()
	s.background.Wait()
	s.releaseLeases()
	return s.db.Close()
}

// clock is this server's time, made never to give the same reading twice.
func (s *Store) clock() core.Time {
	for {
		last := s.lastSent.Load()
		next := max(last+1, int64(core.Now()))
		if s.lastSent.CompareAndSwap(last, next) {
			return core.Time(next)
		}
	}
}

func (s *Store) laneOf(project string, trace core.TraceID) Lane {
	return Lane{project, laneNumber(trace, s.db.Lanes())}
}

func laneNumber(trace core.TraceID, lanes int) int {
	return int(xxhash.Sum64(trace[:]) % uint64(lanes))
}

func (s *Store) sideLane(project string) Lane { return Lane{project, s.db.Lanes()} }

// byLane divides traces, which are given by their keys.
func (s *Store) byLane(project string, traces []string) map[Lane][]string {
	lanes := map[Lane][]string{}
	for _, trace := range traces {
		lane := s.laneOf(project, traceID(trace))
		lanes[lane] = append(lanes[lane], trace)
	}
	return lanes
}
