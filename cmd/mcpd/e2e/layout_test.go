package e2e_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/mcpd/mcpd/"

// dependencies lists all that the packages in a folder import, directly or not, outside the standard library.
func dependencies(t *testing.T, folder string, env ...string) []string {
	cmd := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+folder+"/...")
	cmd.Env = append(cmd.Environ(), env...)
	listed, err := cmd.Output()
	require.NoError(t, err)
	packages := strings.Fields(string(listed))
	require.NotEmpty(t, packages)
	return packages
}

func TestImportsGoOneWay(t *testing.T) {
	for folder, forbidden := range map[string][]string{
		"core":       {"api", "plugins", "sdk-plugin", "cmd", "clients"},
		"index":      {"api", "plugins", "sdk-plugin", "cmd", "clients"},
		"plugins":    {"api", "cmd", "clients"},
		"clients/go": {"plugins", "cmd"},
	} {
		for _, imported := range dependencies(t, folder) {
			top, _, _ := strings.Cut(strings.TrimPrefix(imported, module), "/")
			require.False(t, slices.Contains(forbidden, top), "%s depends on %s", folder, imported)
		}
	}
}

func TestPluginAuthorsNeedOnlyTheStandardLibrary(t *testing.T) {
	for _, imported := range slices.Concat(dependencies(t, "sdk-plugin"), dependencies(t, "sdk-plugin", "GOOS=wasip1", "GOARCH=wasm")) {
		require.True(t, strings.HasPrefix(imported, module+"sdk-plugin"), "sdk-plugin depends on %s", imported)
	}
}
