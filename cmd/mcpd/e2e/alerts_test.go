package e2e_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
)

const channelSecret = "whsec_bWFkZSB1cCBmb3IgdGhpcyB0ZXN0IGFsb25l"

// oncall is a receiver that verifies signatures, and the server of docs/alerts.md that sends to it.
type oncall struct {
	*mcpdtest.Server
	args     []string
	messages chan alerts.Message
	isDown   atomic.Bool
}

func startOncall(t *testing.T) *oncall {
	verifier, err := webhooks.NewWebhook(channelSecret)
	require.NoError(t, err)
	o := &oncall{messages: make(chan alerts.Message, 100)}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, verifier.Verify(body, r.Header))
		assert.NotContains(t, string(body), "refund")
		var message alerts.Message
		assert.NoError(t, json.Unmarshal(body, &message))
		assert.Equal(t, message.ID, r.Header.Get("Webhook-Id"))
		if o.isDown.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
		o.messages <- message
	}))
	t.Cleanup(receiver.Close)
	config := strings.Replace(codeBlocks(t, "docs/alerts.md")[0].text, "http://localhost:9000", receiver.URL, 1)
	o.args = []string{"--config-file", writeFile(t, "config.json", config), "--data", t.TempDir(), "--listen", "127.0.0.1:0"}
	cmd := mcpdtest.Command(t, append([]string{"serve"}, o.args...)...)
	cmd.Env = append(cmd.Env, "ONCALL_SECRET="+channelSecret)
	o.Server = mcpdtest.Launch(t, cmd).Await()
	return o
}

func (o *oncall) next(t *testing.T) alerts.Message {
	select {
	case message := <-o.messages:
		return message
	case <-time.After(mcpdtest.Patience):
		require.FailNow(t, "no message came")
		return alerts.Message{}
	}
}

func TestTheAlertTutorialWorks(t *testing.T) {
	t.Parallel()
	server := startOncall(t)
	reader := newReader(t, t.TempDir(), server.Server)
	for _, block := range codeBlocks(t, "docs/alerts.md") {
		if block.language == "console" {
			reader.follow(block.text)
		}
	}
	require.True(t, server.next(t).IsTest)
	message := server.next(t)
	require.Equal(t, []any{"promises", core.AlertFiring, 1.0}, []any{message.View, message.State, *message.Value})
	var list types.TraceList
	server.Get(strings.Replace(message.Link, server.URL+"/", "/v1/api/traces", 1), &list)
	require.Len(t, list.Traces, 1)
}

func TestAFailingChannelShowsAndItsMessageSurvivesAKill(t *testing.T) {
	t.Parallel()
	server := startOncall(t)
	server.isDown.Store(true)
	server.Run("view", "save", "quiet", "--alert", "runs", "--below", "1", "--channel", "oncall").Succeeded(t)
	first := server.next(t)
	require.Eventually(t, func() bool {
		_, metrics := server.Send(http.MethodGet, "/metrics", "")
		return strings.Contains(metrics, `mcpd_alert_channel_failing{channel="oncall"} 1`)
	}, mcpdtest.Patience, 100*time.Millisecond)
	server.Kill()

	doctor := mcpdtest.Command(t, append([]string{"doctor"}, server.args...)...)
	require.Contains(t, mcpdtest.RunCommand(t, doctor).Stdout, "ONCALL_SECRET, which its secret_env names, is not set")
	doctor = mcpdtest.Command(t, append([]string{"doctor"}, server.args...)...)
	doctor.Env = append(doctor.Env, "ONCALL_SECRET="+channelSecret)
	require.Contains(t, mcpdtest.RunCommand(t, doctor).Stdout, "oncall is failing, with 1 messages waiting: the receiver answered 502")

	server.isDown.Store(false)
	server.Server = server.Again()
	require.Eventually(t, func() bool {
		var view core.View
		server.Get("/v1/api/views/quiet", &view)
		return !view.History[0].IsWaiting()
	}, mcpdtest.Patience, 100*time.Millisecond)
	for len(server.messages) > 0 {
		require.Equal(t, first.ID, server.next(t).ID)
	}
}

func TestAChannelIsAddedWithoutARestart(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	config := writeFile(t, "config.json", `{}`)
	server := mcpdtest.Start(t, "--config-file", config)
	test := func() (int, string) { return server.Send(http.MethodPost, "/v1/api/channels/oncall/test", "") }
	status, _ := test()
	require.Equal(t, http.StatusNotImplemented, status)

	require.NoError(t, os.WriteFile(config, []byte(`{"channels":{"oncall":{"url":"`+receiver.URL+`"}}}`), 0o600))
	require.Eventually(t, func() bool {
		_, reply := test()
		return strings.Contains(reply, `"is_delivered":true`)
	}, mcpdtest.Patience, 50*time.Millisecond)
}
