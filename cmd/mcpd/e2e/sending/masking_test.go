package sending

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/index/indextest"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// startOnDisk returns a server, its data folder, and a function that lets go of the folder.
func startOnDisk(t *testing.T, redactor core.Redactor) (server, string, func()) {
	dir := t.TempDir()
	store := must(badgerstore.Open(badgerstore.Options{Dir: dir}))
	closeStore := sync.OnceFunc(func() { require.NoError(t, store.Close()) })
	t.Cleanup(closeStore)
	s := startWith(t, apitest.Options{Store: store, Redactor: redactor})
	return s, dir, func() { s.Stop(); closeStore() }
}

// decodeRecords returns every version of every key and value.
func decodeRecords(t testing.TB, dir string) (all []byte) {
	db := must(badger.Open(badger.DefaultOptions(filepath.Join(dir, "records")).WithReadOnly(true).WithLogger(nil)))
	defer db.Close()
	require.NoError(t, db.View(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.IteratorOptions{AllVersions: true})
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			all = append(append(all, it.Item().Key()...), must(it.Item().ValueCopy(nil))...)
		}
		return nil
	}))
	return all
}

func decodeTerms(t testing.TB, dir string) (all []byte) {
	for _, path := range must(filepath.Glob(filepath.Join(dir, "index", "*", "*.zap"))) {
		all = append(all, indextest.Decode(t, must(os.ReadFile(path)))...)
	}
	return all
}

// requireNowhere looks for a secret in every reply, and then in every byte of the folder, raw and
// decoded. It must find a word that was sent beside the secret, or it would prove nothing.
func requireNowhere(s server, dir string, stop func(), secret, witness string) {
	t := s.t
	targets := []string{"traces?preview=true", "spans", "logs", "scores", "feedback", "deltas?signal=spans", "export", "projects"}
	for _, facet := range append([]string{"metric_name", "metric_label_key", "metric_label_value&key=contact"}, core.RunFacets...) {
		targets = append(targets, "discovery?facet="+facet)
	}
	var replies []byte
	for _, target := range targets {
		replies = append(replies, s.Get("/v1/api/"+target).OK().Body...)
	}
	stop()
	var files []byte
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, must(os.ReadFile(path))...)
		}
		return err
	}))
	require.False(t, bytes.Contains(files, []byte(secret)), "the files hold the secret")
	terms := string(decodeTerms(t, dir))
	require.False(t, strings.Contains(terms, indextest.Trace(secret)), "the index holds the secret")
	require.True(t, strings.Contains(terms, indextest.Trace(witness)), "the index lacks %q", witness)
	for place, content := range map[string][]byte{"replies": replies, "records": decodeRecords(t, dir)} {
		if at := bytes.Index(content, []byte(secret)); at >= 0 {
			require.Fail(t, "a leak", "the %s hold %q", place, content[max(at-80, 0):at+len(secret)])
		}
		require.True(t, bytes.Contains(content, []byte(witness)), "the %s lack %q", place, witness)
	}
}

func TestCapturedAddressIsNowhere(t *testing.T) {
	s, dir, stop := startOnDisk(t, nil)
	for _, library := range libraries() {
		s.replay(library, readCapture[[]capturedRequest](library, "requests.json"))
	}
	requireNowhere(s, dir, stop, "jane", "conveyor")
}

func TestMaskingCoversEveryPartOfASpan(t *testing.T) {
	const jwt = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJtYWRlLXVwIn0.zqxwzqxwzqxwzqxwzqxwzqxwzqxwzqxwzqxwzqxwzqx"
	s, dir, stop := startOnDisk(t, nil)
	for i, secret := range []string{"zqxw@example.org", jwt} {
		escaped := strings.NewReplacer("@", `\u0040`, ".", `\u002e`).Replace(secret)
		values := attrs{
			"unknown": secret, secret: "as a key", "list": []any{attrs{"deep": secret}}, "bytes": []byte(secret),
			"json": `{"to":"` + escaped + `"}`, "output.value": fmt.Sprintf(`{"arguments":%q}`, `{"to":"`+escaped+`"}`),
		}
		for key := range strings.FieldsSeq(`input.value llm.input_messages.0.message.content langfuse.observation.metadata.contact
			ai.toolCall.input user.id session.id mcpd.tags gen_ai.request.model gen_ai.provider.name gen_ai.agent.name gen_ai.agent.id
			metadata gen_ai.request.stop_sequences gen_ai.system_instructions service.name mcpd.environment`) {
			values[key] = secret
		}
		traces := tracesOf(span{trace: uint64(i + 1), name: "refund for " + secret, scope: secret, attrs: values, edit: func(s ptrace.Span) {
			withEvent("exception", attrs{"exception.message": "bad " + secret, "exception.type": secret, "exception.stacktrace": secret})(s)
			withEvent(secret, nil)(s)
			s.Status().SetCode(ptrace.StatusCodeError)
			s.Status().SetMessage("refused " + secret)
			link := s.Links().AppendEmpty()
			link.SetTraceID(traceID(9))
			put(link.Attributes(), attrs{"mcpd.link.kind": secret})
		}})
		put(traces.ResourceSpans().At(0).Resource().Attributes(), values)
		put(traces.ResourceSpans().At(0).ScopeSpans().At(0).Scope().Attributes(), values)
		s.export("/v1/traces", must(new(ptrace.ProtoMarshaler).MarshalTraces(traces)))
	}
	s.finds("refund for", 1, 2)
	requireNowhere(s, dir, stop, "zqxw", "refund")
}

// sendEverywhere sends a text by every way in, and returns the statuses.
func (s server) sendEverywhere(text string) (statuses []int) {
	metrics := pmetric.NewMetrics()
	metric := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty()
	metric.SetName("queue " + text)
	point := metric.SetEmptyGauge().DataPoints().AppendEmpty()
	point.SetIntValue(1)
	put(point.Attributes(), attrs{"contact": text, text: "key"})
	for path, body := range map[string][]byte{
		"/v1/traces":  asProtobuf(span{trace: 1, name: "refund", attrs: attrs{"gen_ai.operation.name": "chat", "note": text}}),
		"/v1/metrics": must(new(pmetric.ProtoMarshaler).MarshalMetrics(metrics)),
		"/v1/logs": logsOf(event{body: text, attrs: attrs{"to": text}},
			event{trace: 1, span: 1, name: "gen_ai.user.message", body: attrs{"content": text}}),
	} {
		statuses = append(statuses, s.Do(http.MethodPost, path, body, "Content-Type", protobuf).Status)
	}
	fill := strings.NewReplacer("TEXT", text, "TARGET", `"trace_id":"`+traceID(1).String()+`"`).Replace
	score := fill(`{TARGET,"scorer_id":"tone","value":1,"reason":"TEXT","label":"TEXT","metadata":{"a":"TEXT"}}`)
	feedback := fill(`{TARGET,"kind":"correction","value":"TEXT","comment":"TEXT","author_id":"TEXT"}`)
	batch := fill(`{"ingest_key":"TEXT","scores":[` + score + `],"feedback":[` + feedback + `],"logs":[{"message":"TEXT","log_id":"TEXT"}],
		"metrics":[{"name":"m","kind":"gauge","value":1,"labels":{"contact":"TEXT"}}],
		"spans":[{TARGET,"span_id":"00000000000000aa","name":"TEXT","kind":"generic","status":"error","start_time":"2026-09-03T08:00:00Z",
		"input":"TEXT","error":{"message":"TEXT","details":["TEXT"]},"cost":{"total_cost":1,"price_book":"TEXT"}}]}`)
	for path, body := range map[string]string{"/v1/ingest": batch, "/v1/api/scores": score, "/v1/api/feedback": feedback} {
		statuses = append(statuses, s.Post(path, body).Status)
	}
	return statuses
}

func TestMaskingCoversEveryWayIn(t *testing.T) {
	s, dir, stop := startOnDisk(t, nil)
	require.Equal(t, []int{200, 200, 200, 200, 200, 200}, s.sendEverywhere("write to zqxw@example.org"))
	requireNowhere(s, dir, stop, "zqxw", "refund")
}

func TestRedactorThatTrapsLetsNothingRawIn(t *testing.T) {
	host := plugintest.Open(t, plugins.Config{Dir: filepath.Dir(plugintest.Build(t, "testplugins/misbehaving")), Disabled: []string{"standard-redaction"}})
	s, dir, stop := startOnDisk(t, host)
	require.Equal(t, []int{200, 200, 200, 200, 200, 200}, s.sendEverywhere("misbehave:panic zqxw@example.org"))
	for _, list := range []string{"spans", "logs", "scores", "feedback", "discovery?facet=metric_name"} {
		require.Contains(t, string(s.Get("/v1/api/"+list).OK().Body), core.RedactionFailed, list)
	}
	require.NotZero(t, host.Snapshot().Named("misbehaving").Stats().Failures)
	requireNowhere(s, dir, stop, "zqxw", "refund")
}
