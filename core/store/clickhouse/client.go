package clickhouse

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// settings go with every statement.
var settings = ch.Settings{
	// An error then comes as a status, never in the middle of an answer.
	"wait_end_of_query": 1,
	"max_query_size":    256 << 20, "cancel_http_readonly_queries_on_client_close": 1,
	// An insert is stored when it returns, as one block, and once for its token: see Commit.
	"async_insert": 0, "insert_deduplicate": 1, "max_insert_block_size": 1_000_000_000,
	"min_insert_block_size_rows": 1_000_000_000, "min_insert_block_size_bytes": 100_000_000_000,
	// A block may name Int64 for a UInt8.
	"input_format_native_allow_types_conversion": 1,
	// No key comes twice in a block, so there is nothing to merge.
	"optimize_on_insert": 0,
	// Conditions on the sorting key, which hold for all of a row's versions or none, come before FINAL.
	"optimize_move_to_prewhere_if_final": 1,
	// A query reads one state, however often it names a table, and misses no newer version of a row.
	"enable_shared_storage_snapshot_in_query": 1, "use_skip_indexes_if_final_exact_mode": 1,
	"do_not_merge_across_partitions_select_final": 0, "join_use_nulls": 0,
	// In ClickHouse Cloud, whichever replica answers has all that was inserted.
	"select_sequential_consistency": 1,
	"mutations_sync":                2, "allow_nondeterministic_mutations": 1,
}

// clusterSettings send all of a shard's statements to its first replica that is up, so that reads do
// not go back in time, and keep a trace's subqueries on its shard.
var clusterSettings = ch.Settings{
	"distributed_foreground_insert": 1, "load_balancing": "in_order", "prefer_localhost_replica": 0,
	"select_sequential_consistency": 0, "distributed_product_mode": "local",
}

type client struct{ conn ch.Conn }

// The parsers' own messages would quote the password.
var errBadURL = errors.New("the ClickHouse URL is not valid: it names the HTTP interface, as " +
	"http://USER:PASSWORD@HOST:8123/DATABASE or https://, with special characters percent-encoded")

// newClient also returns the name of the database, which need not exist yet.
func newClient(address string, isClustered bool) (*client, string, error) {
	options, err := parseURL(address)
	if err != nil {
		return nil, "", err
	}
	name := cmp.Or(strings.Trim(options.Auth.Database, "/"), "mcpd")
	if !plainName.MatchString(name) {
		return nil, "", errors.New("the database's name in the ClickHouse URL may hold only letters, digits, _ and -")
	}
	options.Auth.Database = ""
	options.DialTimeout = cmp.Or(options.DialTimeout, 10*time.Second)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, 24*time.Hour) // a purge may take long; contexts bound the rest
	options.MaxIdleConns = cmp.Or(options.MaxIdleConns, 16)
	options.MaxOpenConns = cmp.Or(options.MaxOpenConns, 64)
	maps.Copy(options.Settings, settings)
	if isClustered {
		maps.Copy(options.Settings, clusterSettings)
		options.Settings["insert_quorum"] = cmp.Or(options.Settings["insert_quorum"], "auto")
	}
	conn, err := ch.Open(options)
	return &client{conn}, name, err
}

// parseURL adds two things to clickhouse-go's: https needs no secure=true, and tls_ca names the file
// of a private authority.
func parseURL(address string) (*ch.Options, error) {
	base, query, _ := strings.Cut(address, "?")
	parameters, err := url.ParseQuery(query)
	isSecure := strings.HasPrefix(base, "https://")
	if err != nil || !isSecure && !strings.HasPrefix(base, "http://") {
		return nil, errBadURL
	}
	if isSecure {
		parameters.Set("secure", "true")
	}
	authority := parameters.Get("tls_ca")
	parameters.Del("tls_ca")
	options, err := ch.ParseDSN(base + "?" + parameters.Encode())
	if err != nil {
		return nil, errBadURL
	}
	if authority == "" {
		return options, nil
	}
	certificates, err := os.ReadFile(authority)
	if err != nil {
		return nil, fmt.Errorf("tls_ca in the ClickHouse URL: %w", err)
	}
	roots := x509.NewCertPool()
	if !isSecure || !roots.AppendCertsFromPEM(certificates) {
		return nil, errors.New("tls_ca in the ClickHouse URL needs https://, and a file of PEM certificates")
	}
	options.TLS.RootCAs = roots
	return options, nil
}

func (c *client) exec(ctx context.Context, statement sql) error {
	return classify(ctx, c.conn.Exec(ctx, bind(statement)))
}

// integer scans any of ClickHouse's integers, since a count is unsigned.
type integer int64

func (i *integer) Scan(value any) error {
	switch number := value.(type) {
	case int64:
		*i = integer(number)
	case uint64:
		*i = integer(number)
	default:
		return fmt.Errorf("a %T is no integer", value)
	}
	return nil
}

// Query implements sqlstore.Querier.
func (c *client) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	targets := slices.Clone(into)
	var terms []string
	var termsInto *sqlstore.Terms
	for i, target := range into {
		switch typed := target.(type) {
		case *int64:
			targets[i] = (*integer)(typed)
		case *sqlstore.Terms:
			targets[i], termsInto = &terms, typed
		}
	}
	rows, err := c.conn.Query(ctx, bind(query))
	if err != nil {
		return classify(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("clickhouse: %w", err)
		}
		if termsInto != nil {
			*termsInto = sqlstore.Terms(strings.Join(terms, ""))
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return classify(ctx, rows.Err())
}

// insert sends one block. ClickHouse stores nothing for a token that it has had, so a failed try can be repeated.
func (c *client) insert(ctx context.Context, table, token string, rows *block) error {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		err := c.insertOnce(ctx, table, token, rows)
		if attempt == attempts || !errors.Is(err, core.ErrUnavailable) {
			return err
		}
		if err := pause(ctx, attempt); err != nil {
			return err
		}
	}
}

func (c *client) insertOnce(ctx context.Context, table, token string, rows *block) error {
	names := make([]string, len(rows.columns))
	for i, column := range rows.columns {
		names[i] = column.Name
	}
	body, bodyWriter := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() { bodyWriter.CloseWithError(rows.writeTo(bodyWriter)) })
	defer writing.Wait()
	defer body.Close()
	own := ch.Context(ctx, ch.WithSettings(ch.Settings{"insert_deduplication_token": token}))
	statement := "INSERT INTO " + table + " (" + strings.Join(names, ", ") + ")"
	return classify(ctx, c.conn.InsertFormat(own, "Native", statement, body))
}

// passingTrouble names the exceptions that a later try may not meet.
var passingTrouble = []string{
	"ABORTED", "ALL_CONNECTION_TRIES_FAILED", "ALL_REPLICAS_ARE_STALE", "ATTEMPT_TO_READ_AFTER_EOF",
	"AUTHENTICATION_FAILED", "CANNOT_SCHEDULE_TASK", "CANNOT_WRITE_TO_FILE_DESCRIPTOR", "KEEPER_EXCEPTION",
	"MEMORY_LIMIT_EXCEEDED", "NETWORK_ERROR", "NOT_ENOUGH_SPACE", "NO_ZOOKEEPER", "QUERY_WAS_CANCELLED",
	"REPLICA_IS_NOT_IN_QUORUM", "SERVER_OVERLOADED", "SOCKET_TIMEOUT", "TABLE_IS_READ_ONLY", "TIMEOUT_EXCEEDED",
	"TOO_FEW_LIVE_REPLICAS", "TOO_MANY_PARTS", "TOO_MANY_SIMULTANEOUS_QUERIES", "UNFINISHED",
	"UNKNOWN_STATUS_OF_INSERT", "VIOLATED_CONSTRAINT",
}

// classify keeps only an exception's code and name, since its message quotes the query's values.
func classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if refusal, isRefusal := errors.AsType[*ch.Exception](err); isRefusal {
		name := cmp.Or(refusal.CodeName, "an exception")
		switch {
		case slices.Contains(passingTrouble, name):
			return core.Errorf(core.ErrUnavailable, "ClickHouse is unavailable: %s (code %d)", name, refusal.Code)
		case name == "ACCESS_DENIED":
			return errors.New("clickhouse: ACCESS_DENIED: docs/scaling.md lists the grants that mcpd needs")
		}
		return fmt.Errorf("clickhouse: %s (code %d); the database's log has the details", name, refusal.Code)
	}
	if answer, isAnswer := errors.AsType[*ch.HTTPError](err); isAnswer {
		return core.Errorf(core.ErrUnavailable,
			"ClickHouse cannot be reached: something else answered HTTP %d; the URL must name its HTTP port",
			answer.StatusCode)
	}
	if withURL, hasURL := errors.AsType[*url.Error](err); hasURL {
		err = withURL.Err
	}
	return core.Errorf(core.ErrUnavailable, "ClickHouse cannot be reached: %v", err)
}
