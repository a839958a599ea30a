package overload_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/core"
)

func TestChargeWaitsForRoomThenRefuses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := overload.NewBudget(100, time.Second)
		first, releaseFirst := budget.Open(t.Context())
		second, releaseSecond := budget.Open(t.Context())
		require.NoError(t, overload.Charge(first, 40))
		require.NoError(t, overload.Charge(second, 20))
		third, _ := budget.Open(t.Context())
		require.ErrorIs(t, overload.Charge(third, 1), core.ErrUnavailable, "half is kept for those that have begun")
		require.NoError(t, overload.Charge(first, 40))
		require.ErrorIs(t, overload.Charge(second, 1), core.ErrUnavailable)

		time.AfterFunc(time.Second/2, releaseFirst)
		require.NoError(t, overload.Charge(second, 50))
		require.EqualValues(t, 70, budget.Held())

		releaseSecond()
		require.NoError(t, overload.Charge(second, 10))
		require.Zero(t, budget.Held(), "a request that has ended holds nothing")
	})
}

func TestOldestHolderAlwaysFits(t *testing.T) {
	budget := overload.NewBudget(100, 0)
	first, _ := budget.Open(t.Context())
	second, _ := budget.Open(t.Context())
	require.NoError(t, overload.Charge(first, 50))
	require.NoError(t, overload.Charge(second, 50))
	_, err := io.ReadAll(overload.Reader(first, bytes.NewReader(make([]byte, 500))))
	require.NoError(t, err)
	_, err = io.ReadAll(overload.Reader(second, strings.NewReader("x")))
	require.ErrorIs(t, err, core.ErrUnavailable)
}

func TestAbandonedRequestStopsWaiting(t *testing.T) {
	budget := overload.NewBudget(1, time.Hour)
	holder, _ := budget.Open(t.Context())
	require.NoError(t, overload.Charge(holder, 1))
	ctx, cancel := context.WithCancel(t.Context())
	waiter, _ := budget.Open(ctx)
	cancel()
	require.ErrorIs(t, overload.Charge(waiter, 1), context.Canceled)
}

var (
	brisk   = overload.Pace{Stall: 200 * time.Millisecond, BytesPerSecond: 1 << 20, Body: time.Hour}
	relaxed = overload.Pace{Stall: time.Hour, BytesPerSecond: 1, Body: time.Hour}
)

func serve(t *testing.T, budget *overload.Budget, pace overload.Pace, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(budget.Handler(pace, handler))
	t.Cleanup(server.Close)
	return server
}

func readBody(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

func begin(t *testing.T, server *httptest.Server, length int, start string) net.Conn {
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", length, start)
	require.NoError(t, err)
	return conn
}

func answer(t *testing.T, conn net.Conn) string {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestStalledSenderGivesBackItsShare(t *testing.T) {
	for name, pace := range map[string]overload.Pace{
		"standstill": brisk,
		"too long":   {Stall: time.Hour, BytesPerSecond: 1, Body: 200 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			budget := overload.NewBudget(1<<20, 0)
			conn := begin(t, serve(t, budget, pace, readBody), 1000, "only this")
			require.Contains(t, answer(t, conn), "too slowly")
			require.Eventually(t, func() bool { return budget.Held() == 0 }, time.Minute, time.Millisecond)
		})
	}
}

func TestRefusedSenderCanFinishAndHearWhy(t *testing.T) {
	budget := overload.NewBudget(1000, 0)
	server := serve(t, budget, relaxed, readBody)
	begin(t, server, 1000, "x")
	require.Eventually(t, func() bool { return budget.Held() == 1000 }, time.Minute, time.Millisecond)

	const size = 20 << 20 // more than the sockets' buffers take
	require.Contains(t, answer(t, begin(t, server, size, strings.Repeat("x", size))), "the server is busy")
}

func TestReaderThatStopsIsCutOff(t *testing.T) {
	ended := make(chan error, 1)
	begin(t, serve(t, overload.NewBudget(1, 0), brisk, func(w http.ResponseWriter, _ *http.Request) {
		_, err := w.Write(make([]byte, 64<<20))
		ended <- err
	}), 0, "")
	require.Error(t, <-ended)
}

func TestHandlerMayTakeItsTime(t *testing.T) {
	pace := overload.Pace{Stall: time.Second, BytesPerSecond: 1 << 20, Body: time.Second}
	conn := begin(t, serve(t, overload.NewBudget(100, 0), pace, func(w http.ResponseWriter, r *http.Request) {
		readBody(w, r)
		fmt.Fprint(w, "before ")
		w.(http.Flusher).Flush()
		select {
		case <-time.After(pace.Stall * 3 / 2):
			fmt.Fprint(w, "after")
		case <-r.Context().Done():
		}
	}), 4, "body")
	require.Equal(t, "before after", answer(t, conn))
}

func TestReadsShareTheBudgetWithWrites(t *testing.T) {
	const mib = 1 << 20
	budget := overload.NewBudget(10*mib, 0)
	sender, releaseSender := budget.Open(t.Context())
	reader, releaseReader := budget.Open(t.Context())
	require.NoError(t, overload.Charge(sender, 4*mib))
	require.NoError(t, core.Reserve(reader, 5*mib))
	require.ErrorIs(t, core.Reserve(reader, 7*mib), core.ErrUnavailable)
	require.NoError(t, core.Reserve(reader, 2*mib))
	require.EqualValues(t, 6*mib, budget.Held(), "a read takes the place of the last")

	glance, _ := budget.Open(t.Context())
	require.NoError(t, core.Reserve(glance, mib), "a small read is never refused")
	releaseSender()
	releaseReader()
	require.Zero(t, budget.Held())
}
