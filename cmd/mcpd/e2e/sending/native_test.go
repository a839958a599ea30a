package sending

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// ownSpan has the mandatory fields. more may repeat a key to change it.
func ownSpan(trace uint64, more string) string {
	return fmt.Sprintf(`{"trace_id":"%032x","span_id":"0000000000000001","name":"step","kind":"generic","status":"ok","start_time":"2026-09-03T08:00:00Z"%s}`, trace, more)
}

func batchOf(spans ...string) string { return `{"spans":[` + strings.Join(spans, ",") + "]}" }

func (s server) ingest(body string, headers ...string) types.IngestReceipt {
	s.t.Helper()
	return apitest.As[types.IngestReceipt](s.Post("/v1/ingest", body, headers...))
}

func TestBatchesComeAloneInArraysAndInLines(t *testing.T) {
	s := start(t)
	require.Equal(t, 1, s.ingest("\uFEFF"+batchOf(ownSpan(1, `,"novel":[1],"received_at":"2001-01-01T00:00:00Z","is_root":false`))).Accepted)
	require.Equal(t, 2, s.ingest("["+batchOf(ownSpan(2, ""))+","+batchOf(ownSpan(3, `,"output":{"score":NaN,"note":"raw`+"\x00"+`byte"}`))+"]").Accepted)
	require.Equal(t, 2, s.ingest(batchOf(ownSpan(4, ""))+"\r\n\r\n"+batchOf(ownSpan(5, `,"parent_span_id":"junk","input":"\ud83d"`))+"\n").Accepted)
	s.finds("step", 1, 2, 3, 4, 5)
	s.finds("byte", 3)
	require.True(t, s.only(1).IsRoot)
	require.Greater(t, s.only(1).ReceivedAt, core.TimeOf(epoch))
}

func TestTimesAndCountsAsPythonWritesThem(t *testing.T) {
	s := start(t)
	s.ingest(batchOf(ownSpan(1, `,"start_time":"2026-09-03 08:00:00+00:00","end_time":"2026-09-03T10:00:01.5+0200","status":" OK",
		"usage":{"input_tokens":1200.0,"output_tokens":"350","total_tokens":null}`)))
	got := s.only(1)
	require.Equal(t, []any{core.TimeOf(epoch), int64(1.5e9), &core.Usage{InputTokens: new(int64(1200)), OutputTokens: new(int64(350))}},
		[]any{got.StartTime, *got.DurationNS, got.Usage})
}

func TestIngestKeyMakesAReplayStoreNothing(t *testing.T) {
	s := start(t)
	keyed := func(trace uint64) string {
		return `{"ingest_key":"k1","logs":[{"message":"once"}],"spans":[` + ownSpan(trace, "") + "]}\n"
	}
	require.Equal(t, types.IngestReceipt{Accepted: 2}, s.ingest(keyed(1)))
	require.Equal(t, types.IngestReceipt{Accepted: 1, Duplicate: 2}, s.ingest(keyed(2)+batchOf(ownSpan(3, ""))))
	require.Equal(t, types.IngestReceipt{Accepted: 2}, s.ingest(keyed(2), "X-Mcpd-Project", "other"))
	s.finds("step", 1, 3)
	require.Len(t, s.logs(""), 1)
}

func TestTrimmedBatchDoesNotUseUpItsKey(t *testing.T) {
	s := startWith(t, withKeys(
		access.Grant{Key: "key-for-every-project", Scope: access.Ingest}, access.Grant{Key: "key-for-the-shop-only", Scope: access.Ingest, Project: "shop"},
	))
	body := `{"ingest_key":"k","spans":[` + ownSpan(1, `,"correlation":{"project":"shop"}`) + "," + ownSpan(2, `,"correlation":{"project":"bank"}`) + "]}"
	first := s.ingest(body, "Authorization", "Bearer key-for-the-shop-only")
	require.Equal(t, []any{1, 1, 1}, []any{first.Accepted, first.Rejected, first.Errors[0].Index})
	require.Equal(t, types.IngestReceipt{Accepted: 2}, s.ingest(body, "Authorization", "Bearer key-for-every-project"))
}

func TestRecordOfTheWrongShapeRefusesTheRequest(t *testing.T) {
	s := start(t)
	for body, cause := range map[string]string{
		batchOf(ownSpan(2, `,"kind":"llm"`)):                      "batch 2, spans[0]: kind must be one of: agent_run",
		batchOf(ownSpan(2, ""), `{"name":"x","kind":"generic"}`):  "spans[1]: status is required",
		batchOf(ownSpan(2, `,"start_time":"yesterday"`)):          "start_time must be an RFC 3339 time",
		batchOf(ownSpan(2, `,"usage":{"input_tokens":"plenty"}`)): "usage.input_tokens must be a whole number",
		`{"scores":[{"scorer_id":"tone"}]}`:                       "value is required",
		`{"metrics":[{"name":"m","kind":"gauge","value":NaN}]}`:   "value must be a finite number",
		`{"feedback":[{"kind":"shrug","value":1}]}`:               "kind must be one of",
		`{"logs":[{"level":"info"}]}`:                             "message is required",
		`{"spans":{}}`:                                            "must be a list",
		ownSpan(2, ""):                                            "none of spans",
		`{"spans":[{"input":` + strings.Repeat("[", 100_000):      fmt.Sprint(limits.Nesting),
		batchOf(ownSpan(2, `,"end_time":"2026-09-03T08:00:01"`)):  "end_time must be an RFC 3339 time",
		`{"spans":[`: "cut short",
	} {
		require.Contains(t, s.Post("/v1/ingest", batchOf(ownSpan(1, ""))+body).Refused(400, types.CodeBadRequest).Message, cause)
	}
	s.Post("/v1/ingest", `{"logs":[`+strings.Repeat(`{"message":""},`, limits.Signals)+`{"message":""}]}`).Refused(413, types.CodeTooLarge)
	require.Empty(t, s.list(""))
}

func TestRecordThatCannotBeStoredCostsOnlyItself(t *testing.T) {
	s := start(t)
	receipt := s.ingest(`{"spans":[` + strings.Join([]string{
		ownSpan(0, ""), ownSpan(1, ""), ownSpan(2, `,"span_id":"abc"`), ownSpan(3, `,"usage":{"output_tokens":-1}`), ownSpan(4, `,"cost":{"total_cost":1e300}`),
	}, ",") + `],"logs":[{"message":"m","trace_id":"nope"}],"scores":[{"scorer_id":"s","value":1e308}],"aspect_notes":[{}]}`)
	var got []string
	for _, rejection := range receipt.Errors {
		got = append(got, fmt.Sprint(rejection.Signal, rejection.Index, " ", strings.Fields(rejection.Message)[0]))
	}
	require.Equal(t, []string{"span0 trace_id", "span2 span_id", "span3 usage", "span4 cost", "log0 trace_id", "score0 value", "aspect_note0 this"}, got)
	require.Equal(t, []int{1, 7}, []int{receipt.Accepted, receipt.Rejected})
}

func TestOwnUsageIsNormalisedAndOwnCostKept(t *testing.T) {
	s := start(t)
	s.ingest(batchOf(
		ownSpan(1, `,"model":"test-model","usage":{"input_tokens":25,"input_details":{"cache_read":75}}`),
		ownSpan(2, `,"model":"test-model","usage":{"input_tokens":100,"input_details":{"text":100,"cache_read":75}}`),
		ownSpan(3, `,"model":"test-model","usage":{"input_tokens":25},"cost":{"input_cost":0.25,"output_cost":0.5}`),
		ownSpan(4, `,"model":"test-model","usage":{"total_tokens":25}`),
	))
	run, _ := s.run(1)
	requireBill(t, run, 100, 0, 0.0000975)
	run, _ = s.run(2)
	requireBill(t, run, 175, 0, 0.0003225)
	require.Equal(t, &core.Cost{Currency: "USD", InputCost: new(0.25), OutputCost: new(0.5), TotalCost: 0.75, IsEstimated: true}, s.only(3).Cost)
	require.Nil(t, s.only(4).Cost)
}

func TestExportIsTakenBackUnchanged(t *testing.T) {
	from, to := start(t), start(t)
	for _, library := range libraries() {
		from.replay(library, readCapture[[]capturedRequest](library, "requests.json"))
	}
	from.sendEverywhere("ana@example.org")
	exported := string(from.Get("/v1/api/export").OK().Body)
	require.Zero(t, to.ingest(exported).Rejected)
	arrival := regexp.MustCompile(`"received_at":"[^"]*"|"(pseudonym|mention)_keys":\[.*?\]`)
	require.Equal(t, arrival.ReplaceAllString(exported, ""), arrival.ReplaceAllString(string(to.Get("/v1/api/export").OK().Body), ""))
}
