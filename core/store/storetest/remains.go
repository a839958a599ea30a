package storetest

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// Exposed is a Store that lets the suite look beneath its answers. A backend's test wraps its store in one.
type Exposed interface {
	// Remains returns all that the store keeps, inflated, including what no answer shows: old
	// versions, hidden rows and the index. It leaves out only what Traits.Purge says a purge leaves.
	Remains(t *testing.T) []byte
}

// The random histories put a word in each record that no other record has.
var uniqueWords = regexp.MustCompile(`zq\d+zq`)

func (d dice) uniqueWord() string { return fmt.Sprintf("zq%dzq", d.Uint64()) }

// checkRemains follows a purge. The store must keep no word that the model has let go, and must
// show one that the model keeps, or else Remains would pass by seeing nothing.
func (y *history) checkRemains() {
	exposed, ok := y.store.store.(Exposed)
	if !ok {
		return
	}
	remains, kept, seen := exposed.Remains(y.store.T), y.model.store.(*Model).everyVersion(), 0
	for _, word := range y.words {
		switch found := bytes.Contains(remains, word); {
		case !bytes.Contains(kept, word):
			require.False(y.store, found, "seed %d: the erased word %s is still stored", y.seed, word)
		case found:
			seen++
		}
	}
	require.True(y.store, seen > 0 || !uniqueWords.Match(kept), "Remains shows none of the stored words")
}

// everyVersion returns all that a store may still hold: every version of what has not been removed.
func (m *Model) everyVersion() (kept []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, t := range m.traces {
		for _, versions := range t.versions {
			kept = append(kept, marshal(versions)...)
		}
	}
	for _, document := range m.documents {
		kept = append(kept, document.Body...)
	}
	return kept
}
