package e2e_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

// ledger is what a server has promised.
type ledger struct {
	mu      sync.Mutex
	lastRun int
	// steps counts the acknowledged steps of each run that must be there.
	steps map[int]int
	// finished are the runs that get no more steps, and so may be deleted.
	finished []int
	deleted  []int
	purges   int
}

func (l *ledger) locked(change func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change()
}

const stepsPerRequest = 4

func markerOf(run, step int) string { return fmt.Sprintf("run%dstep%d", run, step) }

// write sends runs of two requests each, until a request fails.
func (l *ledger) write(ctx context.Context, c *client.Client, random *rand.Rand) {
	for {
		var run int
		l.locked(func() { l.lastRun++; run = l.lastRun })
		for steps := 0; steps < 2*stepsPerRequest; {
			var calls []said
			size := []int{4000, 40_000}[random.IntN(2)] // the longer go to chunk files
			for range stepsPerRequest {
				calls = append(calls, said{run: run, step: steps, text: prose(random, size) + "ubiquitous " + markerOf(run, steps)})
				steps++
			}
			if export(ctx, c, exportOf(calls...)) != nil {
				return
			}
			l.locked(func() { l.steps[run] = steps })
		}
		l.locked(func() { l.finished = append(l.finished, run) })
	}
}

// erase deletes finished runs and purges, until a request fails. A run whose delete got no answer
// may or may not be there, and drops out of the ledger.
func (l *ledger) erase(ctx context.Context, c *client.Client, random *rand.Rand) {
	for ; ctx.Err() == nil; time.Sleep(30 * time.Millisecond) {
		run := 0
		l.locked(func() {
			if count := len(l.finished); count > 0 {
				i := random.IntN(count)
				run, l.finished[i], l.finished = l.finished[i], l.finished[count-1], l.finished[:count-1]
				delete(l.steps, run)
			}
		})
		if run == 0 {
			continue
		}
		if c.Call(ctx, http.MethodDelete, "/v1/api/traces/"+runID(run), nil, nil, nil) != nil {
			return
		}
		l.locked(func() { l.deleted = append(l.deleted, run) })
		if random.IntN(4) == 0 {
			l.locked(func() { l.purges++ })
			if c.Call(ctx, http.MethodPost, "/v1/api/purge", nil, nil, nil) != nil {
				return
			}
		}
	}
}

// check holds the server to its promises. Runs after the one numbered searchFrom are also searched for one by one.
func (l *ledger) check(t *testing.T, server *mcpdtest.Server, searchFrom int) {
	listed, found := spanCounts(t, server, ""), find(t, server, "ubiquitous")
	require.Equal(t, listed, found, "the index and the store disagree")
	for run, steps := range l.steps {
		require.GreaterOrEqual(t, listed[runID(run)], steps, "acknowledged steps of run %d", run)
		if run > searchFrom {
			marker := markerOf(run, steps-1)
			require.Contains(t, find(t, server, marker), runID(run), marker)
		}
	}
	for _, run := range l.deleted {
		require.NotContains(t, listed, runID(run), "a deleted run is back")
	}
}

func TestKillLosesNothingAcknowledgedAndRevivesNothingDeleted(t *testing.T) {
	t.Parallel()
	rounds, longest := 4, 800*time.Millisecond
	if thorough {
		rounds, longest = 50, 3*time.Second
	}
	random := rand.New(rand.NewPCG(6, 0))
	fork := func() *rand.Rand { return rand.New(rand.NewPCG(random.Uint64(), 0)) }
	promised := &ledger{steps: map[int]int{}}
	dir, checked := t.TempDir(), 0
	startUp := 300 * time.Millisecond
	for round := range rounds {
		// Every other round begins with a kill during start-up, which is also recovery from the last one.
		if round%2 == 0 {
			starting := mcpdtest.Launch(t, mcpdtest.Command(t, "serve", "--listen", "127.0.0.1:0", "--data", dir))
			time.Sleep(time.Duration(random.Int64N(int64(startUp))))
			starting.Kill()
		}
		began := time.Now()
		server := mcpdtest.Start(t, "--data", dir)
		startUp = time.Since(began)
		promised.check(t, server, checked)
		checked = promised.lastRun

		ctx, cancel := context.WithCancel(t.Context())
		var load sync.WaitGroup
		for _, work := range []func(context.Context, *client.Client, *rand.Rand){promised.write, promised.write, promised.write, promised.erase} {
			random := fork()
			load.Go(func() { work(ctx, server.Client(""), random) })
		}
		deletes := func() (count int) { promised.locked(func() { count = len(promised.deleted) }); return count }
		before := deletes()
		await(t, "the round has deleted a run", func() bool { return deletes() > before })
		time.Sleep(time.Duration(random.Int64N(int64(longest))))
		server.Kill()
		cancel()
		load.Wait()
	}
	promised.check(t, mcpdtest.Start(t, "--data", dir), 0)
	t.Logf("%d rounds: %d runs kept, %d deleted, %d purges begun", rounds, len(promised.steps), len(promised.deleted), promised.purges)
}

// A kill leaves the page cache intact, so only the order of system calls shows what a power cut would spare.
func TestCommitIsSyncedBeforeTheReply(t *testing.T) {
	t.Parallel()
	trace := filepath.Join(t.TempDir(), "trace")
	// With -D the server stays our own child, and the tracer ends with it.
	server := mcpdtest.Launch(t, exec.Command(coretest.Tool(t, "strace"), "-D", "-f", "-y", "-o", trace, "-e", "trace=read,write,msync,fsync,fdatasync",
		mcpdtest.Binary(t), "serve", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--disable-plugin", "standard-scorers")).Await()
	const runs = 5
	for run := 1; run <= runs; run++ {
		send(t, server, said{run: run, text: "keep this"})
	}
	send(t, server, said{run: runs + 1, text: prose(rand.New(rand.NewPCG(1, 1)), 200_000)})
	server.Stop()

	calls, err := os.ReadFile(trace)
	require.NoError(t, err)
	synced := regexp.MustCompile(`(msync\(.*MS_SYNC|f(data)?sync\(|sync resumed>).* = 0$`)
	var order strings.Builder
	for call := range strings.SplitSeq(string(calls), "\n") {
		switch {
		case strings.Contains(call, "OST /v1/trace"): // net/http may read the first byte, or the first 14, on their own
			order.WriteString("request ")
		case strings.Contains(call, `"HTTP/1.1 200`):
			order.WriteString("reply ")
		case strings.Contains(call, "sync(") && strings.Contains(call, ".chunks>"):
			order.WriteString("chunks ")
		case synced.MatchString(call):
			order.WriteString("sync ")
		}
	}
	require.Len(t, regexp.MustCompile(`request (sync )+reply`).FindAllString(order.String(), -1), runs, order.String())
	// The new chunk file and its folder are synced, then its chunks, and only then Badger.
	require.Regexp(t, `request sync sync chunks (sync )+reply`, order.String())
}
