// Package sqlstore is all that the Postgres and ClickHouse stores share: the tables, how a batch
// becomes rows, and how a question becomes SQL. A Database supplies the rest.
package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcpd/mcpd/core"
)

// Database is what differs between backends.
type Database interface {
	core.Coordinator
	Dialect

	// Read gives read one snapshot, if the database has them. Otherwise each query has its own.
	Read(ctx context.Context, read func(Querier) error) error
	// Settled returns a time up to which every stamp's write has become visible or never will.
	Settled(ctx context.Context) (core.Time, error)

	// Claim returns why this server may not write to a project just now, or nil.
	Claim(ctx context.Context, project string) error
	// Write applies, durably, all that write asks for or nothing.
	Write(ctx context.Context, write func(Tx) error) error
	// Writers is how many calls of Write can usefully run at once.
	Writers() int
	// Reclaim drops the bytes of removed rows, as far as Traits.Purge promises.
	Reclaim(ctx context.Context) error

	Traits() core.Traits
	Ready(ctx context.Context) error
	Close() error
}

// Querier runs queries.
type Querier interface {
	// Query scans each row into the same variables and then calls visit, which must not query.
	// They are of the types that Type lists, apart from lists of floats and strings.
	Query(ctx context.Context, query SQL, into []any, visit func() error) error
}

// Tx is one write. Its queries need not see its own changes.
type Tx interface {
	Querier
	// Lock keeps other writers off these traces until the write ends, and returns a stamp later than
	// any before. It comes first. It may leave a row of zeros in Traces for a trace that had none.
	Lock(ctx context.Context, traces []Trace) (core.Time, error)
	// Put adds rows or replaces those with the same key. A write names no key twice.
	Put(ctx context.Context, table *Table, rows []Row) error
	// Remove removes rows and counts them.
	Remove(ctx context.Context, table *Table, where SQL) (int, error)
}

// Trace names a trace, with its id in hexadecimal. One without a project stands for an ingest key.
type Trace struct{ Project, ID string }

// noTrace holds a project's records that name no trace.
var noTrace = core.TraceID{}.String()

// Store is a core.Store on a Database.
type Store struct {
	core.Coordinator
	db         Database
	indexLimit int
	queue      *queue
	cache      traceCache
}

// Open returns a Store that owns db. indexLimit is core.Traits.IndexLimit.
func Open(ctx context.Context, db Database, indexLimit int) (*Store, error) {
	limit := strconv.Itoa(indexLimit)
	agreed, err := db.InitState(ctx, "store/index_limit", []byte(limit))
	if err == nil && string(agreed) != limit {
		err = fmt.Errorf("this database is indexed with --index-limit %s, and every server on it must use the same", agreed)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &Store{Coordinator: db, db: db, indexLimit: indexLimit}
	s.queue = newQueue(db.Writers(), s.commit)
	return s, nil
}

// Traits implements core.Store.
func (s *Store) Traits() core.Traits {
	traits := s.db.Traits()
	traits.IndexLimit = s.indexLimit
	return traits
}

// Ready implements core.Store.
func (s *Store) Ready(ctx context.Context) error { return s.db.Ready(ctx) }

// Close implements core.Store.
func (s *Store) Close() error { return s.db.Close() }

// view asks about one project, within one read or write.
type view struct {
	Dialect
	querier    Querier
	project    string
	indexLimit int
}

func (s *Store) view(querier Querier, project string) *view {
	return &view{Dialect: s.db, querier: querier, project: project, indexLimit: s.indexLimit}
}

// errTorn is met on a database without snapshots, when a run is deleted between two queries.
var errTorn = core.Errorf(core.ErrUnavailable, "a run was deleted while it was being read; try again")

func read[T any](ctx context.Context, s *Store, project string, ask func(*view) (T, error)) (answer T, err error) {
	const attempts = 3
	for range attempts {
		err = s.db.Read(ctx, func(querier Querier) (err error) {
			answer, err = ask(s.view(querier, project))
			return err
		})
		if !errors.Is(err, errTorn) {
			break
		}
	}
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// where selects the project's rows that meet the conditions.
func (v *view) where(conditions ...SQL) SQL {
	return and(append([]SQL{v.InProject(v.project)}, conditions...)...)
}

func (v *view) selectFrom(table *Table, columns string, conditions ...SQL) SQL {
	return Build("SELECT "+columns+" FROM ?", v.From(table, v.where(conditions...)))
}

func (v *view) ofTraces(ids ...string) SQL { return v.OneOf("trace", ids) }

func (v *view) withKeys(keys []Key) SQL {
	traces, ids := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		traces[i], ids[i] = key.Trace, key.ID
	}
	return v.OneOfKeys(traces, ids)
}

// column returns the only column of a query's rows.
func column[T any](ctx context.Context, v *view, query SQL) (values []T, err error) {
	var value T
	err = v.querier.Query(ctx, query, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// keys returns the rows of a query for trace and id.
func (v *view) keys(ctx context.Context, query SQL) (keys []Key, err error) {
	var key Key
	err = v.querier.Query(ctx, query, []any{&key.Trace, &key.ID}, func() error {
		keys = append(keys, key)
		return nil
	})
	return keys, err
}
