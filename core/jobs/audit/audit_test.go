package audit_test

import (
	"context"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/audit"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

// outage is a store that can be made to take no writes.
type outage struct {
	core.Store
	err error
}

func (o *outage) Write(ctx context.Context, batch *core.Batch) error {
	if o.err != nil {
		return o.err
	}
	return o.Store.Write(ctx, batch)
}

func TestReadsWaitInMemoryAndNothingIsLostToAnOutage(t *testing.T) {
	embedded, err := badgerstore.Open(badgerstore.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	defer embedded.Close()
	store := &outage{Store: embedded}
	stored := func() (actions []string) {
		entries, err := store.Audit(t.Context(), "shop", core.Window{}, core.Page{Sort: core.SortTime, Limit: 10})
		require.NoError(t, err)
		for _, entry := range entries {
			actions = append(actions, entry.Action)
		}
		return actions
	}

	log := audit.New(store)
	log.Note(core.AuditEntry{Project: "shop", Action: "read"})
	require.NoError(t, log.Commit(t.Context(), core.AuditEntry{Project: "shop", Action: "delete"}))
	require.Equal(t, []string{"delete"}, stored())

	store.err = core.ErrUnavailable
	require.Error(t, log.Flush(t.Context()))
	require.Error(t, log.Commit(t.Context(), core.AuditEntry{Project: "shop", Action: "erase"}))
	require.EqualValues(t, 2, log.Failures())

	store.err = nil
	stopped, stop := context.WithCancel(t.Context())
	stop()
	log.Run(stopped, hclog.NewNullLogger())
	require.ElementsMatch(t, []string{"read", "delete", "erase"}, stored())
}
