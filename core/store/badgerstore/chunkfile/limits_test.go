//go:build linux

package chunkfile

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPackThatRunsOutOfDescriptorsLosesNoLaterChunk(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(100)
	var was syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &was))
	err := r.Pack(Packing{Committed: r.committed, Proceed: func() error {
		return syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: was.Max})
	}})
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &was))
	require.ErrorIs(t, err, syscall.EMFILE)
	require.Zero(t, r.lost())
	r.commitTexts(10)
	require.Zero(t, r.lost())
}

func TestAFullDiskAfterTheLastFileWasRemovedIsNoDamage(t *testing.T) {
	r := newRow(t, 0)
	r.commitTexts(20)
	r.pack(Packing{Erased: r.addresses})
	require.NoError(t, r.RemoveBlank())
	var was syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &was))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: headerBytes, Max: was.Max}))
	_, _ = r.Add(r.text(100))
	err := r.Sync()
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &was))
	require.Error(t, err)
	require.True(t, r.restart(), "nothing that was committed is lost")
}
