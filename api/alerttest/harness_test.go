package alerttest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/store/storetest"
)

// receiver is the far end of a channel.
type receiver struct {
	url    string
	status atomic.Int64

	mu     sync.Mutex
	bodies [][]byte
}

func newReceiver(t testing.TB) *receiver {
	r := new(receiver)
	r.status.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		assert.NoError(t, err)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.bodies = append(r.bodies, body)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(r.status.Load()))
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/hook-secret"
	return r
}

// take returns what has come since it was last called.
func (r *receiver) take() (bodies [][]byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	bodies, r.bodies = r.bodies, nil
	return bodies
}

// world is a store, a receiver, and a clock that runs ahead of the real one when told to.
type world struct {
	*apitest.Server
	t        testing.TB
	store    core.Store
	receiver *receiver
	options  apitest.Options
	ahead    atomic.Int64
	behind   atomic.Int64
	runs     int
}

// newWorld stands on the model store, which can be told when a run arrived.
func newWorld(t testing.TB) *world {
	return newWorldOn(t, apitest.Options{Store: storetest.NewModel()})
}

func newWorldOn(t testing.TB, options apitest.Options) *world {
	w := &world{t: t, store: options.Store, options: options, receiver: newReceiver(t)}
	w.Server = w.newServer()
	return w
}

func (w *world) now() core.Time { return core.Now() + core.Time(w.ahead.Load()) }

// newServer starts another server on the same store, as after a kill or beside the first.
func (w *world) newServer() *apitest.Server { return w.newServerOn(w.store) }

func (w *world) newServerOn(store core.Store) *apitest.Server {
	channels := map[string]*alerts.Channel{
		"oncall": {URL: w.receiver.url}, "chat": {URL: w.receiver.url, Format: "slack"},
	}
	for _, channel := range channels {
		require.NoError(w.t, channel.Open())
	}
	options := w.options
	options.Store = store
	options.Configure = func(config *api.Config) {
		config.Alerts = &alerts.Service{
			Store: store, Log: hclog.NewNullLogger(), Now: w.now, PublicURL: "https://mcpd.example",
			Behind: func(context.Context, string, string) (core.Time, error) { return core.Time(w.behind.Load()), nil },
		}
		config.Alerts.SetChannels(channels)
	}
	return apitest.Start(w.t, options)
}

// arrive stores runs of one step that arrive now, by the world's clock, and returns the last one's id.
func (w *world) arrive(count int, said string, changes ...func(*core.Span)) (last core.TraceID) {
	batch := core.Batch{Copied: true}
	for range count {
		w.runs++
		last = coretest.TraceID(w.runs)
		span := core.Span{
			TraceID: last, SpanID: coretest.SpanID(1), Name: "chat", Kind: core.KindGeneric, Status: core.StatusOK,
			StartTime: w.now().Add(-time.Second), EndTime: w.now(), ReceivedAt: w.now(),
			Output: core.TextPayload(said), Correlation: core.Correlation{Project: "default"},
		}
		for _, change := range changes {
			change(&span)
		}
		batch.Spans = append(batch.Spans, span)
	}
	w.Write(batch)
	return last
}

func failed(s *core.Span) { s.Status = core.StatusError }

func (w *world) put(name, body string) *apitest.Reply {
	return w.Do(http.MethodPut, "/v1/api/views/"+url.PathEscape(name), []byte(body))
}

func (w *world) view(name string) core.View {
	return apitest.As[core.View](w.Get("/v1/api/views/" + url.PathEscape(name)))
}

func (w *world) listed(query string) (numbers []int) {
	for _, run := range apitest.As[types.TraceList](w.Get("/v1/api/traces?order=asc&" + query)).Traces {
		numbers = append(numbers, coretest.TraceNumber(run.TraceID))
	}
	return numbers
}

// pass moves the clock, does one round, and returns the messages that it sent.
func (w *world) pass(d time.Duration) (messages []alerts.Message) {
	w.ahead.Add(int64(d))
	require.NoError(w.t, w.Alerts.CheckAll(w.t.Context()))
	require.NoError(w.t, w.Alerts.DeliverAll(w.t.Context()))
	for _, body := range w.receiver.take() {
		var message alerts.Message
		require.NoError(w.t, json.Unmarshal(body, &message))
		messages = append(messages, message)
	}
	return messages
}

// watch does a round every few seconds for a while, and returns the states that were sent.
func (w *world) watch(d time.Duration) (states []core.AlertState) {
	const step = 5 * time.Second
	for range d / step {
		for _, message := range w.pass(step) {
			states = append(states, message.State)
		}
	}
	return states
}

func failingFilter(context.Context, string, string, core.Time) (core.RunFilter, error) {
	return core.RunFilter{}, core.ErrUnavailable
}
