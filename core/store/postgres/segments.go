package postgres

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/postings"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// A column of terms has an inverted index of our own. GIN takes about a microsecond for each term of
// each row, which is more than all the rest of storing a run.
//
// A project's rows in such a table are numbered as they are written, and a row that is replaced gets
// a new number. A commit adds one segment of postings for its rows, and no segment is ever changed.
// The number of a row that has gone stays there, and leads nowhere, until its segment is merged.

// isNumbered picks the tables that have terms.
func isNumbered(table *sqlstore.Table) bool { return termsPlace(table) >= 0 }

func termsPlace(table *sqlstore.Table) int {
	return slices.IndexFunc(table.Columns, func(c sqlstore.Column) bool { return c.Type == sqlstore.TermList })
}

// segment is a row of the table segments. It covers the numbers from start up to stop.
type segment struct {
	id, start, stop int64
	// rows is how many of those were live when it was made.
	rows, bytes int64
}

func sizeOf(pages []postings.Page) (bytes int64) {
	for _, page := range pages {
		bytes += int64(len(page.Body))
	}
	return bytes
}

func lockOf(project string) int32 { return int32(xxhash.Sum64String(project)) }

// copyNumbered writes rows and their segment. From here until the commit it holds a lock on the project's
// numbers, so that the segments follow one another without overlapping.
func (tx *transaction) copyNumbered(
	ctx context.Context, table *sqlstore.Table, rows []sqlstore.Row, stamp core.Time,
) error {
	place := termsPlace(table)
	terms := make([]sqlstore.Terms, len(rows))
	for i := range rows {
		terms[i] = rows[i].Values[place].(sqlstore.Terms)
	}
	pages := postings.Build(terms)

	var added segment
	batch := tx.batch()
	batch.Queue("SELECT pg_advisory_xact_lock($1, $2)", numbersLock, lockOf(tx.lane.Project))
	batch.Queue(`INSERT INTO segments (project, relation, start, stop, rows, bytes)
		SELECT $1, $2, next, next + $3, $3, $4
		FROM (SELECT coalesce(max(stop), 0) AS next FROM segments WHERE project = $1 AND relation = $2) AS last
		RETURNING id, start`, []byte(tx.lane.Project), table.Name, len(rows), sizeOf(pages)).
		QueryRow(func(row pgx.Row) error { return row.Scan(&added.id, &added.start) })
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	err := copyInto(ctx, tx.Conn, table.Name, len(rows), func(out []byte, i int) []byte {
		return appendRow(out, tx.keyOf(&rows[i], stamp), []any{added.start + int64(i)}, rows[i].Values)
	})
	if err != nil {
		return err
	}
	return copyPages(ctx, tx.Conn, added.id, pages)
}

func copyPages(ctx context.Context, conn *pgx.Conn, segment int64, pages []postings.Page) error {
	return copyInto(ctx, conn, "postings", len(pages), func(out []byte, i int) []byte {
		return appendRow(out, []any{segment, pages[i].Holders, pages[i].Last.AppendTo(nil), pages[i].Body})
	})
}
