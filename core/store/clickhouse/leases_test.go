package clickhouse

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// holdingOneInsert calls hold before the next insert goes on its way.
type holdingOneInsert struct {
	http.RoundTripper
	hold chan func()
}

func (h holdingOneInsert) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Query().Has("query_id") {
		select {
		case hold := <-h.hold:
			hold()
		default:
		}
	}
	return h.RoundTripper.RoundTrip(request)
}

// Were the claim to run out, another server could write to the same runs before the insert lands.
func (s *servers) keepAClaimDuringASlowInsert(t *testing.T) {
	db, transport := s.databases[2], s.databases[2].client.http.Transport
	holding := holdingOneInsert{transport, make(chan func(), 1)}
	db.client.http.Transport = holding
	defer func() { db.client.http.Transport = transport }()

	require.NoError(t, db.Write(t.Context(), func(tx sqlstore.Tx) error {
		if _, err := tx.Lock(t.Context(), []sqlstore.Trace{{Project: "slow"}}); err != nil {
			return err
		}
		holding.hold <- func() {
			aged := db.claims.of("slow")
			aged.until = time.Now().Add(claimMargin)
			db.claims.set("slow", aged, 0)
			isRenewed := func() bool { return db.claims.of("slow").until.After(aged.until) }
			assert.Eventually(t, isRenewed, claimMargin/2, 10*time.Millisecond)
		}
		return tx.Put(t.Context(), sqlstore.Facets, []sqlstore.Row{{Project: "slow", Values: []any{""}}})
	}))
	require.Empty(t, holding.hold)
}
