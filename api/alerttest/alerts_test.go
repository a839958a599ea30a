package alerttest

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
)

const (
	promises = `{"filter":"q=refund","alert":{"measure":"runs","above":0,"over":"1m","channel":"oncall"}}`
	failures = `{"filter":"","alert":{"measure":"error_rate","above":0.1,"over":"1m","channel":"oncall"}}`
)

var (
	firing   = []core.AlertState{core.AlertFiring}
	resolved = []core.AlertState{core.AlertResolved}
)

func TestAnAlertFiresOnceAndResolvesOnce(t *testing.T) {
	w := newWorld(t)
	w.put("promises", promises).OK()
	w.arrive(1, "hello")
	require.Empty(t, w.pass(time.Second))
	require.Equal(t, core.AlertOK, w.view("promises").Status.State)

	w.arrive(2, "a full refund")
	messages := w.pass(time.Second)
	require.Len(t, messages, 1)
	require.Equal(t, []any{"promises", core.AlertFiring, 2.0},
		[]any{messages[0].View, messages[0].State, *messages[0].Value})
	require.NotContains(t, messages[0].Link, "refund")

	require.Empty(t, w.watch(100*time.Second), "it has not been calm for a whole window")
	w.arrive(1, "another refund")
	require.Empty(t, w.watch(100*time.Second), "so a relapse is no news")
	require.Equal(t, resolved, w.watch(time.Minute))

	_, link, _ := strings.Cut(messages[0].Link, "https://mcpd.example/?")
	require.Equal(t, []int{2, 3}, w.listed(link), "the link lists the runs that were counted")
}

func TestALateRunCountsWhenItArrivesAndABackfillDoesNot(t *testing.T) {
	w := newWorld(t)
	w.put("promises", strings.Replace(promises, "q=refund", "q=refund&from=-1h", 1)).OK()
	late := w.arrive(1, "refund", func(s *core.Span) { s.StartTime = s.StartTime.Add(-72 * time.Hour) })
	require.Equal(t, []core.AlertState{core.AlertFiring, core.AlertResolved}, w.watch(3*time.Minute))

	score := core.Score{
		ScoreID: "a", ScorerID: "tone", TraceID: late, ReceivedAt: w.now(), Correlation: core.Correlation{Project: "default"},
	}
	w.Write(core.Batch{Scores: []core.Score{score}, Derived: true, Copied: true})
	require.Empty(t, w.watch(time.Minute))
}

func TestAThumbIsNewsWhenItIsLeft(t *testing.T) {
	w := newWorld(t)
	old := w.arrive(1, "hello")
	w.put("down", strings.Replace(promises, "q=refund", "feedback=down", 1)).OK()
	require.Empty(t, w.pass(time.Hour))
	w.Post("/v1/api/feedback",
		`{"trace_id":"`+old.String()+`","kind":"thumbs","value":"down","timestamp":"`+w.now().String()+`"}`).OK()
	require.Equal(t, firing, w.watch(10*time.Second))
}

func TestAScoreIsNewsWhenItIsGiven(t *testing.T) {
	w := newWorld(t)
	old := w.arrive(1, "hello")
	w.put("low", strings.Replace(promises, "q=refund", "has_score=csat&score_below=0.5", 1)).OK()
	require.Empty(t, w.pass(time.Hour))
	w.Post("/v1/api/scores",
		`{"trace_id":"`+old.String()+`","scorer_id":"csat","value":0.1,"timestamp":"`+w.now().String()+`"}`).OK()
	require.Equal(t, firing, w.watch(10*time.Second))
}

func TestARateNeedsEnoughRunsAndSilenceDoesNotResolveIt(t *testing.T) {
	w := newWorld(t)
	w.put("errors", failures).OK()
	w.arrive(3, "no", failed)
	require.Empty(t, w.watch(10*time.Second))
	require.Contains(t, w.view("errors").Status.Reason, "fewer than 20 runs")

	w.arrive(17, "yes")
	require.Equal(t, firing, w.watch(10*time.Second))
	require.Empty(t, w.watch(5*time.Minute))
	status := w.view("errors").Status
	require.Equal(t, []any{core.AlertUnknown, true}, []any{status.State, status.IsOpen})

	var sent []core.AlertState
	for range 3 {
		w.arrive(20, "yes")
		sent = append(sent, w.watch(30*time.Second)...)
	}
	require.Equal(t, resolved, sent)
}

func TestAnAlertSaysWhyItCannotTell(t *testing.T) {
	w := newWorld(t)
	reason := func(body string) string {
		w.put("v", body).OK()
		require.Empty(t, w.pass(time.Second))
		return w.view("v").Status.Reason
	}
	require.Contains(t, reason(promises), "no run at all")

	w.arrive(1, "hello", func(s *core.Span) {
		s.Kind, s.Model, s.Usage = core.KindModelGeneration, "house", &core.Usage{InputTokens: new(int64(9))}
	})
	require.Empty(t, reason(promises))
	require.Equal(t, "some calls have no price",
		reason(`{"filter":"","alert":{"measure":"cost","above":5,"over":"1m","channel":"oncall"}}`))

	scored := strings.Replace(promises, "q=refund", "has_score=tone&score_below=0.5", 1)
	require.Empty(t, reason(scored))
	w.behind.Store(int64(w.now().Add(-5 * time.Minute)))
	require.Equal(t, "tone is behind", reason(scored))

	w.Alerts.Filter = failingFilter
	require.Contains(t, reason(promises), "its query failed")
}

func TestEachMeasureHasItsFigure(t *testing.T) {
	w := newWorld(t)
	w.arrive(19, "yes", func(s *core.Span) { s.EndTime = s.StartTime.Add(time.Second) })
	last := w.arrive(1, "no", failed, func(s *core.Span) {
		s.Kind, s.Cost = core.KindModelGeneration, &core.Cost{Currency: core.USD, TotalCost: 2.5}
	})
	w.Post("/v1/api/scores", `{"trace_id":"`+last.String()+`","scorer_id":"tone","value":0.25}`).OK()
	figures := map[string]float64{"runs": 20, "error_rate": 0.05, "cost": 2.5, "duration_p95": 1000, "score:tone": 0.25}
	for measure := range figures {
		w.put(measure,
			`{"filter":"","alert":{"measure":"`+measure+`","above":0.01,"over":"1m","min_runs":1,"channel":"oncall"}}`).OK()
	}
	messages := w.pass(time.Second)
	require.Len(t, messages, len(figures))
	scraped := string(w.Get("/v1/api/alerts/metrics").OK().Body)
	for _, message := range messages {
		require.InDelta(t, figures[message.View], *message.Value, 1e-9, message.View)
		require.Contains(t, scraped, `mcpd_view_measure{measure="`+message.View+
			`",over="1m",project="default",view="runs"} `+core.Figure(figures[message.View])+"\n")
	}
	require.Contains(t, scraped, `mcpd_view_alert_state{project="default",state="firing",view="cost"} 1`)
}

func TestADeadReceiverGetsEachMessageInOrderOnceItIsBack(t *testing.T) {
	w := newWorld(t)
	w.put("promises", promises).OK()
	w.arrive(1, "refund")
	w.receiver.status.Store(http.StatusFound)
	first := w.pass(time.Second)
	require.Len(t, first, 1, "a redirect is not followed")
	require.Len(t, w.watch(10*time.Minute), 6, "the pauses double")

	channels := w.Get("/v1/api/channels")
	require.NotContains(t, string(channels.Body), "hook-secret")
	require.Equal(t, alerts.ChannelStatus{
		Name: "oncall", Format: "json", Waiting: 2, IsFailing: true, LastError: "the receiver answered 302",
	},
		apitest.As[types.ChannelList](channels).Channels[1])

	w.Server = w.newServer()
	w.receiver.status.Store(http.StatusNoContent)
	messages := w.pass(10 * time.Minute)
	require.Len(t, messages, 2)
	require.Equal(t, first[0], messages[0])
	require.Equal(t, core.AlertResolved, messages[1].State)
	require.False(t, apitest.As[types.ChannelList](w.Get("/v1/api/channels")).Channels[1].IsFailing)
	require.Empty(t, w.pass(time.Hour))
}

func TestABreachJustBeforeALongOutageIsNotLost(t *testing.T) {
	w := newWorld(t)
	w.put("promises", promises).OK()
	require.Empty(t, w.pass(time.Second))
	w.arrive(1, "refund")
	w.Server = w.newServer()
	messages := w.pass(time.Hour)
	require.Len(t, messages, 1)
	require.Equal(t, core.AlertFiring, messages[0].State)
}

func TestServersOnOneStoreSendOneMessage(t *testing.T) {
	w := newWorld(t)
	w.requireOneMessageFrom(w.Server, w.newServer(), w.newServer())
}

func (w *world) requireOneMessageFrom(servers ...*apitest.Server) {
	w.put("promises", strings.Replace(promises, "q=refund", "phrase=full+refund", 1)).OK()
	w.arrive(1, "a full refund")
	var rounds sync.WaitGroup
	for _, server := range servers {
		rounds.Go(func() {
			for range 20 {
				assert.NoError(w.t, server.Alerts.CheckAll(w.t.Context()))
				assert.NoError(w.t, server.Alerts.DeliverAll(w.t.Context()))
			}
		})
	}
	rounds.Wait()
	require.Len(w.t, w.receiver.take(), 1)
	require.Len(w.t, w.view("promises").History, 1)
}

func TestRemovingAnOpenAlertResolvesIt(t *testing.T) {
	w := newWorld(t)
	w.put("promises", promises).OK()
	w.arrive(1, "refund")
	require.Equal(t, firing, w.watch(5*time.Second))
	w.put("promises", promises).OK()
	require.Empty(t, w.watch(5*time.Second), "saving it again is no news")
	w.put("promises", `{"filter":"q=refund"}`).OK()
	require.Equal(t, resolved, w.watch(5*time.Second))
}

func TestAViewsNameStaysTextInSlack(t *testing.T) {
	w := newWorld(t)
	test := apitest.As[types.ChannelTest](
		w.Post("/v1/api/channels/chat/test?view=<!channel>%20*now*%20<https://x.example|y>", ""))
	require.True(t, test.IsDelivered)
	body := string(w.receiver.take()[0])
	require.Contains(t, body, `"text":"This is a test of the alert &lt;!channel&gt; *now* `+
		`&lt;https://x.example|y&gt;, in the project default.","type":"plain_text"`)
	require.Equal(t, 1, strings.Count(body, "<"), "only the link to the runs is markup")

	w.receiver.status.Store(http.StatusForbidden)
	require.Equal(t, types.ChannelTest{Failure: "the receiver answered 403"},
		apitest.As[types.ChannelTest](w.Post("/v1/api/channels/chat/test", "")))
}

func TestAPreviewCountsTheTimesItWouldHaveFired(t *testing.T) {
	w := newWorld(t)
	ages := []time.Duration{9 * 24 * time.Hour, 50 * time.Hour, 49*time.Hour + 55*time.Minute, 3 * time.Hour}
	for _, ago := range ages {
		w.arrive(1, "refund", func(s *core.Span) { s.StartTime = s.StartTime.Add(-ago) })
	}
	fired := func(query string) int {
		return apitest.As[alerts.Preview](w.Get("/v1/api/alerts/preview?measure=runs&over=1h&" + query)).Fired
	}
	require.Equal(t, []int{2, 1, 0},
		[]int{fired("q=refund&above=0"), fired("q=refund&above=1"), fired("q=hello&above=0")})
}
