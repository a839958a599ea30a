package sqltest

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// cutting stores entries without their last byte, as sent by a server that has since gone.
type cutting struct {
	sqlstore.Database
	whole []sqlstore.Entry
}

func (c *cutting) Append(ctx context.Context, entries []sqlstore.Entry, ingestKey string) error {
	c.whole = slices.Clone(entries)
	cut := slices.Clone(entries)
	for i := range cut {
		cut[i].Server = "gone"
		cut[i].Body = cut[i].Body[:len(cut[i].Body)-1]
	}
	return c.Database.Append(ctx, cut, ingestKey)
}

// writeDamaged returns the entry as it should have been.
func (s *servers) writeDamaged(t *testing.T, span core.Span) sqlstore.Entry {
	db, err := s.Connect(t.Context())
	require.NoError(t, err)
	damaging := &cutting{Database: db}
	store, err := sqlstore.Open(t.Context(), damaging, sqlstore.Options{})
	require.NoError(t, err)
	Write(t, store, span)
	require.NoError(t, store.Close())
	s.awaitWrites()
	return damaging.whole[0]
}

// mend stands for restoring the row of an entry that was set aside.
func (s *servers) mend(t *testing.T, entry sqlstore.Entry) {
	db, err := s.Connect(t.Context())
	require.NoError(t, err)
	defer db.Close()
	key := sqlstore.Key{Trace: strconv.Itoa(entry.Number), ID: entry.ID}
	rows := map[*sqlstore.Table][]sqlstore.Row{
		sqlstore.SetAside: {{Key: key, Values: []any{int64(entry.SentAt), entry.Body}}},
	}
	require.NoError(t, db.Transact(t.Context(), entry.Lane, func(tx sqlstore.Tx) error {
		return tx.Commit(t.Context(), sqlstore.Commit{Stamp: tx.LastStamp() + 1, Rows: rows})
	}))
}

func (s *servers) setAsideADamagedEntry(t *testing.T) {
	ctx := t.Context()
	for _, store := range s.stores {
		require.NoError(t, store.Close())
	}
	var logged lockedBuffer
	store := s.Start(t, 1, sqlstore.Options{Log: hclog.New(&hclog.LoggerOptions{Output: &logged})})[0]
	Write(t, store, Span(1, 0, "before"))
	whole := s.writeDamaged(t, Span(1, 1, "walnut"))
	Write(t, store, Span(1, 2, "after"))
	s.awaitWrites()

	require.Equal(t, []int{1}, Find(t, store, "before"))
	require.Equal(t, []int{1}, Find(t, store, "after"))
	require.Empty(t, Find(t, store, "walnut"))
	require.Contains(t, logged.String(), "set aside")
	err := store.CheckInbox(ctx)
	require.ErrorIs(t, err, core.ErrDamaged)
	require.ErrorContains(t, err, `1 in all; the first was sent to project "shop"`)
	require.NoError(t, store.Purge(ctx))
	require.Contains(t, s.Values(t), []byte(whole.Body[:len(whole.Body)-1]), "its bytes are kept")

	s.mend(t, whole)
	require.Contains(t, string(s.Remains(t)), "walnut")
	require.NoError(t, store.CheckInbox(ctx))
	require.Equal(t, []int{1}, Find(t, store, "walnut"))

	whole = s.writeDamaged(t, Span(2, 0, "hazel"))
	_, err = store.Expire(ctx, Project, 1)
	require.NoError(t, err)
	require.Error(t, store.CheckInbox(ctx), "it is too new to expire")
	_, err = store.DeleteRecord(ctx, core.Ref{Project: Project, Signal: core.SignalScore, ID: "any"})
	require.NoError(t, err)
	require.Error(t, store.CheckInbox(ctx), "withdrawing a score loses no write")
	_, err = store.DeleteSubject(ctx, Project, []string{"ana"})
	require.NoError(t, err)
	require.NoError(t, store.Purge(ctx))
	require.NotContains(t, s.Values(t), []byte(whole.Body[:len(whole.Body)-1]), "it may have been hers")
	require.Contains(t, logged.String(), "discarded")
	require.NoError(t, store.CheckInbox(ctx))
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(text)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
