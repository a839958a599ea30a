package api_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// pluginServer is a server with a plugins folder and its workers.
type pluginServer struct {
	*apitest.Server
	t   *testing.T
	dir string
}

func startWithPlugins(t *testing.T, config plugins.Config, options apitest.Options) *pluginServer {
	var s *apitest.Server
	book, err := pricing.Load("")
	require.NoError(t, err)
	config.Dir = t.TempDir()
	host, configure := plugintest.Open(t, config), options.Configure
	options.Redactor, options.Configure = host, func(c *api.Config) {
		c.Plugins, c.Enrich = host, enrich.New(enrich.Config{
			Store: c.Store, Pipeline: c.Pipeline, Plugins: host.Enrichers, Poll: 10 * time.Millisecond,
			Filter: func(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error) {
				return s.PluginFilter(ctx, project, query, now)
			},
		})
		asked := models.New(models.Config{Store: c.Store, Redactor: host, Hash: c.Pipeline.Hash, Price: book.Price})
		t.Cleanup(asked.Close)
		host.UseModels(asked)
		if configure != nil {
			configure(c)
		}
	}
	s = apitest.Start(t, options)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Enrich.Run(ctx) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
	})
	return &pluginServer{s, t, config.Dir}
}

func (s *pluginServer) until(condition func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "waited in vain")
	}
}

func (s *pluginServer) status(name string) types.PluginStatus {
	list := apitest.As[types.PluginList](s.Get("/v1/api/plugins")).Plugins
	if at := slices.IndexFunc(list, func(p types.PluginStatus) bool { return p.Name == name }); at >= 0 {
		return list[at]
	}
	return types.PluginStatus{}
}

// put writes a file into the folder, and waits for the state that it should come to.
func (s *pluginServer) put(name string, code []byte, want types.PluginState) {
	s.t.Helper()
	require.NoError(s.t, os.WriteFile(filepath.Join(s.dir, name+".wasm"), code, 0o600))
	s.until(func() bool { return s.status(name).State == want })
}

func (s *pluginServer) dropIn(name, dir string) {
	s.put(name, plugintest.Code(s.t, dir), types.PluginServing)
}

func (s *pluginServer) remove(name string) {
	require.NoError(s.t, os.Remove(filepath.Join(s.dir, name+".wasm")))
	s.until(func() bool { return s.status(name).State == "" })
}

func answeredRunID(n byte) string { return core.TraceID{15: n}.String() }

// answer stores run n, which started n minutes after ten hours ago.
func (s *pluginServer) answer(n byte, project, answer string) {
	span := enrich.Exchange(project, "Where is my parcel?", answer)
	span.TraceID = core.TraceID{15: n}
	span.StartTime = span.StartTime.Add(time.Duration(n)*time.Minute - 10*time.Hour)
	span.EndTime = span.StartTime.Add(time.Second)
	s.Write(core.Batch{Spans: []core.Span{span}})
}

// listed returns the numbers of the runs that a query finds, in order.
func (s *pluginServer) listed(query string) (numbers []int) {
	for _, run := range apitest.As[struct{ Traces []core.Run }](s.Get("/v1/api/traces?" + query)).Traces {
		numbers = append(numbers, int(run.TraceID[15]))
	}
	return numbers
}

type need struct {
	word               types.Capability
	method, path, body string
}

// needs is the documented table, written out here so that it checks the server's own.
var needs = []need{
	{"redaction", http.MethodPost, "/v1/api/redact", `{"text":"Hello"}`},
	{"scoring", http.MethodPost, "/v1/api/score", `{"dry_run":true}`},
	{"scoring", http.MethodGet, "/v1/api/scorers", ""},
	{"custom_facets", http.MethodGet, "/v1/api/traces?facet.language=en", ""},
	{"custom_facets", http.MethodGet, "/v1/api/discovery?facet=facet.language", ""},
	{"maintenance", http.MethodGet, "/v1/api/backup", ""},
	{
		"alerts", http.MethodPut, "/v1/api/views/failed",
		`{"filter":"status=error","alert":{"measure":"runs","above":0,"over":"10m","channel":"oncall"}}`,
	},
}

// agrees walks the table, and returns the words that are true.
func (s *pluginServer) agrees() string {
	s.t.Helper()
	published := s.Get("/v1/api/capabilities")
	words, loaded := apitest.As[map[string]any](published), apitest.As[types.Capabilities](published).Plugins
	var granted []string
	for _, need := range needs {
		reply := s.Do(need.method, need.path, []byte(need.body))
		require.Contains(s.t, words, string(need.word))
		if words[string(need.word)] == true {
			reply.OK()
			granted = append(granted, string(need.word))
		} else {
			problem := reply.Refused(http.StatusNotImplemented, types.CodeNotImplemented)
			require.Equal(s.t, false, words[string(problem.Capability)], need.path)
			require.Equal(s.t, need.word, problem.Capability, need.path)
		}
	}
	for _, ability := range []types.Capability{types.CapRedaction, types.CapScoring, types.CapCustomFacets} {
		anyHas := false
		for _, p := range append(loaded, types.Plugin{Name: "absent"}) {
			switch reply := s.Post(fmt.Sprintf("/v1/api/plugins/%s/%s", p.Name, ability), `{"text":"Hello"}`); {
			case slices.Contains(p.Abilities, ability):
				anyHas = true
				reply.OK()
			case p.Name == "absent" && anyHas:
				reply.Refused(http.StatusNotFound, types.CodeNotFound)
			default:
				problem := reply.Refused(http.StatusNotImplemented, types.CodeNotImplemented)
				require.Equal(s.t, []any{ability, p.Name}, []any{problem.Capability, problem.Plugin})
			}
		}
		require.Equal(s.t, anyHas, words[string(ability)])
	}
	return strings.Join(slices.Compact(granted), " ")
}

func TestCapabilitiesAndRefusalsAgreeAcrossReloads(t *testing.T) {
	for _, word := range types.CapScoring.Values() {
		// What needs a model depends on a plugin too: TestAJudgeWithoutAModelIsRefusedByName walks that.
		listed := word == "model_calls" || slices.ContainsFunc(needs, func(n need) bool { return string(n.word) == word })
		require.True(t, listed, "the table lacks %s", word)
	}
	require.Equal(t, "redaction scoring", startWithPlugins(t, plugins.Config{}, apitest.Options{}).agrees())

	s := startWithPlugins(t, plugins.Config{Disabled: []string{"standard-redaction", "standard-scorers"}}, apitest.Options{})
	require.Empty(t, s.agrees())
	s.put("broken", []byte("not a module"), types.PluginFailed)
	require.Empty(t, s.agrees())
	s.dropIn("mine", "testplugins/language")
	require.Equal(t, "custom_facets", s.agrees())
	s.put("mine", plugintest.Code(t, "testplugins/answer-relevance")[:1000], types.PluginStale)
	require.Equal(t, "custom_facets", s.agrees())
	s.dropIn("mine", "testplugins/answer-relevance")
	require.Equal(t, "scoring", s.agrees())
	s.dropIn("badge", "plugins/authoring/scaffold/redaction")
	require.Equal(t, "redaction scoring", s.agrees())
	s.remove("mine")
	require.Equal(t, "redaction", s.agrees())
}

func TestLiveScoresAndFacetsFilterTheRunList(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	s.dropIn("obedient", "testplugins/obedient")
	s.answer(1, "default", "0.9 red")
	s.answer(2, "default", "0.2 red blue")
	s.answer(3, "default", "0.5 blue")
	s.until(func() bool { return len(s.listed("has_score=told")) == 3 })

	require.Equal(t, []int{2, 3, 1}, s.listed("sort=score&order=asc"))
	require.Equal(t, []int{2}, s.listed("facet.word=red&has_score=told&score_below=0.6&q=parcel"))
	require.Contains(t, s.Get("/v1/api/traces?facet.wrod=red").BadParameter("facet.wrod"), "facet.word")
	for _, name := range []string{"word", "facet.word"} {
		found := apitest.As[types.Discovery](s.Get("/v1/api/discovery?facet=" + name))
		require.Len(t, found.Values, 2)
		require.Empty(t, found.Warnings)
	}
}

func TestABackfillStraightAfterACopyAppliesThatFile(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	s.answer(1, "default", "Your parcel is in Leeds.")
	backfill := func(code []byte) *apitest.Reply {
		require.NoError(t, os.WriteFile(filepath.Join(s.dir, "mine.wasm"), code, 0o600))
		return s.Post("/v1/api/backfills/mine", ``)
	}
	backfill(plugintest.Code(t, "testplugins/language")).OK()
	job := apitest.As[enrich.Backfill](backfill(plugintest.Code(t, "testplugins/answer-relevance")))
	require.Equal(t, []string{"answer_relevance"}, job.Scorers)
	s.until(func() bool { return len(s.listed("has_score=answer_relevance")) == 1 })
	require.Contains(t, backfill([]byte("not a module")).BadParameter("plugin"), "earlier version")
}

func TestAttributeFacetsNeedOnlySettings(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{Settings: map[string]jsontext.Value{
		"attribute-facets": []byte(`{"facets":{"Plan":"app.plan","region":"cloud.region"}}`),
	}}, apitest.Options{})
	s.Post("/v1/traces", `{"resourceSpans":[{"resource":{"attributes":[{"key":"cloud.region","value":{"stringValue":"eu"}}]},
		"scopeSpans":[{"spans":[{"traceId":"`+answeredRunID(1)+`","spanId":"0000000000000001","name":"chat",
		"startTimeUnixNano":"1","endTimeUnixNano":"2","attributes":[{"key":"app.plan","value":{"intValue":3}}]}]}]}]}`).OK()
	s.until(func() bool { return len(s.listed("facet.Plan=3&facet.region=eu")) == 1 })
	require.Equal(t, "3", apitest.As[types.Discovery](s.Get("/v1/api/discovery?facet=Plan")).Values[0].Value)
}

func TestDryRunsShowEachAbilityAndStoreNothing(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{Settings: map[string]jsontext.Value{"obedient": []byte(`{"ondemand":true}`)}}, apitest.Options{})
	s.answer(1, "default", "0.5 EMP-123456")
	s.dropIn("obedient", "testplugins/obedient")
	s.dropIn("badge", "plugins/authoring/scaffold/redaction")
	try := func(path, body string) types.DryRun {
		return apitest.As[types.DryRun](s.Post("/v1/api/plugins/"+path, body))
	}
	stored := `{"trace_id":"` + answeredRunID(1) + `"}`

	require.JSONEq(t, `{"text":"[redacted email] has [redacted badge]","hits":[{"rule":"email","plugin":"standard-redaction"},{"rule":"badge","plugin":"badge"}]}`,
		string(s.Post("/v1/api/redact", `{"text":"jane@example.com has EMP-123456"}`).OK().Body))
	require.JSONEq(t, `{"text":"","hits":[]}`, string(s.Post("/v1/api/redact", `{"text":""}`).OK().Body))
	require.Equal(t, "jane@example.com has [redacted badge]", *try("badge/redaction", `{"text":"jane@example.com has EMP-123456"}`).Text)
	require.Contains(t, *try("badge/redaction", stored).Text, `"0.5 [redacted badge]"`)
	require.InDelta(t, 0.5, try("obedient/scoring", stored).Scores[0].Value, 0)
	require.Equal(t, map[string][]string{"word": {"[redacted", "email]"}}, try("obedient/custom_facets", `{"text":"1 jane@example.com"}`).Facets)
	require.Contains(t, try("obedient/scoring", `{"text":"panic now"}`).Failure, "it was told: panic now")

	s.Post("/v1/api/redact", `{}`).BadParameter("text")
	s.Post("/v1/api/plugins/obedient/scoring", `{}`).BadParameter("text")
	s.Post("/v1/api/plugins/obedient/judging", stored).BadParameter("ability")
	s.Post("/v1/api/plugins/obedient/scoring", `{"trace_id":"`+answeredRunID(9)+`"}`).Refused(http.StatusNotFound, types.CodeNotFound)
	require.Empty(t, s.listed("has_score=told"))
	require.Len(t, s.listed(""), 1)

	status := s.status("obedient")
	require.Equal(t, []any{int64(1), "obedient.wasm"}, []any{status.Failures, status.File})
	require.NotContains(t, status.LastFailure, "told")
	require.Positive(t, status.Calls)
	require.Empty(t, s.status("badge").Hits)
	s.answer(2, "default", "EMP-654321")
	require.Equal(t, map[string]int64{"badge": 1}, s.status("badge").Hits)
}
