package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func runOfUser(run byte, user, text string) core.Batch {
	trace, at := core.TraceID{run}, core.Now()
	correlation := core.Correlation{Project: "default", UserID: user, Environment: "only-" + text}
	return core.Batch{
		Spans: []core.Span{{
			TraceID: trace, SpanID: core.SpanID{1}, Name: "chat", Kind: "generic", Status: "ok", StartTime: at, EndTime: at,
			Output: core.TextPayload(text), Correlation: correlation,
		}},
		Logs:     []core.LogRecord{{LogID: "l", TraceID: trace, Timestamp: at, Level: "info", Message: text, Correlation: correlation}},
		Scores:   []core.Score{{ScoreID: "s", TraceID: trace, ScorerID: "judge", Source: "manual", Reason: text, Timestamp: at, Correlation: correlation}},
		Feedback: []core.Feedback{{FeedbackID: "f", TraceID: trace, Kind: "comment", Value: core.TextPayload(text), Timestamp: at, Correlation: correlation}},
	}
}

func TestDeletedDataIsInNoAnswer(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Write(runOfUser(1, "ana/7", "quince"))
	server.Write(runOfUser(2, "ben", "medlar"))
	server.Write(runOfUser(3, "cy", "damson"))
	require.False(t, apitest.As[types.PurgeStatus](server.Get("/v1/api/purge")).Pending)

	erasure := apitest.As[types.SubjectErasure](server.Do(http.MethodDelete, "/v1/api/subjects/ana%2F7", nil))
	require.Equal(t, core.Deleted{Traces: 1, Spans: 1, Logs: 1, Scores: 1, Feedback: 1}, erasure.Deleted)
	require.Equal(t, 5, erasure.Records)
	deletion := apitest.As[types.TraceDeletion](server.Do(http.MethodDelete, "/v1/api/traces/"+core.TraceID{2}.String(), nil))
	require.Equal(t, 5, deletion.Records)
	require.True(t, deletion.Purge.Pending)

	for _, list := range []string{"traces", "spans", "logs", "scores", "feedback", "deltas?signal=spans", "deltas?signal=logs", "discovery?facet=environment"} {
		reply := string(server.Get("/v1/api/" + list).OK().Body)
		require.Contains(t, reply, "damson", list)
		require.NotRegexp(t, "quince|medlar", reply, list)
	}
	purged := apitest.As[types.PurgeStatus](server.Post("/v1/api/purge", ""))
	require.False(t, purged.Pending)
	require.NotZero(t, purged.LastPurge)
}

func TestAnImportedRunIsStillThatOfAUserWhomOnlyItsStartNamed(t *testing.T) {
	from, to := apitest.Start(t, apitest.Options{}), apitest.Start(t, apitest.Options{})
	start, end := runOfUser(1, "ana", "quince").Spans, runOfUser(1, "", "quince").Spans
	start[0].EndTime = 0
	from.Write(core.Batch{Spans: start})
	from.Write(core.Batch{Spans: end})
	to.Post("/v1/ingest", string(from.Get("/v1/api/export").OK().Body)).OK()
	require.Equal(t, 1, apitest.As[types.SubjectErasure](to.Do(http.MethodDelete, "/v1/api/subjects/ana", nil)).Traces)
}

func TestDeletingWhatIsNotThere(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Write(runOfUser(1, "ana", "quince"))
	require.Zero(t, apitest.As[types.TraceDeletion](server.Do(http.MethodDelete, "/v1/api/traces/"+core.TraceID{9}.String(), nil)).Records)
	elsewhere := apitest.As[types.SubjectErasure](server.Do(http.MethodDelete, "/v1/api/subjects/ana?project=other", nil))
	require.Zero(t, elsewhere.Records)
	require.NotEmpty(t, elsewhere.Note)
	server.Do(http.MethodDelete, "/v1/api/subjects/%20", nil).BadParameter("user_id")
	server.Do(http.MethodDelete, "/v1/api/subjects/ana?projct=other", nil).BadParameter("projct")
	require.Contains(t, string(server.Get("/v1/api/spans").OK().Body), "quince")
}

func TestAuditLogHoldsReadsAndDeletesButNoText(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Write(runOfUser(1, "user-ana", "quince"))
	run := core.TraceID{1}.String()
	server.Get("/v1/api/traces/" + run).OK()
	server.Get("/v1/api/spans?q=quince").OK()
	server.Get("/v1/api/capabilities").OK()
	erasure := apitest.As[types.SubjectErasure](server.Do(http.MethodDelete, "/v1/api/subjects/user-ana", nil))

	reply := server.Get("/v1/api/audit?order=asc")
	require.NotRegexp(t, "quince|user-ana", string(reply.Body))
	var actions []string
	for _, entry := range apitest.As[types.AuditList](reply).Entries {
		actions = append(actions, entry.Action+" "+entry.Target)
	}
	require.Equal(t, []string{"read_run " + run, "search_steps ", "erase_subject " + erasure.Subject}, actions)

	first := apitest.As[types.AuditList](server.Get("/v1/api/audit?limit=2"))
	rest := apitest.As[types.AuditList](server.Get("/v1/api/audit?limit=2&cursor=" + first.Page.NextCursor))
	require.Len(t, rest.Entries, 1)
	require.Empty(t, apitest.As[types.AuditList](server.Get("/v1/api/audit?project=other")).Entries)
}
