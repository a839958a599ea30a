package bundled_test

import (
	"crypto/sha256"
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/plugins/authoring/guest"
	"github.com/mcpd/mcpd/plugins/bundled"
)

func TestTheCommittedModulesAreBuiltFromTodaysSources(t *testing.T) {
	for _, plugin := range bundled.All {
		t.Run(plugin.Name, func(t *testing.T) {
			build, err := plugin.Build()
			require.NoError(t, err)
			sources, err := guest.HashSources(t.Context(), plugin.Name)
			require.NoError(t, err)
			require.Equal(t, sources, build.SourcesSHA256, "run `make generate`")

			code, err := plugin.Code()
			require.NoError(t, err)
			sum := sha256.Sum256(code)
			require.Equal(t, build.SHA256, hex.EncodeToString(sum[:]))
		})
	}
}
