// Package mcptools lets a coding agent read an mcpd server through the Model Context Protocol.
package mcptools

import (
	"context"
	"fmt"
	"net/url"

	json "github.com/go-json-experiment/json/v1"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
)

// tool is one route that reads, and how to put its reply into words.
type tool struct {
	name, description string
	// path may hold {arguments}. The other arguments are the parameters of the route with routeID.
	routeID, path string
	// fixed parameters are always sent, and usual ones unless the agent gives its own.
	fixed, usual map[string]string
	read         func(ctx context.Context, server *client.Client, path string, query url.Values,
		out *render.Printer) error
}

var tools = []tool{{
	name: "find_runs",
	description: "Find runs by what was said in them, and by filters. Give search any text, such as a whole complaint: " +
		"runs that said it word for word come first, then those with all its words, then the closest. " +
		"Each row has the run's id and the id of the step that first said the words. A weak row is probably not it.",
	routeID: "listTraces", path: "/v1/api/traces",
	fixed: map[string]string{"include": "match", "preview": "true"}, usual: map[string]string{"limit": "10"},
	read: reading(func(out *render.Printer, list *types.TraceList) {
		out.Warnings(list.Warnings)
		if len(list.Traces) == 0 || list.NoMatch != nil {
			fmt.Fprintln(out.Out, render.Miss(list.NoMatch))
		}
		rows := out.RunList(list.Groups)
		for i := range list.Traces {
			rows.Add(&list.Traces[i])
		}
		if list.Page.HasMore {
			fmt.Fprintf(out.Out, "More runs match: call again with cursor=%s\n", list.Page.NextCursor)
		}
	}),
}, {
	name:        "get_run",
	description: "Open a run: its steps as a tree, with their ids, timing, cost and errors, and its scores and feedback.",
	routeID:     "getTraceOutline", path: "/v1/api/traces/{trace_id}/outline", usual: map[string]string{"include": "scores,feedback"},
	read: reading(func(out *render.Printer, run *types.TraceDetail) {
		out.Warnings(run.Warnings)
		out.Waterfall(run)
	}),
}, {
	name:        "get_step",
	description: "Read one step of a run: its prompt and completion as messages, or a tool's arguments and result.",
	routeID:     "getSpan", path: "/v1/api/traces/{trace_id}/spans/{span_id}",
	read: reading(func(out *render.Printer, step *types.SpanDetail) {
		out.Warnings(step.Warnings)
		out.Step(step)
	}),
}, {
	name:        "find_sessions",
	description: "List the sessions in which words were said or filters select a run, with each one's runs, errors and cost.",
	routeID:     "listSessions", path: "/v1/api/sessions", usual: map[string]string{"limit": "10"},
	read: reading(func(out *render.Printer, list *types.SessionList) {
		out.Warnings(list.Warnings)
		out.SessionHeading()
		for i := range list.Sessions {
			out.Session(&list.Sessions[i])
		}
		if list.Page.HasMore {
			fmt.Fprintf(out.Out, "More sessions match: call again with cursor=%s\n", list.Page.NextCursor)
		}
	}),
}, {
	name:        "get_session",
	description: "Read a session as one conversation: each run's id, question and answer, oldest first.",
	routeID:     "getSession", path: "/v1/api/sessions/{session_id}", usual: map[string]string{"limit": "20"},
	read: reading(func(out *render.Printer, session *types.SessionDetail) {
		for i := range session.Turns {
			out.Turn(&session.Turns[i])
		}
		if session.Page.HasMore {
			fmt.Fprintf(out.Out, "The session goes on: call again with cursor=%s\n", session.Page.NextCursor)
		}
	}),
}, {
	name: "get_statistics",
	description: "Count runs, errors, latency in milliseconds, tokens and cost, as JSON: in total, by group_by, " +
		"or over time with bucket. Without from, it covers the last day.",
	routeID: "getSummary", path: "/v1/api/analytics/summary", read: asJSON,
}, {
	name:        "list_views",
	description: "List the saved views, with their counts and their alerts' states. find_runs takes a view's name as view.",
	routeID:     "listViews", path: "/v1/api/views", fixed: map[string]string{"counts": "true"},
	read: reading(func(out *render.Printer, list *types.ViewList) {
		out.ViewHeading()
		for i := range list.Views {
			out.ListedView(&list.Views[i])
		}
	}),
}, {
	name:        "list_datasets",
	description: "List the datasets of test cases, as JSON.",
	routeID:     "listDatasets", path: "/v1/api/datasets", read: asJSON,
}, {
	name:        "list_cases",
	description: "Read a dataset's cases, as JSON.",
	routeID:     "listCases", path: "/v1/api/datasets/{dataset}/cases", usual: map[string]string{"limit": "20"}, read: asJSON,
}, {
	name:        "list_experiments",
	description: "List the experiments with their mean scores, as JSON.",
	routeID:     "listExperiments", path: "/v1/api/experiments", read: asJSON,
}, {
	name:        "compare",
	description: "Say whether one set of runs is worse than another, such as two experiments or releases, and in which cases.",
	routeID:     "compare", path: "/v1/api/compare", read: reading((*render.Printer).Comparison),
}, {
	name:        "list_values",
	description: "List the values that a filter of find_runs can take, such as the models or the environments, as JSON.",
	routeID:     "discover", path: "/v1/api/discovery", read: asJSON,
}, {
	name:        "check_scorer",
	description: "Say how often a scorer agrees with people's scores and thumbs, and list the runs on which they differ.",
	routeID:     "getAgreement", path: "/v1/api/scorers/{scorer}/agreement", usual: map[string]string{"limit": "10"},
	read: reading((*render.Printer).Agreement),
}, {
	name:        "list_senders",
	description: "List the instrumentations whose model calls lack text, counts or a price, with the keys not understood, as JSON.",
	routeID:     "listSenders", path: "/v1/api/senders", read: asJSON,
}, {
	name:        "list_plugins",
	description: "List the plugins with their state, backlog, last error and what they spend on models, as JSON.",
	routeID:     "listPlugins", path: "/v1/api/plugins", read: asJSON,
}}

var asJSON = reading(func(out *render.Printer, doc *json.RawMessage) { out.JSON(*doc) })

func reading[T any](
	write func(*render.Printer, *T),
) func(context.Context, *client.Client, string, url.Values, *render.Printer) error {
	return func(ctx context.Context, server *client.Client, path string, query url.Values, out *render.Printer) error {
		reply, err := client.Get[T](ctx, server, path, query)
		if err == nil {
			write(out, &reply)
		}
		return err
	}
}
