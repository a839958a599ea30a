package chtest

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Proxy stands before a server and mistreats inserts, as replicas and networks do. Queries pass.
type Proxy struct {
	// URL is that of the database, by way of the proxy.
	URL     string
	forward *httputil.ReverseProxy

	mu      sync.Mutex
	changed sync.Cond
	// dice is nil while inserts pass unharmed.
	dice *rand.Rand
	// refused has the tokens of the inserts that have failed once, which is enough.
	refused map[string]bool
	// unseen counts the inserts that were acknowledged and are not yet delivered.
	unseen int
	// catch takes the next insert into a table whose name holds catching.
	catch    chan func()
	catching string
	late     sync.WaitGroup
}

// NewProxy returns a proxy that lasts as long as the test, and harms nothing until it is told to.
func NewProxy(t *testing.T, database string) *Proxy {
	address, err := url.Parse(database)
	require.NoError(t, err)
	p := &Proxy{refused: map[string]bool{}}
	p.changed.L = &p.mu
	p.forward = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: address.Scheme, Host: address.Host})
	p.forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.WriteHeader(http.StatusBadGateway)
	}
	server := httptest.NewServer(p)
	t.Cleanup(p.late.Wait)
	t.Cleanup(server.Close)
	address.Scheme, address.Host = "http", server.Listener.Addr().String()
	p.URL = address.String()
	return p
}

// Misbehave makes the proxy delay, repeat, reorder and refuse inserts at random.
func (p *Proxy) Misbehave(seed uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dice = rand.New(rand.NewPCG(seed, 0))
}

// Catch acknowledges the next insert into a table without delivering it. The channel gives a function
// that delivers it, as often as it is called.
func (p *Proxy) Catch(table string) <-chan func() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.catch = make(chan func(), 1)
	p.catching = table
	return p.catch
}

// AwaitWrites returns once each insert that was delayed at random has been delivered.
func (p *Proxy) AwaitWrites() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.unseen > 0 {
		p.changed.Wait()
	}
}

type fate int

const (
	passed fate = iota
	caught
	delayed
	repeated
	refused
	unanswered
)

const longestDelay = 40 * time.Millisecond

func (p *Proxy) decide(parameters url.Values, deliver func()) (fate, time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.catch != nil && strings.Contains(parameters.Get("query"), "."+p.catching+" ") {
		p.catch <- deliver
		p.catch = nil
		return caught, 0
	}
	if p.dice == nil {
		return passed, 0
	}
	token := parameters.Get("insert_deduplication_token")
	fates := []fate{passed, passed, passed, delayed, delayed, repeated, refused, unanswered}
	chosen := fates[p.dice.IntN(len(fates))]
	switch {
	case chosen >= refused && p.refused[token]:
		chosen = passed
	case chosen >= refused:
		p.refused[token] = true
	case chosen == delayed:
		p.unseen++
	}
	return chosen, time.Duration(p.dice.Int64N(int64(longestDelay)))
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !r.URL.Query().Has("query") {
		p.forward.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	deliverTo := func(w http.ResponseWriter) {
		again := httptest.NewRequest(r.Method, r.URL.String(), bytes.NewReader(body))
		again.Header = r.Header.Clone()
		p.forward.ServeHTTP(w, again)
	}
	deliver := func() { deliverTo(httptest.NewRecorder()) }
	chosen, delay := p.decide(r.URL.Query(), deliver)
	switch chosen {
	case caught:
	case passed:
		deliverTo(w)
	case delayed:
		p.late.Go(func() {
			time.Sleep(delay)
			deliver()
			p.mu.Lock()
			defer p.mu.Unlock()
			p.unseen--
			p.changed.Broadcast()
		})
	case repeated:
		deliverTo(w)
		p.late.Go(func() {
			time.Sleep(10 * delay)
			deliver()
		})
	case refused:
		w.Header().Set("X-ClickHouse-Exception-Code", "252")
		http.Error(w, "Code: 252. DB::Exception: Too many parts. (TOO_MANY_PARTS)", http.StatusInternalServerError)
	case unanswered:
		deliver()
		w.WriteHeader(http.StatusGatewayTimeout)
	}
}
