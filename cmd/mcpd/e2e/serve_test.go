package e2e_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

func protocolOf(t *testing.T, transport *http.Transport, url string) string {
	t.Helper()
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Get(url + "/healthz")
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
	return response.Proto
}

func cleartextHTTP2() *http.Transport {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	return transport
}

func TestServe(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new", "data")
	server := mcpdtest.Start(t, "--listen", "127.0.0.1:0", "--listen", "127.0.0.1:0", "--data", dir, "--log-format", "json", "--log", "trace")
	send(t, server, said{run: 1, text: "the walnut table ships on Friday"})
	require.Len(t, find(t, server, "walnut friday"), 1)

	t.Run("every address speaks HTTP/1 and HTTP/2", func(t *testing.T) {
		urls := regexp.MustCompile(`http://[\d.:]+`).FindAllString(server.Output(), -1)
		require.Len(t, urls, 2)
		for _, url := range urls {
			require.Equal(t, "HTTP/1.1", protocolOf(t, &http.Transport{}, url))
			require.Equal(t, "HTTP/2.0", protocolOf(t, cleartextHTTP2(), url))
		}
	})
	t.Run("probes and metrics", func(t *testing.T) {
		require.Contains(t, succeed(t, server, http.MethodGet, "/readyz", ""), `"status":"ok"`)
		metrics := succeed(t, server, http.MethodGet, "/metrics", "")
		for _, line := range []string{"mcpd_signals_accepted_total 1", "mcpd_ingest_requests_total 1", `mcpd_requests_total{route="listTraces",status="200"} 1`} {
			require.Contains(t, metrics, "\n"+line+"\n")
		}
	})
	t.Run("the folder is private", func(t *testing.T) {
		info, err := os.Stat(dir)
		require.NoError(t, err)
		require.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
	})
	t.Run("a second server is refused", func(t *testing.T) {
		require.Contains(t, mcpdtest.Run(t, "serve", "--listen", "127.0.0.1:0", "--data", dir).Failed(t), "another mcpd")
		taken := strings.TrimPrefix(server.URL, "http://")
		require.Contains(t, mcpdtest.Run(t, "serve", "--listen", taken, "--data", t.TempDir()).Failed(t), "--listen chooses another address")
	})

	// A poll that would wait for half a minute is answered when the server stops.
	var caughtUp struct{ Cursor string }
	server.Get("/v1/api/deltas?signal=logs", &caughtUp)
	conn := beginGet(t, server, "/v1/api/deltas?signal=logs&wait=30s&cursor="+caughtUp.Cursor)
	await(t, "the poll waits", func() bool {
		return strings.Contains(succeed(t, server, http.MethodGet, "/metrics", ""), "\nmcpd_requests_open 2\n")
	})
	server.Stop()
	require.Equal(t, http.StatusOK, statusOn(t, conn))

	for line := range strings.Lines(server.Output()) {
		require.True(t, json.Valid([]byte(line)), line)
		require.NotContains(t, line, "walnut")
	}
	require.Len(t, find(t, server.Again(), "walnut"), 1)
}

// beginGet sends a request and does not wait for its answer.
func beginGet(t *testing.T, server *mcpdtest.Server, target string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", target)
	require.NoError(t, err)
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestTLS(t *testing.T) {
	t.Parallel()
	// The standard library's test server lends its certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	server := mcpdtest.Start(t,
		"--tls-cert", writeFile(t, "cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))),
		"--tls-key", writeFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))

	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	require.True(t, strings.HasPrefix(server.URL, "https://"))
	require.Equal(t, "HTTP/1.1", protocolOf(t, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}, server.URL))
	require.Equal(t, "HTTP/2.0", protocolOf(t, &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}, server.URL))
}
