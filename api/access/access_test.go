package access_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/access"
)

func request(host string, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, "/", nil)
	r.Host = host
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	return r
}

func keyring(t *testing.T, grants ...access.Grant) *access.Keyring {
	ring, err := access.NewKeyring(grants)
	require.NoError(t, err)
	return ring
}

func holder(t *testing.T, ring *access.Keyring, key string) *access.Holder {
	h, err := ring.Identify(request("", "X-Mcpd-Key", key))
	require.NoError(t, err)
	return h
}

func TestWaysToPresentAKey(t *testing.T) {
	ring := keyring(t, access.Grant{Key: access.Hash("sesame"), Scope: access.Read})
	for header, want := range map[[2]string]error{
		{"Authorization", "Bearer sesame"}:                   nil,
		{"Authorization", "bearer  sesame "}:                 nil,
		{"Authorization", "Basic YW55b25lOnNlc2FtZQ=="}:      nil, // anyone:sesame
		{"X-Mcpd-Key", "sesame"}:                             nil,
		{"Authorization", "Bearer"}:                          access.ErrNoKey,
		{"Cookie", "sesame"}:                                 access.ErrNoKey,
		{"Authorization", "Bearer sesam"}:                    access.ErrUnknownKey,
		{"Authorization", "Bearer " + access.Hash("sesame")}: access.ErrUnknownKey,
	} {
		_, err := ring.Identify(request("", header[:]...))
		require.Equal(t, want, err, header)
	}
}

func TestReach(t *testing.T) {
	ring := keyring(t,
		access.Grant{Key: "mixed", Scope: access.Read},
		access.Grant{Key: "mixed", Scope: access.Admin, Project: "shop"},
		access.Grant{Key: "mixed", Scope: access.Ingest, Project: "lab"},
		access.Grant{Key: "reader", Scope: access.Read},
	)
	reach := func(key string, scope access.Scope, want []string, wantGranted bool) {
		t.Helper()
		projects, granted := holder(t, ring, key).Reach(scope)
		require.Equal(t, wantGranted, granted)
		require.Equal(t, want, projects)
	}
	reach("mixed", access.Read, nil, true)
	reach("mixed", access.Admin, []string{"shop"}, true)
	reach("mixed", access.Ingest, []string{"shop", "lab"}, true)
	reach("reader", access.Admin, nil, false)
	reach("reader", access.Write, nil, false)
}

func TestUnusableKeysAreRefused(t *testing.T) {
	for _, key := range []string{"", "  ", "sha256:abcd", "sha256:not-hex"} {
		_, err := access.NewKeyring([]access.Grant{{Key: key, Scope: access.Admin}})
		require.ErrorContains(t, err, "one of the admin keys", key)
	}
}

func TestHosts(t *testing.T) {
	for host, own := range map[string]bool{
		"localhost:4317": true, "LOCALHOST": true, "127.0.0.1:9": true, "[::1]:4317": true, "mcpd.localhost:80": true,
		"example.org:4317": false, "localhost.example.org": false, "127.0.0.1.example.org": false, "192.0.2.1": false, "": false,
	} {
		require.Equal(t, own, new(access.Sites).CheckHost(request(host)) == nil, host)
		require.NoError(t, (&access.Sites{AnyHost: true}).CheckHost(request(host)))
	}
}

func TestOrigins(t *testing.T) {
	var sites access.Sites
	sites.Allow([]string{"https://app.example.org/"})
	allowed := func(want bool, headers ...string) {
		t.Helper()
		require.Equal(t, want, sites.CheckOrigin(request("localhost:4317", headers...), false) == nil)
	}
	allowed(true)
	allowed(true, "Sec-Fetch-Site", "none")
	allowed(true, "Origin", "http://localhost:4317")
	allowed(true, "Origin", "https://app.example.org", "Sec-Fetch-Site", "cross-site")
	allowed(false, "Origin", "http://localhost:3000")
	allowed(false, "Origin", "null")
	allowed(false, "Origin", "https://app.example.org.example.net")
	allowed(false, "Sec-Fetch-Site", "cross-site")
	allowed(false, "Sec-Fetch-Site", "same-site")
	require.NoError(t, sites.CheckOrigin(request("localhost:4317", "Sec-Fetch-Site", "cross-site"), true), "a link to the page")
}
