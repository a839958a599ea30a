package e2e_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/mcpd/mcpd/"

// layers lists the folders from the bottom up, as docs/architecture.md draws them. A package
// belongs to the longest of these that its path starts with, and imports no later one.
var layers = []string{
	"sdk-plugin",
	"core",
	"core/decode",
	"core/ingest",
	"index",
	"core/store",
	"core/query",
	"core/jobs",
	"plugins",
	"api",
	"clients",
	"cmd",
	"testplugins",
	"deploy",
}

func layerOf(t *testing.T, path string) int {
	best := -1
	for i, layer := range layers {
		if strings.HasPrefix(path+"/", module+layer+"/") && (best < 0 || len(layer) > len(layers[best])) {
			best = i
		}
	}
	require.NotEqual(t, -1, best, "%s is in no layer", path)
	return best
}

// goList prints a template for each of the packages in a folder, and returns the lines.
func goList(t *testing.T, template, folder string, flags ...string) []string {
	listed, err := exec.Command("go", slices.Concat([]string{"list", "-f", template}, flags, []string{module + folder})...).Output()
	require.NoError(t, err)
	require.NotEmpty(t, listed)
	return strings.Split(strings.TrimSpace(string(listed)), "\n")
}

func TestNothingImportsUpward(t *testing.T) {
	const imports = `{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`
	for _, line := range goList(t, imports, "...", "-tags", "dist") {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) {
				assert.LessOrEqual(t, layerOf(t, imported), layerOf(t, paths[0]), "%s imports %s", paths[0], imported)
			}
		}
	}
}

const thirdParty = "{{if not .Standard}}{{.ImportPath}}{{end}}"

func TestCallersDoNotLinkTheServer(t *testing.T) {
	for _, folder := range []string{"api/types", "clients/go", "cmd/mcpd/render", "cmd/mcpd/mcptools"} {
		linked := goList(t, thirdParty, folder, "-deps")
		for _, server := range []string{"api", "api/route", "plugins", "core/store/badgerstore", "core/store/sqlstore"} {
			assert.NotContains(t, linked, module+server, folder)
		}
	}
}

func TestPluginAuthorsNeedOnlyTheStandardLibrary(t *testing.T) {
	for _, target := range [][2]string{{"linux", "amd64"}, {"wasip1", "wasm"}} {
		t.Setenv("GOOS", target[0])
		t.Setenv("GOARCH", target[1])
		for _, imported := range goList(t, thirdParty, "sdk-plugin/...", "-deps") {
			require.True(t, strings.HasPrefix(imported, module+"sdk-plugin"), "sdk-plugin depends on %s", imported)
		}
	}
}
