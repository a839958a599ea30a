// Package clickhouse keeps signals in ClickHouse, for any number of servers that all write.
package clickhouse

import (
	"context"
	"errors"
	"regexp"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Options configure a store.
type Options struct {
	// URL is http[s]://USER:PASSWORD@HOST:8123[,HOST:8123]/DATABASE. Its parameters are those of
	// clickhouse-go, tls_ca, and ClickHouse's settings.
	URL string
	// Cluster names a cluster in ClickHouse's configuration, on which to make replicated and
	// distributed tables.
	Cluster string
	sqlstore.Options
}

type database struct {
	dialect
	*client
	lanes   int
	appends appender
	taken   takenEntries
	size    tableSize
}

// plainName is what may stand in a statement as the name of a database or a cluster.
var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// Open connects, and makes the database and its tables, or upgrades them.
func Open(ctx context.Context, options Options) (*sqlstore.Store, error) {
	db, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	return sqlstore.Open(ctx, db, options.Options)
}

func connect(ctx context.Context, options Options) (*database, error) {
	if options.Cluster != "" && !plainName.MatchString(options.Cluster) {
		return nil, errors.New("a ClickHouse cluster's name may hold only letters, digits, _ and -")
	}
	client, name, err := newClient(options.URL, options.Cluster != "")
	if err != nil {
		return nil, err
	}
	db := &database{dialect: dialect{database: name, cluster: options.Cluster}, client: client}
	if err := db.setUp(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *database) Lanes() int { return db.lanes }

func (*database) Traits() core.Traits {
	return core.Traits{
		Backend: "clickhouse", ImmediateDeletes: true, Partitioning: "day", PartitionDropRetention: true,
		Purge: "A purge drops the days that have expired, and rewrites the other parts that hold deleted rows. " +
			"ClickHouse removes the old parts' files some minutes later. " +
			"Backups keep them for as long as you keep those.",
	}
}

// Ready also finds a server whose clock is so slow that the inbox would refuse its entries.
func (db *database) Ready(ctx context.Context) error {
	var now, rows int64
	query := build("SELECT toInt64(now()), count() FROM " + db.name(inboxTable) + " WHERE 0")
	if err := db.Query(ctx, query, []any{&now, &rows}, func() error { return nil }); err != nil {
		return err
	}
	if now-core.Now().Go().Unix() > insertSeconds/2 {
		return core.Errorf(core.ErrUnavailable, "this server's clock is minutes behind ClickHouse's: set it right")
	}
	return nil
}

func (db *database) Close() error {
	db.appends.running.Wait()
	return db.conn.Close()
}
