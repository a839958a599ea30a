// Package importer sends files of OTLP JSON, or of mcpd's own batches, to a server.
package importer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/jsonwalk"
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
	// routes goes by a document's key, in lower case and without underscores.
	routes = map[string]*route{
		"resourcespans":   {"/v1/traces", otlp.Traces, true},
		"resourcelogs":    {"/v1/logs", otlp.Logs, false},
		"resourcemetrics": {"/v1/metrics", otlp.Metrics, false},
		"spans":           nativeRoute, "logs": nativeRoute, "metrics": nativeRoute, "scores": nativeRoute, "feedback": nativeRoute,
	}
)

// piece is a part of a request, and the line of the file that it came from.
type piece struct {
	body          []byte
	records, line int
}

// Importer sends one file after another, and counts what became of them.
type Importer struct {
	Server *client.Client
	// Warn is told of whatever is not stored, with the line at which it begins.
	Warn func(line int, problem string)

	// Stored counts records, with those that the server had already.
	Stored, Rejected int
	// Skipped counts the documents that could not be read, or were refused whole.
	Skipped int

	route          *route
	waiting        []piece
	bytes, records int
}

// Import sends all that it can of a file. An error means that the rest of it was not sent.
func (m *Importer) Import(ctx context.Context, file io.Reader) error {
	found := false
	err := readDocuments(file, func(d document) error {
		if !found && d.text[0] != '{' {
			return fmt.Errorf("line %d is not JSON: import takes OTLP JSON, plain or gzipped, and what export wrote as JSON Lines", d.line)
		}
		found = true
		return m.add(ctx, d)
	})
	if err == nil && !found {
		return errors.New("it holds nothing")
	}
	return errors.Join(err, m.flush(ctx))
}

func (m *Importer) skip(line int, cause error) {
	m.Skipped++
	m.Warn(line, cause.Error())
}

func (m *Importer) add(ctx context.Context, d document) error {
	body := []byte(d.text)
	targets, err := routesOf(body)
	if err != nil {
		m.skip(d.line, err)
	}
	for _, to := range targets {
		if to == nativeRoute {
			return m.queue(ctx, to, piece{body: append(body, '\n'), line: d.line})
		}
		wire, err := otlp.AppendProtobuf(make([]byte, 0, len(body)), to.signal, body)
		if err != nil {
			m.skip(d.line, err)
			return nil
		}
		for request, records := range otlp.Split(to.signal, wire, requestBytes, requestRecords) {
			if err := m.queue(ctx, to, piece{request, records, d.line}); err != nil {
				return err
			}
		}
	}
	return nil
}

// routesOf reads a document's keys, and so checks all of its syntax.
func routesOf(body []byte) (found []*route, err error) {
	hasKeys := false
	err = jsonwalk.ReadLeniently(body, func(in *jsontext.Decoder) error {
		found = nil
		if opening, err := in.ReadToken(); err != nil || opening.Kind() != '{' {
			return errors.New("it is not a JSON object")
		}
		for in.PeekKind() != '}' {
			key, err := in.ReadToken()
			if hasKeys = true; err != nil {
				return err
			}
			if to := routes[strings.ToLower(strings.ReplaceAll(key.String(), "_", ""))]; to != nil {
				found = append(found, to)
			}
			if err := in.SkipValue(); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if found == nil && hasKeys {
		return nil, errors.New("it has none of resourceSpans, resourceLogs and resourceMetrics, and is not a batch of mcpd's own")
	}
	return found, nil
}

func (m *Importer) queue(ctx context.Context, to *route, p piece) error {
	if to != m.route || !to.combines || m.bytes+len(p.body) > requestBytes || m.records+p.records > requestRecords {
		if err := m.flush(ctx); err != nil {
			return err
		}
	}
	m.route, m.waiting, m.bytes, m.records = to, append(m.waiting, p), m.bytes+len(p.body), m.records+p.records
	return nil
}

func (m *Importer) flush(ctx context.Context) error {
	pieces := m.waiting
	if m.waiting, m.bytes, m.records = nil, 0, 0; pieces == nil {
		return nil
	}
	return m.send(ctx, pieces)
}

// send halves a request that is refused for its content, until it finds the line at fault.
func (m *Importer) send(ctx context.Context, pieces []piece) error {
	var body []byte
	records := 0
	for _, p := range pieces {
		body, records = append(body, p.body...), records+p.records
	}
	answer, err := m.post(ctx, body)
	refusal, refused := errors.AsType[*client.Error](err)
	switch {
	case err == nil:
		return m.count(answer, records, pieces[0].line)
	case !refused || refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusRequestEntityTooLarge:
		return fmt.Errorf("stopped at line %d: %w", pieces[0].line, err)
	case len(pieces) == 1:
		m.skip(pieces[0].line, err)
		return nil
	}
	if err := m.send(ctx, pieces[:len(pieces)/2]); err != nil {
		return err
	}
	return m.send(ctx, pieces[len(pieces)/2:])
}

func (m *Importer) post(ctx context.Context, body []byte) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		request, err := m.Server.NewRequest(ctx, http.MethodPost, m.route.path, nil, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		if request.Header.Set("Content-Type", "application/x-protobuf"); m.route == nativeRoute {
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
		if m.Stored, m.Rejected = m.Stored+records-rejected, m.Rejected+rejected; message != "" {
			m.Warn(line, "from here on, "+message)
		}
		return nil
	}
	var receipt types.IngestReceipt
	if err := json.Unmarshal(answer, &receipt); err != nil {
		return fmt.Errorf("the answer is not mcpd's: %w", err)
	}
	if m.Stored, m.Rejected = m.Stored+receipt.Accepted+receipt.Duplicate, m.Rejected+receipt.Rejected; len(receipt.Errors) > 0 {
		m.Warn(line, "from here on, a "+receipt.Errors[0].Signal+" was rejected: "+receipt.Errors[0].Message)
	}
	return nil
}
