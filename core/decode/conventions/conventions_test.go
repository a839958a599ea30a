package conventions

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestTheTablesDoNotContradictEachOther(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range all {
		for _, keys := range c.Keys {
			for _, key := range keys {
				require.False(t, seen[key], "%s is listed twice", key)
				seen[key] = true
			}
		}
		for _, kinds := range []map[string]core.SpanKind{c.Kinds, c.Implies} {
			for word, kind := range kinds {
				require.True(t, core.Valid(kind), word)
			}
		}
	}
}

func TestEveryTargetIsAField(t *testing.T) {
	for name := range targets {
		var target Target
		require.NoError(t, target.UnmarshalText([]byte(name)))
		require.NotEqual(t, Unknown, target.meaning.Field, name)
	}
	require.ErrorContains(t, new(Target).UnmarshalText([]byte("prompt")), "use one of agent, ")
}
