package badgerstore

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"
)

func TestAnOldStoreThatWasKilledWithAFullLogIsUpgraded(t *testing.T) {
	running, killed := t.TempDir(), t.TempDir()
	db, err := badger.Open(anyFormatOptions(running, hclog.NewNullLogger()).WithMemTableSize(8 << 20))
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	const values, valueBytes = 120, longestValue
	for n := range values {
		require.NoError(t, db.Update(func(txn *badger.Txn) error {
			return txn.Set(fmt.Appendf(nil, "%c%d", statePrefix, n), make([]byte, valueBytes))
		}))
	}
	require.NoError(t, os.CopyFS(filepath.Join(killed, recordsDir), os.DirFS(running)))
	require.NoError(t, writeFormat(killed, 1))

	require.NoError(t, withStore(Options{Dir: killed}, func(s *Store) error {
		last, err := s.State(t.Context(), fmt.Sprint(values-1))
		require.Len(t, last, valueBytes)
		return err
	}))
}
