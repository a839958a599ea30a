//go:build linux

package chunkfile_test

import (
	"bytes"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
)

func TestErasingGivesTheRoomBack(t *testing.T) {
	dir := chunkfile.Dir(t.TempDir())
	writer, _, err := chunkfile.NewWriter(dir, 0)
	require.NoError(t, err)
	chunk := bytes.Repeat([]byte("parcel"), 500)
	addresses := make([]chunkfile.Address, 1000)
	for i := range addresses {
		addresses[i], err = writer.Add(chunk)
		require.NoError(t, err)
	}
	require.NoError(t, writer.Sync())
	allocated := func() int64 {
		var stat syscall.Stat_t
		require.NoError(t, syscall.Stat(filepath.Join(string(dir), "000000.chunks"), &stat))
		return stat.Blocks
	}
	before := allocated()

	// No page is emptied by either half alone.
	for half := range 2 {
		var doomed []chunkfile.Address
		for i := half; i < len(addresses)-1; i += 2 {
			doomed = append(doomed, addresses[i])
		}
		require.NoError(t, dir.Erase(doomed))
	}
	require.Less(t, allocated(), before/10)
	reader := chunkfile.Reader{Dir: dir}
	defer reader.CloseFiles()
	last, err := reader.Read(addresses[len(addresses)-1])
	require.NoError(t, err)
	require.Equal(t, chunk, last)
}
