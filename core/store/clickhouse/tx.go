package clickhouse

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// appendRow writes a row, with zeros in the columns of other relations. Without values it is a deletion.
func appendRow(out []byte, table *sqlstore.Table, row sqlstore.Row, version core.Time, deleted byte) []byte {
	out = appendString(appendString(appendString(appendString(out, table.Name), row.Project), row.Trace), row.ID)
	out = append(appendInteger(appendInteger(out, int64(row.Born)), int64(version)), deleted)
	for i, place := range placesOf[table] {
		switch t := allColumns[i].Type; {
		case place >= 0 && deleted == 0:
			out = appendValue(out, row.Values[place])
		case t == sqlstore.Integer || t == sqlstore.Float:
			out = appendInteger(out, 0)
		default:
			out = append(out, 0)
		}
	}
	return out
}

func (db *database) insert(ctx context.Context, id string, rows []byte) error {
	if len(rows) == 0 {
		return nil
	}
	parameters := url.Values{"query": {"INSERT INTO " + db.table() + " FORMAT RowBinary"}, "query_id": {id}}
	answer, err := db.client.post(ctx, parameters, "application/octet-stream", rows)
	return discard(ctx, answer, err)
}

// gathering implements sqlstore.Tx by gathering the rows of one insert.
type gathering struct {
	*client
	db       *database
	stamp    core.Time
	projects map[string]claim
	rows     []byte
	// ingestKeys may belong to another shard than their batch, and must not be stored without it.
	ingestKeys []byte
}

func (db *database) Write(ctx context.Context, write func(sqlstore.Tx) error) error {
	select {
	case db.writing <- struct{}{}:
		defer func() { <-db.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// Were it to land after the next write, its rows would appear behind a poll.
	if db.inDoubt != "" {
		if err := db.client.exec(ctx, build("KILL QUERY"+db.onCluster()+" WHERE initial_query_id = ? SYNC", db.inDoubt)); err != nil {
			return err
		}
		db.inDoubt = ""
	}
	g := &gathering{client: db.client, db: db, projects: map[string]claim{}}
	if err := write(g); err != nil {
		return err
	}
	for project, began := range g.projects {
		if err := db.stillClaims(ctx, project, began); err != nil {
			return err
		}
	}
	defer db.keepClaims(ctx, g.projects)()
	for _, rows := range [][]byte{g.rows, g.ingestKeys} {
		id := rand.Text()
		if err := db.insert(ctx, id, rows); err != nil {
			db.inDoubt = id
			return err
		}
	}
	return nil
}

// Lock has only to check the claims, since this server writes one thing at a time.
func (g *gathering) Lock(ctx context.Context, traces []sqlstore.Trace) (core.Time, error) {
	for _, trace := range traces {
		if _, checked := g.projects[trace.Project]; !checked {
			held, err := g.db.claim(ctx, trace.Project)
			if err != nil {
				return 0, err
			}
			g.projects[trace.Project] = held
		}
	}
	g.stamp = g.db.claims.nextStamp()
	return g.stamp, nil
}

func (g *gathering) Put(_ context.Context, table *sqlstore.Table, rows []sqlstore.Row) error {
	for _, row := range rows {
		out := &g.rows
		if row.Project == "" && g.db.cluster != "" {
			out = &g.ingestKeys
		}
		// Left to itself, append would grow megabytes of rows a quarter at a time.
		if cap(*out)-len(*out) < len(*out)/8 {
			*out = slices.Grow(*out, 2*len(*out))
		}
		*out = appendRow(*out, table, row, g.stamp, 0)
	}
	return nil
}

func (g *gathering) Remove(ctx context.Context, table *sqlstore.Table, where sql) (count int, err error) {
	var row sqlstore.Row
	var version int64
	query := build("SELECT project, trace, id, born, version FROM ?", g.db.From(table, where))
	err = g.Query(ctx, query, []any{&row.Project, &row.Trace, &row.ID, (*int64)(&row.Born), &version}, func() error {
		g.rows = appendRow(g.rows, table, row, max(g.stamp, core.Time(version+1)), 1)
		count++
		return nil
	})
	return count, err
}
