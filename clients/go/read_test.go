package client_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
)

// scripted answers each request with the next status, and counts down those that are left.
func scripted(t *testing.T, statuses ...int) (*client.Client, chan int) {
	left := make(chan int, len(statuses))
	for _, status := range statuses {
		left <- status
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(<-left)
		_, _ = io.WriteString(w, `{"error":"bad_parameter","field":"from"}`)
	}))
	t.Cleanup(server.Close)
	c, err := client.New(client.Config{Endpoint: server.URL})
	require.NoError(t, err)
	return c, left
}

func TestOnlyPassingTroubleIsRetried(t *testing.T) {
	c, left := scripted(t, http.StatusServiceUnavailable, http.StatusBadRequest, http.StatusOK)
	_, err := client.Get[any](t.Context(), c, "/", nil)
	require.Equal(t, &client.Error{Status: http.StatusBadRequest, Code: "bad_parameter", Field: "from"}, err)
	require.Len(t, left, 1)
}

func TestARedirectedDeletionDoesNotPassForDone(t *testing.T) {
	c, _ := scripted(t, http.StatusMovedPermanently, http.StatusOK)
	require.ErrorContains(t, c.Call(t.Context(), http.MethodDelete, "/", nil, nil, nil), "HTTP 301")
}
