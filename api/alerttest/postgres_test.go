//go:build unix

package alerttest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
)

func TestServersOnOnePostgresSendOneMessage(t *testing.T) {
	database := pgtest.Any(t).NewDatabase(t)
	connect := func() core.Store {
		store, err := postgres.Open(t.Context(), postgres.Options{URL: database})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, store.Close()) })
		return store
	}
	w := newWorldOn(t, apitest.Options{Store: connect()})
	w.requireOneMessageFrom(w.Server, w.newServerOn(connect()), w.newServerOn(connect()))
}
