package ui_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/ui"
)

func TestBundleIsBuiltFromTheseSources(t *testing.T) {
	recorded, err := os.ReadFile("sources.sha256")
	require.NoError(t, err)
	require.Contains(t, string(recorded), "src/main.tsx")
	for line := range strings.Lines(string(recorded)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		content, err := os.ReadFile(name)
		require.NoError(t, err, "run `make generate`")
		require.Equal(t, sum, fmt.Sprintf("%x", sha256.Sum256(content)), "%s has changed: run `make generate`", name)
	}
}

func get(t *testing.T, path, etag string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil)
	request.Header.Set("If-None-Match", etag)
	reply := httptest.NewRecorder()
	ui.Handler().ServeHTTP(reply, request)
	return reply
}

func TestEveryViewIsThePageUnderAStrictPolicy(t *testing.T) {
	for _, path := range []string{"/", "/ui/steps", "/ui/runs/4bf92f3577b34da6a3ce929d0e0e4736"} {
		reply := get(t, path, "")
		require.Equal(t, http.StatusOK, reply.Code)
		require.Contains(t, reply.Body.String(), "/ui/assets/main.js")
		policy := reply.Header().Get("Content-Security-Policy")
		require.Contains(t, policy, "default-src 'none'")
		require.NotContains(t, policy, "unsafe")
	}
}

func TestAssetsAreRevalidatedAndMissingOnesAreNotThePage(t *testing.T) {
	script := get(t, "/ui/assets/main.js", "")
	require.Contains(t, script.Header().Get("Content-Type"), "javascript")
	require.Equal(t, http.StatusNotModified, get(t, "/ui/assets/main.js", script.Header().Get("ETag")).Code)
	require.Equal(t, http.StatusNotFound, get(t, "/ui/assets/missing.js", "").Code)
	require.Equal(t, http.StatusNotFound, get(t, "/ui/assets/../ui.go", "").Code)
}
