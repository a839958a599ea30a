//go:build unix

package e2e_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
)

// balancer sends each request to any of two servers, and tries again as an exporter would.
type balancer struct {
	ledger
	clients      [2]atomic.Pointer[client.Client]
	acknowledged [2]atomic.Int64
	turnedAway   atomic.Int64
}

func (b *balancer) send(ctx context.Context, t *testing.T, random *rand.Rand) {
	for {
		var run int
		b.locked(func() { b.lastRun++; run = b.lastRun })
		for step := range 6 {
			if !b.deliver(ctx, t, random, exportOf(said{run: run, step: step, text: prose(random, 1000) + "ubiquitous " + markerOf(run, step)})) {
				return
			}
			b.locked(func() { b.steps[run] = step + 1 })
		}
	}
}

func (b *balancer) deliver(ctx context.Context, t *testing.T, random *rand.Rand, body string) bool {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		to := random.IntN(len(b.clients))
		err := export(ctx, b.clients[to].Load(), body)
		if err == nil {
			b.acknowledged[to].Add(1)
			return true
		}
		if refusal, answered := errors.AsType[*client.Error](err); answered {
			assert.Equal(t, http.StatusServiceUnavailable, refusal.Status, refusal.Message)
			assert.Positive(t, refusal.RetryAfter)
			b.turnedAway.Add(1)
		}
	}
	return false
}

func awaitMore(t *testing.T, what string, count *atomic.Int64) {
	before := count.Load()
	await(t, what, func() bool { return count.Load() >= before+15 })
}

func TestKillingAServerAndPostgresLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	rounds := 2
	if thorough {
		rounds = 20
	}
	database := pgtest.Start(t)
	url := database.NewDatabase(t)
	b := &balancer{ledger: ledger{steps: map[int]int{}}}
	var servers [2]*mcpdtest.Server
	for i := range servers {
		servers[i] = mcpdtest.Start(t, "--postgres-url", url)
		b.clients[i].Store(servers[i].Client(""))
	}
	ctx, stop := context.WithCancel(t.Context())
	var load sync.WaitGroup
	defer load.Wait()
	defer stop()
	for sender := range uint64(4) {
		load.Go(func() { b.send(ctx, t, rand.New(rand.NewPCG(10, sender))) })
	}
	for round := range rounds {
		victim, survivor := round%2, 1-round%2
		awaitMore(t, "the next victim is taking spans", &b.acknowledged[victim])
		servers[victim].Kill()
		awaitMore(t, "the other server carries on", &b.acknowledged[survivor])

		database.Crash()
		awaitMore(t, "senders get 503", &b.turnedAway)
		status, _ := servers[survivor].Send(http.MethodGet, "/readyz", "")
		require.Equal(t, http.StatusServiceUnavailable, status)
		database.Restart(t)
		awaitMore(t, "the server has recovered by itself", &b.acknowledged[survivor])

		servers[victim] = servers[victim].Again()
		b.clients[victim].Store(servers[victim].Client(""))
	}
	stop()
	load.Wait()
	// A request that was cut off may still be committed, and would change the lists between two looks.
	for _, server := range servers {
		server.Stop()
	}
	b.check(t, servers[0].Again(), 0)
	t.Logf("%d rounds: %d spans acknowledged, %d requests got 503", rounds, b.acknowledged[0].Load()+b.acknowledged[1].Load(), b.turnedAway.Load())
}

func TestServersOnOnePostgresShareSecretAndScoring(t *testing.T) {
	t.Parallel()
	config := writeFile(t, "mcpd.json", `{"plugins": {"standard-scorers": {"live": ["no_errors"]}}}`)
	args := []string{"--postgres-url", pgtest.Any(t).NewDatabase(t), "--config-file", config}
	servers := []*mcpdtest.Server{mcpdtest.Start(t, args...), mcpdtest.Start(t, args...)}
	const runs = 20
	for run := 1; run <= runs; run++ {
		for step, server := range servers {
			send(t, server, said{run: run, step: step, text: "hello", user: "ann@example.com"})
		}
	}
	for _, server := range servers {
		require.Len(t, spanCounts(t, server, "user_id=ann@example.com"), runs)
	}
	await(t, "every run is scored", func() bool { return len(spanCounts(t, servers[1], "has_score=no_errors")) == runs })
	var list struct{ Scores []struct{} }
	servers[0].Get("/v1/api/scores?limit=500", &list)
	require.Len(t, list.Scores, runs)
}

func TestAnyServerWritesAnyRunToClickHouse(t *testing.T) {
	t.Parallel()
	database := chtest.Start(t)
	url := database.NewDatabase(t)
	first, second := mcpdtest.Start(t, "--clickhouse-url", url), mcpdtest.Start(t, "--clickhouse-url", url)
	capabilities := succeed(t, second, http.MethodGet, "/v1/api/capabilities", "")
	for _, claim := range []string{`"backend":"clickhouse"`, `"writers":"all_servers"`} {
		require.Contains(t, capabilities, claim)
	}

	send(t, first, said{run: 1, text: "Leeds depot"})
	send(t, second, said{run: 1, step: 1, text: "York depot"})
	require.Equal(t, map[string]int{runID(1): 2}, find(t, second, "depot"))

	database.Crash()
	status, reply := first.Send(http.MethodPost, "/v1/traces", exportOf(said{run: 9, text: "unwelcome"}))
	require.Equal(t, http.StatusServiceUnavailable, status)
	require.Contains(t, reply, "ClickHouse cannot be reached")
	database.Restart(t)

	send(t, first, said{run: 1, step: 2, text: "Hull depot"})
	first.Kill()
	require.Equal(t, map[string]int{runID(1): 3}, find(t, second, "depot"))
}

func TestDatabaseSettingsAreRefusedWithoutThePassword(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"Postgres URL is not valid":   {"--postgres-url", "postgres://ann:s3cret%zz@127.0.0.1/mcpd"},
		"ClickHouse URL is not valid": {"--clickhouse-url", "clickhouse://ann:s3cret@127.0.0.1:9000"},
		"are both set":                {"--postgres-url", "postgres://ann:s3cret@", "--clickhouse-url", "http://ann:s3cret@"},
		"needs --clickhouse-url":      {"--clickhouse-cluster", "main"},
	} {
		said := mcpdtest.Run(t, append([]string{"serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()}, args...)...).Failed(t)
		require.Contains(t, said, want)
		require.NotContains(t, said, "s3cret")
	}
}
