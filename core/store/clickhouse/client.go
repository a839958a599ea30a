package clickhouse

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
)

// settings go with every statement.
var settings = map[string]string{
	// An error then comes as a status, never in the middle of an answer.
	"wait_end_of_query": "1",
	"default_format":    "RowBinaryWithNamesAndTypes",
	// An insert is stored when it returns, and as one block, which is what makes it atomic.
	"async_insert": "0", "max_insert_block_size": "1000000000",
	"min_insert_block_size_rows": "1000000000", "min_insert_block_size_bytes": "100000000000",
	// A query reads one state, however often it names the table, and its indexes miss no newer version of a row.
	"enable_shared_storage_snapshot_in_query": "1", "use_skip_indexes_if_final_exact_mode": "1",
	"mutations_sync": "2", "allow_nondeterministic_mutations": "1",
}

// clusterSettings keep the same promises on replicas, and a project's subqueries on its own shard.
var clusterSettings = map[string]string{
	"distributed_foreground_insert": "1", "insert_quorum": "auto", "insert_quorum_parallel": "0", "select_sequential_consistency": "1",
	"distributed_product_mode": "local", "optimize_skip_unused_shards": "1",
}

type client struct {
	http     *http.Client
	endpoint url.URL
	user     *url.Userinfo
	settings url.Values
}

// newClient also returns the name of the database.
func newClient(address string, clustered bool) (*client, string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		// The parser's own message would quote the password.
		return nil, "", errors.New("the ClickHouse URL is not valid: it names the HTTP interface, as " +
			"http://USER:PASSWORD@HOST:8123/DATABASE or https://, with special characters percent-encoded")
	}
	c := &client{endpoint: url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: "/"}, user: parsed.User, settings: parsed.Query()}
	name := cmp.Or(strings.Trim(parsed.Path, "/"), c.settings.Get("database"), "mcpd")
	if c.settings.Del("database"); !plainName.MatchString(name) {
		return nil, "", errors.New("the database's name in the ClickHouse URL may hold only letters, digits, _ and -")
	}
	for setting, value := range settings {
		c.settings.Set(setting, value)
	}
	for setting, value := range clusterSettings {
		if clustered {
			c.settings.Set(setting, value)
		}
	}
	c.http = &http.Client{Transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext, MaxIdleConnsPerHost: 16,
		// Shorter than ClickHouse keeps a connection, so that none is used as it closes.
		IdleConnTimeout: 2 * time.Second,
	}}
	return c, name, nil
}

// post returns the body of a successful answer.
func (c *client) post(ctx context.Context, parameters url.Values, contentType string, body []byte) (io.ReadCloser, error) {
	maps.Copy(parameters, c.settings)
	endpoint := c.endpoint
	endpoint.RawQuery = parameters.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	request.Header.Set("Content-Type", contentType)
	if c.user != nil {
		password, _ := c.user.Password()
		request.SetBasicAuth(c.user.Username(), password)
	}
	answer, err := c.http.Do(request)
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	if answer.StatusCode != http.StatusOK || answer.Header.Get(exceptionHeader) != "" {
		defer answer.Body.Close()
		return nil, refusal(answer)
	}
	return answer.Body, nil
}

// send puts a statement and its parameters in a form, which unlike a URL takes long lists and is not logged by proxies.
func (c *client) send(ctx context.Context, statement sql, parameters url.Values) (io.ReadCloser, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer cannot fail.
	text := bind(statement, func(name, value string) { _ = form.WriteField("param_"+name, value) })
	_ = form.WriteField("query", text)
	_ = form.Close()
	return c.post(ctx, parameters, form.FormDataContentType(), body.Bytes())
}

func (c *client) exec(ctx context.Context, statement sql) error {
	answer, err := c.send(ctx, statement, url.Values{})
	return discard(ctx, answer, err)
}

func discard(ctx context.Context, answer io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	defer answer.Close()
	if _, err := io.Copy(io.Discard, answer); err != nil {
		return unreachable(ctx, err)
	}
	return nil
}

// Query implements sqlstore.Querier.
func (c *client) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	answer, err := c.send(ctx, query, url.Values{"readonly": {"2"}, "cancel_http_readonly_queries_on_client_close": {"1"}})
	if err != nil {
		return err
	}
	defer answer.Close()
	rows := rowReader{in: bufio.NewReaderSize(answer, 32<<10)}
	if err := rows.expect(into); err != nil {
		return err
	}
	for rows.scan(into) {
		if err := visit(); err != nil {
			return err
		}
	}
	if rows.err != nil {
		return unreachable(ctx, rows.err)
	}
	return nil
}

func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return core.Errorf(core.ErrUnavailable, "ClickHouse cannot be reached: %v", err)
}

const exceptionHeader = "X-ClickHouse-Exception-Code"

var (
	exceptionName = regexp.MustCompile(`\(([A-Z][A-Z_]{3,})\)(?: \(version .*)?\s*$`)
	// passingTrouble names the exceptions that a later try may not meet.
	passingTrouble = []string{
		"ABORTED", "ALL_CONNECTION_TRIES_FAILED", "AUTHENTICATION_FAILED", "CANNOT_SCHEDULE_TASK", "KEEPER_EXCEPTION",
		"MEMORY_LIMIT_EXCEEDED", "NETWORK_ERROR", "NOT_ENOUGH_SPACE", "NO_ZOOKEEPER", "QUERY_WAS_CANCELLED",
		"REPLICA_IS_NOT_IN_QUORUM", "SERVER_OVERLOADED", "SOCKET_TIMEOUT", "TABLE_IS_READ_ONLY", "TIMEOUT_EXCEEDED",
		"TOO_FEW_LIVE_REPLICAS", "TOO_MANY_PARTS", "TOO_MANY_SIMULTANEOUS_QUERIES", "UNFINISHED", "UNKNOWN_STATUS_OF_INSERT",
		"UNSATISFIED_QUORUM_FOR_PREVIOUS_WRITE", "ATTEMPT_TO_READ_AFTER_EOF", "CANNOT_WRITE_TO_FILE_DESCRIPTOR",
	}
)

// refusal keeps only an exception's code and name, since its message quotes the query's values.
func refusal(answer *http.Response) error {
	code := answer.Header.Get(exceptionHeader)
	if code == "" {
		return core.Errorf(core.ErrUnavailable, "ClickHouse cannot be reached: something else answered HTTP %d; the URL must name its HTTP port", answer.StatusCode)
	}
	message, _ := io.ReadAll(io.LimitReader(answer.Body, 1<<20)) // without it there is still the code
	name := "an exception"
	if found := exceptionName.FindSubmatch(message); found != nil {
		name = string(found[1])
	}
	if slices.Contains(passingTrouble, name) {
		return core.Errorf(core.ErrUnavailable, "ClickHouse is unavailable: %s (code %s)", name, code)
	}
	return fmt.Errorf("clickhouse: %s (code %s); the database's log has the details", name, code)
}
