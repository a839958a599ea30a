package alerttest

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

func TestOtherParametersNarrowAView(t *testing.T) {
	w := newWorldOn(t, apitest.Options{Store: apitest.NewStore(t)})
	w.arrive(1, "refund today")
	w.arrive(1, "refund tomorrow", failed)
	w.arrive(1, "today", failed)
	w.put("Refunds / EU", `{"filter":"?q=refund&from=-1h"}`).OK()
	const view = "view=Refunds+%2F+EU"
	require.Equal(t, []int{1, 2}, w.listed(view))
	require.Equal(t, []int{2}, w.listed(view+"&status=error"))
	require.Equal(t, []int{1}, w.listed(view+"&q=today"))
	require.Empty(t, w.listed(view+"&q=*"))
	require.Empty(t, w.listed(view+"&to=-10m"))
	require.Empty(t, w.listed(view+"&arrived_to=-10m"))
	require.Equal(t, []int{1, 2}, w.listed(view+"&arrived_from=-10m"))
	require.Empty(t, w.listed(view+"&arrived_from=-10m&feedback=down"))
	require.Equal(t, int64(2), *apitest.As[types.ViewList](w.Get("/v1/api/views?counts=true")).Views[0].RunCount)

	w.Post("/v1/api/feedback", `{"trace_id":"`+coretest.TraceID(1).String()+`","kind":"tag","value":"reviewed"}`).OK()
	require.Equal(t, []int{2}, w.listed(view+"&reviewed=false"))
	require.Equal(t, []int{1}, w.listed(view+"&reviewed=true"))

	w.Get("/v1/api/traces?project=other&" + view).BadParameter("view")
	w.Do(http.MethodDelete, "/v1/api/views/Refunds%20%2F%20EU", nil).OK()
	w.Get("/v1/api/traces?" + view).BadParameter("view")
	w.Do(http.MethodDelete, "/v1/api/views/Refunds", nil).Refused(http.StatusNotFound, types.CodeNotFound)
}

func TestAViewIsRefusedByTheFieldAtFault(t *testing.T) {
	w := newWorld(t)
	alert := func(fields string) string { return `{"filter":"","alert":{` + fields + `}}` }
	for body, field := range map[string]string{
		`{"filter":"staus=error"}`:   "staus",
		`{"filter":"score_below=1"}`: "filter",
		`{"filter":"view=other"}`:    "view",
		`{"filter":"status=bad"}`:    "status",
		alert(`"measure":"run","above":0,"over":"1m","channel":"oncall"`):        "measure",
		alert(`"measure":"runs","over":"1m","channel":"oncall"`):                 "above",
		alert(`"measure":"error_rate","above":5,"over":"1m","channel":"oncall"`): "above",
		alert(`"measure":"runs","below":0,"over":"1m","channel":"oncall"`):       "below",
		alert(`"measure":"runs","above":0,"over":"soon","channel":"oncall"`):     "alert.over",
		alert(`"measure":"runs","above":0,"channel":"oncall"`):                   "over",
		alert(`"measure":"runs","above":0,"over":"1m","channel":"on-call"`):      "channel",
		alert(`"measure":"runs","above":0,"over":"1m","url":"http://x.example"`): "alert.url",
	} {
		w.put("v", body).BadParameter(field)
	}
	w.put("two\nlines", `{"filter":""}`).BadParameter("name")
	require.Empty(t, apitest.As[types.ViewList](w.Get("/v1/api/views")).Views)
}

func TestWithoutChannelsViewsAreKeptAndAlertsAreRefusedByName(t *testing.T) {
	server := apitest.Start(t, apitest.Options{})
	server.Do(http.MethodPut, "/v1/api/views/v", []byte(`{"filter":"q=refund"}`)).OK()
	refusal := server.Do(http.MethodPut, "/v1/api/views/v", []byte(promises)).
		Refused(http.StatusNotImplemented, types.CodeNotImplemented)
	require.Equal(t, types.CapAlerts, refusal.Capability)
}

func TestAViewStoresNoAddressAndGoesWithItsUser(t *testing.T) {
	w := newWorldOn(t, apitest.Options{Store: apitest.NewStore(t), Redactor: plugintest.Open(t, plugins.Config{})})
	w.arrive(1, "we wrote to ana@example.org", func(s *core.Span) { s.Correlation.UserID = "ana@example.org" })
	w.arrive(1, "we wrote back")
	for name, filter := range map[string]string{
		"user": "user_id=ana@example.org", "mention": "mentions=Ana%40example.org",
	} {
		require.NotContains(t, string(w.put(name, `{"filter":"`+filter+`"}`).OK().Body), "example.org")
		require.Equal(t, []int{1}, w.listed("view="+name))
	}
	w.put("words", `{"filter":"q=wrote+to+ana@example.org"}`).BadParameter("filter")
	w.put("for ana@example.org", `{"filter":""}`).BadParameter("name")

	erasure := apitest.As[types.SubjectErasure](w.Do(http.MethodDelete, "/v1/api/subjects/ana@example.org", nil))
	require.Equal(t, 2, erasure.Documents)
}
