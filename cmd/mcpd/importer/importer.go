// Package importer sends saved files to a server.
package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/core/decode/files"
	"github.com/mcpd/mcpd/core/decode/otlp"
)

const (
	// A request is closed at either size, both far below the server's limits.
	requestBytes   = 2 << 20
	requestRecords = 5000
	// attempts is how often a busy server is asked.
	attempts = 30
)

// route is where one kind of document goes.
type route struct {
	path   string
	signal otlp.Signal
	// combines says that several documents may share a request. Logs and points that are alike count
	// as different ones within a request, so a line that was written twice would be stored twice.
	combines bool
}

var (
	nativeRoute = &route{path: "/v1/ingest", combines: true}
	routes      = [...]*route{
		files.Traces:  {"/v1/traces", otlp.Traces, true},
		files.Logs:    {"/v1/logs", otlp.Logs, false},
		files.Metrics: {"/v1/metrics", otlp.Metrics, false},
		files.Native:  nativeRoute,
	}
)

// excerpt is a part of a request, and the line of the file that it came from.
type excerpt struct {
	body          []byte
	records, line int
}

// Importer sends one file after another, and counts what became of them.
type Importer struct {
	Server *client.Client
	// OneProject sends every record to the Server's project, whichever it names itself.
	OneProject bool
	// WithoutKey takes pseudonyms that the server has no key to.
	WithoutKey bool
	// Warn is told of whatever is not stored, with the line at which it begins.
	Warn func(line int, problem string)

	// Stored counts records, with those that the server had already.
	Stored, Rejected int
	// Skipped counts the documents that could not be read, or were refused whole.
	Skipped int

	route          *route
	waiting        []excerpt
	bytes, records int
}

// Import sends all that it can of a file. An error means that the rest of it was not sent.
func (m *Importer) Import(ctx context.Context, file io.Reader) error {
	found, before := false, m.Stored+m.Rejected+m.Skipped
	err := files.Read(file, func(d files.Document) error {
		if d.Err != nil {
			m.skip(d.Line, d.Err)
			return nil
		}
		if !found && d.Text[0] != '{' {
			return fmt.Errorf("line %d is not JSON: import takes JSON, JSON Lines or Langfuse's CSV, "+
				"plain or gzipped, and no protobuf", d.Line)
		}
		found = true
		return m.add(ctx, d)
	})
	if err = errors.Join(err, m.flush(ctx)); err == nil && m.Stored+m.Rejected+m.Skipped == before {
		return errors.New("it holds nothing to import: no span, log, metric point, score or feedback")
	}
	return err
}

func (m *Importer) skip(line int, cause error) {
	m.Skipped++
	m.Warn(line, cause.Error())
}

func (m *Importer) add(ctx context.Context, d files.Document) error {
	requests, err := files.Requests(d.Text)
	if err != nil {
		m.skip(d.Line, err)
	}
	for _, request := range requests {
		if m.OneProject {
			request = request.WithoutProject()
		}
		if err := m.addRequest(ctx, routes[request.Format], []byte(request.JSON), d.Line); err != nil {
			return err
		}
	}
	return nil
}

func (m *Importer) addRequest(ctx context.Context, to *route, body []byte, line int) error {
	if to == nativeRoute {
		return m.queue(ctx, to, excerpt{body: append(body, '\n'), line: line})
	}
	wire, err := otlp.AppendProtobuf(make([]byte, 0, len(body)), to.signal, body)
	if err != nil {
		m.skip(line, err)
		return nil
	}
	for request, records := range otlp.Split(to.signal, wire, requestBytes, requestRecords) {
		if err := m.queue(ctx, to, excerpt{request, records, line}); err != nil {
			return err
		}
	}
	return nil
}

func (m *Importer) queue(ctx context.Context, to *route, p excerpt) error {
	if to != m.route || !to.combines || m.bytes+len(p.body) > requestBytes || m.records+p.records > requestRecords {
		if err := m.flush(ctx); err != nil {
			return err
		}
	}
	m.route, m.waiting, m.bytes, m.records = to, append(m.waiting, p), m.bytes+len(p.body), m.records+p.records
	return nil
}

func (m *Importer) flush(ctx context.Context) error {
	excerpts := m.waiting
	m.waiting, m.bytes, m.records = nil, 0, 0
	if excerpts == nil {
		return nil
	}
	return m.send(ctx, excerpts)
}

// send halves a request that is refused for its content, until it finds the line at fault.
func (m *Importer) send(ctx context.Context, excerpts []excerpt) error {
	var body []byte
	records := 0
	for _, p := range excerpts {
		body, records = append(body, p.body...), records+p.records
	}
	answer, err := m.post(ctx, body)
	refusal, refused := errors.AsType[*client.Error](err)
	switch {
	case err == nil:
		return m.count(answer, records, excerpts[0].line)
	case !refused || refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusRequestEntityTooLarge:
		return fmt.Errorf("stopped at line %d: %w", excerpts[0].line, err)
	case len(excerpts) == 1:
		m.skip(excerpts[0].line, err)
		return nil
	}
	if err := m.send(ctx, excerpts[:len(excerpts)/2]); err != nil {
		return err
	}
	return m.send(ctx, excerpts[len(excerpts)/2:])
}

func (m *Importer) post(ctx context.Context, body []byte) ([]byte, error) {
	query := url.Values{}
	if m.route == nativeRoute && !m.WithoutKey {
		query.Set("foreign_users", "refuse")
	}
	for attempt := 1; ; attempt++ {
		request, err := m.Server.NewRequest(ctx, http.MethodPost, m.route.path, query, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Type", "application/x-protobuf")
		if m.route == nativeRoute {
			request.Header.Set("Content-Type", "application/x-ndjson")
		}
		request.Header.Set("Accept", "application/json")
		response, err := m.Server.Do(request)
		if err == nil {
			answer, err := io.ReadAll(response.Body)
			return answer, errors.Join(err, response.Body.Close())
		}
		refusal, refused := errors.AsType[*client.Error](err)
		if !refused || refusal.Status != http.StatusServiceUnavailable || attempt == attempts {
			return nil, err
		}
		select {
		case <-time.After(max(refusal.RetryAfter, time.Second)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (m *Importer) count(answer []byte, records, line int) error {
	if m.route != nativeRoute {
		rejected, message := otlp.ReadResponse(answer)
		m.Stored += records - rejected
		m.Rejected += rejected
		if message != "" {
			m.Warn(line, "from here on, "+message)
		}
		return nil
	}
	var receipt types.IngestReceipt
	if err := json.Unmarshal(answer, &receipt); err != nil {
		return fmt.Errorf("the answer is not mcpd's: %w", err)
	}
	m.Stored += receipt.Accepted + receipt.Duplicate
	m.Rejected += receipt.Rejected
	if len(receipt.Errors) > 0 {
		m.Warn(line, "from here on, a "+receipt.Errors[0].Signal+" was rejected: "+receipt.Errors[0].Message)
	}
	return nil
}
