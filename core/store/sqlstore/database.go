package sqlstore

import (
	"context"
	"math"

	"github.com/mcpd/mcpd/core"
)

// Database is what differs between backends.
type Database interface {
	Dialect

	// Lanes is how many lanes a project's traces are spread over. It never changes.
	Lanes() int
	// Append adds entries to the inbox, durably. With an ingest key that it has had before, it adds
	// nothing and returns core.ErrReplayed.
	Append(ctx context.Context, entries []Entry, ingestKey string) error
	// Untaken keeps those of some entries, just read from the inbox, that no commit has taken.
	Untaken(ctx context.Context, entries []Entry) ([]Entry, error)
	// Transact runs work as the lane's next transaction, and runs it again if another server's comes
	// first. Unless work commits, nothing is changed.
	Transact(ctx context.Context, lane Lane, work func(Tx) error) error
	// Stamps returns the stamp of the last commit in each of a project's lanes that has had one.
	Stamps(ctx context.Context, project string) (map[int]core.Time, error)
	// Read gives read one snapshot, if the database has them. Otherwise each query has its own.
	Read(ctx context.Context, read func(Querier) error) error

	// Tidy frees the space of entries that were taken, and of old ingest keys.
	Tidy(ctx context.Context) error
	// Reclaim drops the bytes of removed rows, as far as Traits.Purge promises.
	Reclaim(ctx context.Context) error

	// Former returns how to read the tables of schema 1, or nil if there are none.
	Former(ctx context.Context) (Dialect, error)
	DropFormer(ctx context.Context) error

	Traits() core.Traits
	Ready(ctx context.Context) error
	Close() error
}

// Lane is a share of a project's rows whose transactions follow one another, with rising stamps.
// Numbers below Database.Lanes hold traces. The next one is the side lane, which holds the rest.
type Lane struct {
	Project string
	Number  int
}

// Entry is what one write brings to one lane. It depends on nothing else that is stored.
type Entry struct {
	Lane
	ID string
	// Server took the write, at SentAt by its own clock.
	Server string
	SentAt core.Time
	// Weight is about how many bytes it takes in memory.
	Weight int64
	Body   string
}

// Querier runs queries.
type Querier interface {
	// Query scans each row into the same variables and then calls visit, which must not query.
	// They are of the types that Type lists, apart from lists of floats and strings. Only a database
	// that seeks is asked for Hashes.
	Query(ctx context.Context, query SQL, into []any, visit func() error) error
}

// Tx is one transaction in one lane. Its queries see its own removals only in a database that seeks.
type Tx interface {
	Querier
	// LastStamp is the stamp of the lane's last commit.
	LastStamp() core.Time
	// Remove removes rows of the lane, and counts them.
	Remove(ctx context.Context, table *Table, where SQL) (int, error)
	// Commit applies the removals and all of commit, or nothing.
	Commit(ctx context.Context, commit Commit) error
}

// Commit is what a transaction adds.
type Commit struct {
	// Stamp is later than Tx.LastStamp, and becomes the rows' version.
	Stamp core.Time
	// Rows replace those with the same key. No key comes twice, or was removed with the same Born.
	Rows map[*Table][]Row
	// Taken are the ids of entries that leave the inbox.
	Taken []string
}

// Source is the rows of a table that meet a condition.
type Source struct {
	Table *Table
	Where SQL
}

// Uncounted is more rows than any count.
const Uncounted = math.MaxInt

// Dialect writes what the databases spell differently. Lists count from one in both.
type Dialect interface {
	// Seeks says that the database has an index for each sort, and can look up one row cheaply.
	// One that does not is best left to scan.
	Seeks() bool
	// From is what follows FROM for the current rows of a table that meet a condition.
	From(table *Table, where SQL) SQL
	// Gather selects the rows of a few traces from several tables: the place of each row's source,
	// and then the columns, with zeros for those that its table lacks.
	Gather(sources []Source, columns []Column, where SQL) SQL
	// Inbox names the table with the columns project, lane, id, server, sent_at, weight and body. An
	// entry may be there more than once, and after it was taken: see Database.Untaken.
	Inbox() string

	InProject(project string) SQL
	OneOf(column string, values []string) SQL
	// OneOfKeys holds for the rows whose trace and id are at the same place in the two lists.
	OneOfKeys(traces, ids []string) SQL
	// AcrossTraces is IN, for a subquery whose rows may belong to other traces than the row at hand.
	AcrossTraces(value string, subquery SQL) SQL
	// HasAny tests a column of Hashes through its inverted index.
	HasAny(column string, hashes Hashes) SQL
	// IndexOf is the place of a value in a list, or zero.
	IndexOf(column string, value any) SQL
	// EachIndex follows a FROM, and repeats each row for every place i of a list.
	EachIndex(column string) SQL
	// EachValue follows a FROM, and repeats each row for every value of a key in label_keys and
	// label_values, under a name. A row without one comes once, with null or "".
	EachValue(key, name string) SQL

	// Holds tests whether a row has one of some things wanted. A database that scans uses its index for that.
	Holds(anyOf ...Wanted) SQL
	// Candidates asks the inverted index of a database that seeks for the rows that may hold one of some
	// things wanted, and counts them. It passes over the terms that more than about most rows hold. If
	// that leaves nothing to go by, or the database scans, they are all rows, and Uncounted.
	Candidates(ctx context.Context, q Querier, table *Table, project string, most int64, anyOf ...Wanted) (
		are SQL, count int, err error)
	// Meeting selects trace, id and mask for the passages in which some spans, those of the mask, have
	// all the terms. For a database that scans, the condition must say that the passage Holds them.
	Meeting(where SQL, terms []Term) SQL
	// SpanAmong holds for a span whose bit is in one of the masks that Meeting selects.
	SpanAmong(meeting SQL) SQL
	// Holders selects trace, id and terms from the project's rows that hold any of some terms, leaving out
	// their other terms. A row may come twice. It suits rare terms.
	Holders(ctx context.Context, q Querier, table *Table, project string, terms []Term) (SQL, error)

	// Greatest aggregates a column of strings, bytewise. It is empty if all are null.
	Greatest(column string) SQL
	// Percentile aggregates a column of floats by nearest rank.
	Percentile(column string, percent int) SQL
	// WideSum aggregates a column of integers without overflow.
	WideSum(column string) SQL
	// RoundDown is the last of some rising bounds that is not above a value, or zero.
	RoundDown(value SQL, bounds []int64) SQL

	// Projects selects, once each, at least the projects that have a row in a table.
	Projects(table *Table) SQL
}
