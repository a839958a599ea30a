package badgerstore

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// AwaitTidy returns when the tidier has nothing left to do.
func (s *Store) AwaitTidy(t *testing.T) {
	require.Eventually(t, func() bool {
		s.tidier.mu.Lock()
		defer s.tidier.mu.Unlock()
		return s.isTidy()
	}, time.Minute, 10*time.Millisecond)
}

// HoldTidier keeps the files as they are until release is called. A purge would wait.
func (s *Store) HoldTidier() (release func()) { return s.tidier.hold() }

// KeepInUse stands for a write that goes on until release is called.
func (s *Store) KeepInUse() (release func()) {
	s.writing.Add(1)
	return func() { s.writing.Add(-1) }
}
