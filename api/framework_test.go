package api_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func TestGeneratedFilesAreFresh(t *testing.T) {
	server := api.New(api.Config{})
	for path, want := range map[string][]byte{"openapi.json": server.OpenAPI(), "../docs/api.md": server.Reference()} {
		have, err := os.ReadFile(path)
		require.NoError(t, err)
		require.True(t, bytes.Equal(want, have), "%s is stale: run go generate ./api", path)
	}
	require.Equal(t, server.OpenAPI(), apitest.Start(t, apitest.Options{}).Get("/openapi.json").OK().Body)
}

func TestUnknownRoutesAndMethodsAnswerInJSON(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	require.Contains(t, server.Get("/v1/api/trace").Refused(http.StatusNotFound, types.CodeNotFound).Message, `Did you mean "/v1/api/traces"?`)
	server.Get("/nothing?here=1").Refused(http.StatusNotFound, types.CodeNotFound)
	reply := server.Do(http.MethodPut, "/v1/api/scores", nil)
	reply.Refused(http.StatusMethodNotAllowed, types.CodeMethodNotAllowed)
	require.Equal(t, "GET, HEAD, POST", reply.Header.Get("Allow"))
	server.Get("//v1/api/traces/").OK()
	server.Do(http.MethodHead, "/v1/api/traces", nil).OK()
}

// faultyStore is a real store whose run list can be made to fail, and whose traits can be changed.
type faultyStore struct {
	core.Store
	beforeRuns func(context.Context) error
}

func (s *faultyStore) Runs(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Run, error) {
	if err := s.beforeRuns(ctx); err != nil {
		return nil, err
	}
	return s.Store.Runs(ctx, filter, page)
}

func TestFaultsAnswerInJSONWithoutTheirDetails(t *testing.T) {
	store := apitest.NewStore(t)
	for _, fault := range []struct {
		cause  func(context.Context) error
		status int
		code   types.ErrorCode
	}{
		{func(context.Context) error { panic("private") }, http.StatusInternalServerError, types.CodeInternal},
		{func(context.Context) error { return errors.New("private") }, http.StatusInternalServerError, types.CodeStorage},
		{func(context.Context) error { return core.ErrUnavailable }, http.StatusServiceUnavailable, types.CodeUnavailable},
		{func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }, http.StatusServiceUnavailable, types.CodeTimeout},
	} {
		server := apitest.Start(t, apitest.Options{
			Store: &faultyStore{Store: store, beforeRuns: fault.cause},
			Configure: func(c *api.Config) {
				if fault.code == types.CodeTimeout {
					c.Timeout = 10 * time.Millisecond
				}
			},
		})
		for _, path := range []string{"/v1/api/traces", "/v1/api/deltas?wait=30s", "/v1/api/export?format=csv"} {
			reply := server.Get(path)
			require.NotContains(t, reply.Refused(fault.status, fault.code).Message, "private")
			require.Equal(t, fault.status == http.StatusServiceUnavailable, reply.Header.Get("Retry-After") != "")
			require.Empty(t, reply.Header.Get("Content-Disposition"))
		}
	}
}

func TestStoppingEndsAWaitingPoll(t *testing.T) {
	store := &faultyStore{Store: apitest.NewStore(t)}
	server := apitest.Start(t, apitest.Options{Store: store})
	var looks atomic.Int32
	store.beforeRuns = func(context.Context) error {
		looks.Add(1)
		server.Drain()
		return nil
	}
	require.Empty(t, apitest.As[types.Deltas](server.Get("/v1/api/deltas?wait=60s")).Traces)
	require.EqualValues(t, 1, looks.Load())
}

// wordy returns runs of one step, each with an output of its own.
func wordy(runs, bytes int) (batch core.Batch) {
	for n := range runs {
		batch.Spans = append(batch.Spans, core.Span{
			TraceID: core.TraceID{1, byte(n >> 8), byte(n)}, SpanID: core.SpanID{1}, Name: "step", Kind: core.KindGeneric, Status: core.StatusOK,
			StartTime: core.Time(1 + n), Output: core.TextPayload(fmt.Sprint(n, strings.Repeat(" word", bytes/5))),
			Correlation: core.Correlation{Project: "default"},
		})
	}
	return batch
}

func TestAnExportThatFailsPartWayCannotPassForWhole(t *testing.T) {
	pages := 0
	server := apitest.Start(t, apitest.Options{Store: &faultyStore{Store: apitest.NewStore(t), beforeRuns: func(context.Context) error {
		if pages++; pages > 1 {
			return core.ErrUnavailable
		}
		return nil
	}}})
	server.Write(wordy(300, 8000))
	response, err := http.Get(server.URL + "/v1/api/export")
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	_, err = io.ReadAll(response.Body)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
}

func TestALargeRunIsExportedOnLinesThatIngestTakes(t *testing.T) {
	source, copied := apitest.Start(t, apitest.Options{}), apitest.Start(t, apitest.Options{})
	batch := wordy(12, 1<<20)
	for i := range batch.Spans {
		batch.Spans[i].TraceID, batch.Spans[i].SpanID = core.TraceID{1}, core.SpanID{byte(1 + i)}
	}
	source.Write(batch)
	lines := 0
	for line := range bytes.Lines(source.Get("/v1/api/export").OK().Body) {
		copied.Post("/v1/ingest", string(line)).OK()
		lines++
	}
	require.Equal(t, 3, lines)
	require.Equal(t, 12, apitest.As[types.TraceList](copied.Get("/v1/api/traces")).Traces[0].SpanCount)
}

func TestRepliesAreCompressedOnlyForDistantPeersThatAsk(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Write(wordy(50, 40_000))
	for _, path := range []string{"/v1/api/traces", "/v1/api/spans"} { // one in a single write, and one streamed
		plain := server.Get(path).OK().Body
		for _, c := range []struct {
			peer, accepts string
			compressed    bool
		}{
			{"192.0.2.1:1", "br, gzip;q=0.5", true}, {"192.0.2.1:1", "gzip; q=0", false}, {"192.0.2.1:1", "", false}, {"[::1]:1", "gzip", false},
		} {
			request, recorder := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
			request.RemoteAddr = c.peer
			request.Header.Set("Accept-Encoding", c.accepts)
			server.ServeHTTP(recorder, request)
			require.Equal(t, c.compressed, recorder.Header().Get("Content-Encoding") == "gzip", c)
			body := recorder.Body.Bytes()
			if c.compressed {
				inflater, err := gzip.NewReader(recorder.Body)
				require.NoError(t, err)
				body, err = io.ReadAll(inflater)
				require.NoError(t, err)
			}
			require.True(t, bytes.Equal(plain, body), c)
		}
	}
}

func TestRepliesAreValidJSONWhateverWasStored(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	batch := wordy(2, 10)
	for i := range batch.Spans {
		span := &batch.Spans[i]
		span.Name, span.Tags, span.StartTime = "half \xc3", []string{"\xff", "\x00"}, core.Now().Add(-time.Minute)
		span.Input, span.Model = core.SentPayload(`{"a":"\ud83d","a":1e300}`), "m"
		span.Usage, span.Cost = &core.Usage{InputTokens: new(int64(1))}, &core.Cost{Currency: core.USD, TotalCost: math.MaxFloat64}
		batch.Scores = append(batch.Scores, core.Score{
			ScoreID: fmt.Sprint(i), TraceID: batch.Spans[0].TraceID, ScorerID: "huge", Source: core.SourceLive, Value: math.MaxFloat64,
			Timestamp: span.StartTime.Add(time.Duration(i) * time.Second), Correlation: span.Correlation,
		})
	}
	server.Write(batch)
	for _, path := range []string{
		"traces?q=half&include=match&preview=true", "spans", "deltas", "discovery?facet=tag", "analytics/summary?group_by=name",
		"analytics/cost", "analytics/scores?bucket=1s",
	} {
		require.NotEmpty(t, apitest.As[map[string]any](server.Get("/v1/api/"+path)))
	}
}

func FuzzQueryStrings(f *testing.F) {
	server := apitest.Start(f, apitest.Options{})
	server.Write(wordy(3, 100))
	for _, seed := range []string{
		"q=word 1&include=match", "from=-1h&to=2026-01-01T00:00:00 02:00", "cursor=00&limit=1", "signal=logs&level=warn&bucket=1d",
		"facet=tag&prefix=%00", "name=mcpd.tool.duration&filter=a:b&group_by=,x", "to=2262-04-12T00:00:00Z&bucket=36500d", "%&=&.=",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, path := range []string{"traces", "spans", "logs", "histogram", "discovery", "metrics", "analytics/cost", "export"} {
			request, recorder := httptest.NewRequest(http.MethodGet, "/v1/api/"+path, nil), httptest.NewRecorder()
			request.URL.RawQuery = query
			server.ServeHTTP(recorder, request)
			require.Contains(t, []int{http.StatusOK, http.StatusBadRequest, http.StatusNotImplemented}, recorder.Code, "%s: %s", path, recorder.Body)
		}
	})
}
