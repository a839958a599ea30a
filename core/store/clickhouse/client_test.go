package clickhouse

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
)

func TestTheClient(t *testing.T) {
	t.Parallel()
	ctx, database := t.Context(), chtest.Start(t).NewDatabase(t)
	c, _, err := newClient(database, false)
	require.NoError(t, err)
	defer c.conn.Close()

	t.Run("keeps any text a value", func(t *testing.T) {
		for _, text := range []string{"", `'); SELECT 1 -- \`, "\x00\xff?$1@a{p:String}", "退款"} {
			var echoed string
			require.NoError(t, c.Query(ctx, build("SELECT ?", text), []any{&echoed}, func() error { return nil }))
			require.Equal(t, text, echoed)
		}
	})
	t.Run("keeps values out of errors", func(t *testing.T) {
		err := c.exec(ctx, build("SELECT toInt64(?)", "what a customer said"))
		require.ErrorContains(t, err, "CANNOT_PARSE_TEXT")
		require.NotContains(t, err.Error(), "customer")
	})
	t.Run("logs in over TLS with a private authority, past a host that is down", func(t *testing.T) {
		proxy := chtest.NewProxy(t, database)
		secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-ClickHouse-User") == "ann" && r.Header.Get("X-ClickHouse-Key") == "s3cret" {
				proxy.ServeHTTP(w, r)
			} else {
				w.WriteHeader(http.StatusForbidden)
			}
		}))
		defer secure.Close()
		down := httptest.NewServer(nil)
		down.Close()
		authority := filepath.Join(t.TempDir(), "ca.pem")
		certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
		require.NoError(t, os.WriteFile(authority, certificate, 0o600))

		address := "https://ann:s3cret@" + down.Listener.Addr().String() + "," + secure.Listener.Addr().String() +
			"/secure"
		_, err := Open(ctx, Options{URL: address})
		require.ErrorIs(t, err, core.ErrUnavailable)
		require.ErrorContains(t, err, "certificate")
		store, err := Open(ctx, Options{URL: address + "?tls_ca=" + url.QueryEscape(authority)})
		require.NoError(t, err)
		require.NoError(t, store.Ready(ctx))
		require.NoError(t, store.Close())
	})
}
