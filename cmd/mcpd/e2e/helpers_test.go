package e2e_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// thorough is set by `make soak`, which runs the crash and overload tests at their full size.
var thorough = os.Getenv("MCPD_TEST_THOROUGH") != ""

// said is a model call that answered with text.
type said struct {
	run, step  int
	text, user string
}

func runID(run int) string { return fmt.Sprintf("%032x", run) }

// exportOf makes an OTLP request in JSON.
func exportOf(calls ...said) string {
	type object = map[string]any
	var spans []object
	for _, call := range calls {
		var attributes []object
		for key, value := range map[string]string{"gen_ai.operation.name": "chat", "output.value": call.text, "user.id": call.user} {
			if value != "" {
				attributes = append(attributes, object{"key": key, "value": object{"stringValue": value}})
			}
		}
		start := time.Date(2026, 9, 1, 0, 0, call.run, call.step, time.UTC).UnixNano()
		spans = append(spans, object{
			"traceId": runID(call.run), "spanId": fmt.Sprintf("%016x", call.step+1), "name": "chat", "attributes": attributes,
			"startTimeUnixNano": strconv.FormatInt(start, 10), "endTimeUnixNano": strconv.FormatInt(start+1e9, 10),
		})
	}
	body, _ := json.Marshal(object{"resourceSpans": []object{{"scopeSpans": []object{{"spans": spans}}}}})
	return string(body)
}

// export returns nil if the server acknowledged the request.
func export(ctx context.Context, c *client.Client, body string) error {
	request, err := c.NewRequest(ctx, http.MethodPost, "/v1/traces", nil, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func send(t *testing.T, server *mcpdtest.Server, calls ...said) {
	t.Helper()
	require.NoError(t, export(t.Context(), server.Client(""), exportOf(calls...)))
}

// succeed makes a request that must get a 200, and returns the body.
func succeed(t *testing.T, server *mcpdtest.Server, method, target, body string, headers ...string) string {
	t.Helper()
	status, reply := server.Send(method, target, body, headers...)
	require.Equal(t, http.StatusOK, status, "%s %s: %s", method, target, reply)
	return reply
}

// spanCounts returns the size of every run that a query of the run list finds, by id.
func spanCounts(t *testing.T, server *mcpdtest.Server, query string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for cursor, more := "", true; more; {
		var list struct {
			Traces []struct {
				ID    string `json:"trace_id"`
				Spans int    `json:"span_count"`
			}
			Page struct {
				Next string `json:"next_cursor"`
			}
		}
		server.Get("/v1/api/traces?limit=500&"+query+"&cursor="+cursor, &list)
		for _, run := range list.Traces {
			counts[run.ID] = run.Spans
		}
		cursor, more = list.Page.Next, list.Page.Next != ""
	}
	return counts
}

func find(t *testing.T, server *mcpdtest.Server, words string) map[string]int {
	t.Helper()
	return spanCounts(t, server, "q="+url.QueryEscape(words))
}

// prose makes about size bytes of words that neither repeat as a whole nor compress well. They have no
// digits, with which they would now and then spell a valid IBAN.
func prose(random *rand.Rand, size int) string {
	var text strings.Builder
	for text.Len() < size {
		for word := 1 + random.IntN(50_000); word > 0; word /= 26 {
			text.WriteByte(byte('a' + word%26))
		}
		text.WriteByte(' ')
	}
	return text.String()
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// await looks at a condition until it holds. Unlike with require.Eventually, the condition may fail the test.
func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(mcpdtest.Patience); !condition(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "still waiting until %s", what)
	}
}
