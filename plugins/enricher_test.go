package plugins_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const obedient = "testplugins/obedient"

func answering(answer string) *enrich.Subject {
	return enrich.SubjectOf([]core.Span{enrich.Exchange("default", "Why?", answer)})
}

func scoreWith(t testing.TB, p *plugins.Plugin, subject *enrich.Subject, config string) (enrich.Result, error) {
	results, err := p.Enricher(nil).Score(t.Context(), subject, p.Enricher(nil).Offer().Scorers, config)
	return results[0], err
}

func facetsWith(t testing.TB, p *plugins.Plugin, subject *enrich.Subject) (map[string][]string, error) {
	return p.Enricher(nil).FacetValues(t.Context(), subject, p.Enricher(nil).Offer().Facets)
}

func TestScoresAndFacetValuesAreChecked(t *testing.T) {
	p := plugintest.Load(t, obedient, `{"min":-1,"max":5}`)
	result, err := scoreWith(t, p, answering("-1"), "")
	require.NoError(t, err)
	require.Equal(t, enrich.Result{ScorerID: "told", Value: -1, Min: -1, Max: 5}, result)

	for answer, reason := range map[string]string{"5.5": "not from -1 to 5", "nan": "not from -1 to 5", "panic secret": "panicked"} {
		_, err := scoreWith(t, p, answering(answer), "")
		require.ErrorContains(t, err, reason)
		require.NotContains(t, err.Error(), "secret")
		require.NotErrorIs(t, err, core.ErrUnavailable)
	}
	require.EqualValues(t, 3, p.Stats().Failures)

	result, err = scoreWith(t, p, answering("flood"), "")
	require.NoError(t, err)
	require.LessOrEqual(t, len(result.Reason), limits.PluginReasonBytes)
	require.True(t, utf8.ValidString(result.Reason+result.Label))

	values, err := facetsWith(t, p, answering("1 red  blue\t red"))
	require.NoError(t, err)
	require.Equal(t, map[string][]string{"word": {"blue", "red"}}, values)
	values, err = facetsWith(t, p, answering("1"))
	require.NoError(t, err)
	require.Empty(t, values["word"])
}

func TestABadScorerOrFacetIsRefusedAtLoad(t *testing.T) {
	path := plugintest.Build(t, obedient)
	for settings, reason := range map[string]string{
		`{"scorer":"two words"}`: `"two words" cannot name a scorer`,
		`{"facet":"a=b"}`:        `"a=b" cannot name a facet`,
		`{"reads":["anser"]}`:    `reads the unknown field "anser"`,
		`{"min":2,"max":1}`:      "has the bounds 2 and 1",
	} {
		_, err := plugins.LoadFile(t.Context(), path, plugins.Options{Settings: []byte(settings), CacheDir: plugintest.CacheDir()})
		require.ErrorContains(t, err, reason)
	}
}

// supportRun has two model calls around a tool call and a search.
func supportRun() []core.Span {
	step := func(n byte, name string, kind core.SpanKind, input, output string) core.Span {
		start := core.Time(time.Second) * core.Time(n)
		return core.Span{
			TraceID: core.TraceID{1}, SpanID: core.SpanID{7: n}, ParentSpanID: core.SpanID{7: 1}, Name: name, Kind: kind, Status: core.StatusOK,
			StartTime: start, EndTime: start.Add(1500 * time.Microsecond), Input: core.SentPayload(input), Output: core.SentPayload(output),
			Resource: core.SentPayload(`{"cloud.region":"eu"}`), Correlation: core.Correlation{Project: "default", Environment: "prod"},
		}
	}
	const (
		asked  = `{"role":"user","content":"Where is it?"}`
		called = `{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"lookup","arguments":"{\"id\":7}"}}]}`
	)
	spans := []core.Span{
		step(1, "agent", core.KindAgentRun, ``, ``),
		step(2, "chat", core.KindModelGeneration, `[`+asked+`]`, called),
		step(3, "search", core.KindRetrieval, `policy`, `["Seven days"]`),
		step(4, "chat", core.KindModelGeneration, `[`+asked+`,`+called+`,{"role":"tool","tool_call_id":"c1","content":"Leeds"}]`, `In Leeds`),
		step(5, "execute_tool lookup", core.KindToolCall, `{"args":[],"kwargs":{"id":7}}`, `Leeds`),
	}
	spans[0].ParentSpanID, spans[0].Metadata = core.SpanID{}, core.SentPayload(`{"app":{"plan":"gold","other":1}}`)
	spans[1].Attributes = core.SentPayload(`{"app.plan":["free",true,9007199254740993,null,{"a":1}],"app.planet":"earth"}`)
	spans[1].Usage, spans[1].Cost = &core.Usage{InputTokens: new(int64(10))}, &core.Cost{Currency: core.USD, TotalCost: 0.5}
	spans[3].Usage = &core.Usage{OutputTokens: new(int64(3))}
	spans[4].EntityName = "lookup"
	return spans
}

func seenBy(t *testing.T, settings string, spans []core.Span) (seen sdk.Run) {
	t.Helper()
	result, err := scoreWith(t, plugintest.Load(t, obedient, settings), enrich.SubjectOf(spans), `{"show":true}`)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(result.Reason), &seen))
	return seen
}

func TestAScorerSeesWhatItReadsAndNoMore(t *testing.T) {
	require.Equal(t, sdk.Run{
		TraceID: core.TraceID{1}.String(), Name: "agent", Kind: "agent_run", Status: "ok", DurationMS: 1.5, Ended: true, Complete: true,
		StepCount: 5, InputTokens: 10, OutputTokens: 3, Cost: 0.5, UnpricedCalls: 1, Environment: "prod",
	}, seenBy(t, `{"reads":[]}`, supportRun()))

	usual := seenBy(t, `{}`, supportRun())
	require.Equal(t, []string{"Where is it?", "In Leeds", "Seven days"}, append([]string{usual.Question, usual.Answer}, usual.Documents...))
	require.Equal(t, []sdk.ToolCall{{Name: "lookup", Kind: "tool_call", StepName: "execute_tool lookup", Status: "ok", Arguments: `{"id":7}`, Result: "Leeds"}}, usual.ToolCalls)
	require.Equal(t, sdk.Step{ID: "0000000000000004", ParentID: "0000000000000001", Name: "chat", Kind: "model_generation", Status: "ok", DurationMS: 1.5}, usual.Steps[3])

	detailed := seenBy(t, `{"reads":["step_texts","tool_calls","attribute:app.plan","attribute:cloud.region","attribute:app"]}`, supportRun())
	require.Equal(t, []string{"Leeds", "In Leeds"}, []string{detailed.Steps[3].Input, detailed.Steps[3].Output})
	require.Empty(t, detailed.Answer+detailed.ToolCalls[0].Result)
	require.Equal(t, []string{"9007199254740993", "free", "gold", "true"}, detailed.Attribute("app.plan"))
	require.Equal(t, []string{"eu"}, detailed.Attribute("cloud.region"))
	require.Empty(t, detailed.Attribute("app"))
}

func TestAScorerSeesMetadataAndTheSystemPrompt(t *testing.T) {
	spans := supportRun()
	spans[1].Input = core.SentPayload(`[{"role":"system","content":"Promise nothing."},{"role":"user","content":"Hi"}]`)
	spans[2].Metadata = core.SentPayload(`{"app.plan":["free",null]}`)
	seen := seenBy(t, `{"reads":["metadata","system_prompt"]}`, spans)
	require.Equal(t, "Promise nothing.", seen.SystemPrompt)
	require.Equal(t, []sdk.Attribute{sdk.Part("app.other", "1"), sdk.Part("app.plan", "free", "gold")}, seen.Metadata)
}

func TestACallThatTwoSpansReportComesOnce(t *testing.T) {
	again := func(span core.Span) core.Span {
		span.ParentSpanID = span.SpanID
		span.SpanID[0] = 9
		return span
	}
	spans := supportRun()
	require.Len(t, seenBy(t, `{}`, append(spans, again(spans[4]))).ToolCalls, 1)

	spans = supportRun()[:4]
	spans[1].Output = core.SentPayload(`{"role":"assistant","tool_calls":[{"function":{"name":"lookup","arguments":"{}"}}]}`)
	require.Len(t, seenBy(t, `{}`, append(spans, again(spans[1]))).ToolCalls, 1, "a request without an id")
}

// testdata/released.wasm is the AssemblyScript example as it was when ABI 1 was released.
func TestAPluginBuiltForTheReleasedABIStillWorks(t *testing.T) {
	p, err := plugins.LoadFile(t.Context(), "testdata/released.wasm", plugins.Options{})
	require.NoError(t, err)
	defer p.Close()
	text, _, err := plugins.DryRun(t.Context(), "Use VC-123455.", p)
	require.NoError(t, err)
	require.Equal(t, "Use [redacted voucher].", text)

	subject := enrich.SubjectOf(supportRun())
	subject.Expected = "a field that it has never heard of"
	result, err := scoreWith(t, p, subject, "")
	require.NoError(t, err)
	require.Equal(t, enrich.Result{ScorerID: "concise", Value: 1, Max: 1, Reason: "8 bytes"}, result)
	values, err := facetsWith(t, p, subject)
	require.NoError(t, err)
	require.Equal(t, map[string][]string{"tool": {"lookup"}}, values)
}

func TestToolsThatAreNotTracedComeFromTheModelsMessages(t *testing.T) {
	require.Equal(t, []sdk.ToolCall{{Name: "lookup", Status: "unset", Arguments: `{"id":7}`, Result: "Leeds"}}, seenBy(t, `{}`, supportRun()[:4]).ToolCalls)

	bare := supportRun()
	bare[4].Input, bare[4].Output = core.Payload{}, core.Payload{}
	require.Equal(t, seenBy(t, `{}`, supportRun()).ToolCalls, seenBy(t, `{}`, bare).ToolCalls, "a step that recorded no content")
}

func TestAPluginInTheFolderTakesOverAStandardScorer(t *testing.T) {
	host := plugintest.Open(t, plugins.Config{
		Dir:      strings.TrimSuffix(plugintest.Build(t, obedient), "obedient.wasm"),
		Settings: map[string]jsontext.Value{"obedient": []byte(`{"scorer":"answered"}`)},
	})
	scorers := enrich.New(enrich.Config{Plugins: host.Enrichers}).Scorers()
	require.Len(t, scorers, 13)
	require.Equal(t, enrich.Scorer{ID: "answered", Live: true, Plugin: "obedient", Needs: enrich.Needs{Texts: true}}, scorers[12])
}

func BenchmarkScoreARun(b *testing.B) {
	p, subject := plugintest.Load(b, "testplugins/answer-relevance", ""), enrich.SubjectOf(supportRun())
	for b.Loop() {
		_, err := scoreWith(b, p, subject, "")
		require.NoError(b, err)
	}
}
