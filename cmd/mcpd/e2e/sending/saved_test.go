package sending

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestImportReadsJaegerAndTempo(t *testing.T) {
	s := start(t)
	s.importFile([]byte(`{"data":[{"traceID":"1","processes":{"p1":{"serviceName":"guide","tags":[]}},"spans":[
		{"traceID":"1","spanID":"a","operationName":"ask","startTime":1788422400000000,"duration":5000,"processID":"p1",
		 "references":[],"tags":[{"key":"input.value","type":"string","value":"Where is the quarry?"}],"logs":null},
		{"traceID":"1","spanID":"b","operationName":"chat","startTime":1788422400001000,"duration":1000,"processID":"p1",
		 "references":[{"refType":"CHILD_OF","traceID":"1","spanID":"a"}],
		 "tags":[{"key":"error","type":"bool","value":true},{"key":"otel.status_description","type":"string","value":"refused"},
			{"key":"gen_ai.request.model","type":"string","value":"gpt-4o"},{"key":"gen_ai.usage.input_tokens","type":"int64","value":12}],
		 "logs":[{"timestamp":1788422400001500,"fields":[{"key":"event","type":"string","value":"retry"}]}]}]}],"errors":null}`)).Succeeded(t)
	run, spans := s.run(1)
	require.Equal(t, "guide", run.Correlation.ServiceName)
	require.Equal(t, spans[0].SpanID, spans[1].ParentSpanID)
	require.EqualValues(t, 5*time.Millisecond, *spans[0].DurationNS)
	require.Equal(t, "refused", spans[1].Error.Message)
	require.Equal(t, "retry", spans[1].Events[0].Name)
	require.EqualValues(t, 12, *spans[1].Usage.InputTokens)
	s.finds("quarry", 1)

	group := func(trace uint64) string {
		return `[{"instrumentationLibrarySpans":[{"spans":[` + rawSpan(traceID(trace).String(), spanID(1).String(), "") + `]}]}]`
	}
	s.importFile([]byte(`{"batches":` + group(2) + `}` + "\n" + `{"trace":{"resourceSpans":` + group(3) + `}}`)).Succeeded(t)
	require.Len(t, s.list(""), 3)
}

func TestImportReadsLangfuse(t *testing.T) {
	s := start(t)
	download := `{"trace":{"id":"00000000-0000-0000-0000-000000000001","name":"guide","timestamp":"2026-09-03T08:00:00.000Z",
		"userId":"u1","sessionId":"s1","tags":["beta"],"input":"\"Where is the quarry?\"","output":"North.","scores":[
			{"id":"a","traceId":"00000000-0000-0000-0000-000000000001","name":"help","dataType":"NUMERIC","value":4,"timestamp":"2026-09-03T08:01:00Z"},
			{"id":"b","traceId":"00000000-0000-0000-0000-000000000001","name":"tone","dataType":"CATEGORICAL","value":0,"stringValue":"curt","timestamp":"2026-09-03T08:01:00Z"}]},
		"observations":[{"id":"first-call","parentObservationId":null,"type":"GENERATION","name":"chat","level":"ERROR","statusMessage":"cut off",
			"startTime":"2026-09-03T08:00:01.000Z","endTime":"2026-09-03T08:00:03.000Z","model":"gpt-4o","input":[{"role":"user","content":"granite"}],
			"usageDetails":{"input":10,"output":2,"total":12},"costDetails":{"total":0.5}}]}`
	for range 2 { // importing again changes nothing
		require.Equal(t, "Records imported: 4\n", s.importFile([]byte(download)).Succeeded(t))
	}
	run, spans := s.run(1)
	require.Len(t, spans, 2)
	require.Equal(t, []string{"u1", "s1", "beta"}, []string{run.Correlation.UserID, run.Correlation.SessionID, run.Tags[0]})
	require.Equal(t, `"Where is the quarry?"`, spans[0].Input.JSON())
	require.Equal(t, spans[0].SpanID, spans[1].ParentSpanID)
	require.Equal(t, core.KindModelGeneration, spans[1].Kind)
	require.Equal(t, "cut off", spans[1].Error.Message)
	require.InDelta(t, 0.5, run.Cost.TotalCost, 1e-9)
	require.Len(t, run.ScoreSummary, 1)
	require.Len(t, s.list("feedback_tag=tone:curt"), 1)

	s.importFile([]byte(`{"id":"o1","trace_id":"00000000000000000000000000000002","type":"SPAN","name":"look","user_id":"u2",` +
		`"start_time":"2026-09-03 08:00:00.250000","end_time":null,"input":"{\"q\":\"basalt\"}"}`)).Succeeded(t)
	run, _ = s.run(2)
	require.Equal(t, "u2", run.Correlation.UserID)
	s.finds("basalt", 2)
}

func TestImportReadsLangfuseTablesAsCSV(t *testing.T) {
	const (
		at    = `"""2026-09-03T08:00:00.000Z"""`
		trace = "00000000000000000000000000000001"
	)
	s := start(t)
	observations := `"id","traceId","type","startTime","endTime","userId","model","input","usageDetails","traceTags"
"o1","` + trace + `","GENERATION",` + at + `,"","007","test-model","say ""granite"",
twice","{""input"":1000,""output"":100}","[""beta""]"
"a row that is too short"
`
	imported := s.importFile([]byte(observations))
	require.Equal(t, "Records imported: 1\n", imported.Stdout)
	require.Contains(t, imported.Stderr, ":4: wrong number of fields")
	s.importFile([]byte("id,trace_id,timestamp,name,data_type,value\n" +
		"s1," + trace + ",2026-09-03 08:01:00.000,help,NUMERIC,4\n")).Succeeded(t)
	run, spans := s.run(1)
	requireBill(t, run, 1000, 100, 0.0045)
	require.Equal(t, `"say \"granite\",\ntwice"`, spans[0].Input.JSON())
	require.Equal(t, []any{"007", []string{"beta"}, 1}, []any{run.Correlation.UserID, run.Tags, len(run.ScoreSummary)})

	// Older versions wrote every cell as JSON.
	s.importFile([]byte(`"id","timestamp","userId","sessionId","tags","input"
"""00000000000000000000000000000002""",` + at + `,"""u2""","""""","[]","""basalt"""`)).Succeeded(t)
	run, _ = s.run(2)
	require.Equal(t, []string{"u2", ""}, []string{run.Correlation.UserID, run.Correlation.SessionID})
	s.finds("basalt", 2)
}

func TestAnExportAsOTLPComesBackAsTheSameRun(t *testing.T) {
	first, second := start(t), start(t)
	first.importFile([]byte(batchOf(ownSpan(1, `,"kind":"model_generation","model":"gpt-4o","provider":"openai","tags":["a"],
		"input":[{"role":"user","content":"walnut"}],"output":"hazel","metadata":{"tenant":"acme"},"attributes":{"n":[1,2.5,{"b":null}]},
		"usage":{"input_tokens":1000,"output_tokens":10,"input_details":{"cache_read":900}},
		"correlation":{"user_id":"u1","session_id":"s1","service_name":"shop","environment":"prod"}`)))).Succeeded(t)
	second.importFile(first.Get("/v1/api/export?format=otlp").OK().Body).Succeeded(t)
	want, got := first.only(1), second.only(1)
	require.Equal(t, []any{want.Kind, want.Model, want.Tags, want.Correlation}, []any{got.Kind, got.Model, got.Tags, got.Correlation})
	require.Equal(t, []string{want.Input.JSON(), want.Output.JSON(), want.Metadata.JSON()}, []string{got.Input.JSON(), got.Output.JSON(), got.Metadata.JSON()})
	require.Equal(t, want.Usage.Counts(), got.Usage.Counts())
	require.InDelta(t, want.Cost.TotalCost, got.Cost.TotalCost, 1e-12)
	require.Contains(t, got.Attributes.JSON(), `"n":[1,2.5,{"b":null}]`)
}
