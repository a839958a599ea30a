// Package clickhouse keeps signals in ClickHouse, through its HTTP interface. Each project has one
// writing server at a time, and any number of readers.
package clickhouse

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"regexp"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Options configure a store.
type Options struct {
	// URL is http[s]://USER:PASSWORD@HOST:8123/DATABASE. Its parameters are ClickHouse settings.
	URL string
	// Cluster names a cluster in ClickHouse's configuration, on which to make replicated and
	// distributed tables.
	Cluster string
	// IndexLimit is core.Traits.IndexLimit.
	IndexLimit int
}

type database struct {
	dialect
	client *client
	// holder is this server's name on leases.
	holder string
	claims claims

	// writing holds a token while a write runs, and guards inDoubt.
	writing chan struct{}
	// inDoubt is the id of an insert that failed without an answer, and so may still be running.
	inDoubt string
}

// plainName is what may stand in a statement where ClickHouse takes no parameter.
var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// Open connects, and makes the database and its table if they are not there.
func Open(ctx context.Context, options Options) (*sqlstore.Store, error) {
	db, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	return sqlstore.Open(ctx, db, options.IndexLimit)
}

func connect(ctx context.Context, options Options) (*database, error) {
	if options.Cluster != "" && !plainName.MatchString(options.Cluster) {
		return nil, errors.New("a ClickHouse cluster's name may hold only letters, digits, _ and -")
	}
	client, name, err := newClient(options.URL, options.Cluster != "")
	if err != nil {
		return nil, err
	}
	db := &database{dialect: dialect{name, options.Cluster}, client: client, holder: rand.Text(), writing: make(chan struct{}, 1)}
	return db, db.setUp(ctx)
}

func (db *database) Read(_ context.Context, read func(sqlstore.Querier) error) error {
	return read(db.client)
}

// Settled has nothing to wait for: a project's writes are made one at a time, each in one insert.
func (*database) Settled(context.Context) (core.Time, error) { return math.MaxInt64, nil }

func (*database) Writers() int { return 1 }

func (*database) Traits() core.Traits {
	return core.Traits{
		Backend: "clickhouse", Partitioning: "none", Writers: "one_server_per_project",
		Purge: "A delete hides the rows that matched. A purge rewrites the parts that hold them, and ClickHouse " +
			"removes the old parts' files some minutes later. Backups keep them for as long as you keep those.",
	}
}

func (db *database) Ready(ctx context.Context) error {
	return db.client.exec(ctx, build("SELECT 1 FROM "+db.table()+" LIMIT 0"))
}

// Close gives up this server's leases, so that another need not wait for them to run out.
func (db *database) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = db.releaseAll(ctx) // they run out anyway
	db.client.http.CloseIdleConnections()
	return nil
}
