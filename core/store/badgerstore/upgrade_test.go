package badgerstore

import (
	"errors"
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
	db, err := badger.Open(
		badgerOptions(running, hclog.NewNullLogger()).WithMemTableSize(8 << 20).WithValueThreshold(512 << 10))
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	const values, valueBytes = 30, 250 << 10
	for n := range values {
		require.NoError(t, db.Update(func(txn *badger.Txn) error {
			return errors.Join(txn.Set(chunkKey(textStream, 1, uint32(n)), make([]byte, valueBytes)),
				txn.Set(stateKey("last"), fmt.Append(nil, n)))
		}))
	}
	require.NoError(t, os.CopyFS(filepath.Join(killed, recordsDir), os.DirFS(running)))
	require.NoError(t, writeFormat(killed, 1))

	require.NoError(t, withStore(Options{Dir: killed}, func(s *Store) error {
		last, err := s.State(t.Context(), "last")
		require.Equal(t, fmt.Sprint(values-1), string(last))
		return err
	}))
}
