package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/steps"
)

var (
	paramSession     = route.Text(core.LabelSession, "The session. Send the plain id, even if a pseudonym was stored.")
	paramSessionSort = route.Choice("sort",
		"What to order by. `score` is the lowest of any run. Rows without the value come last in both orders.",
		core.SortLastTime, core.SortTime, core.SortRunCount, core.SortCost, core.SortScore,
	).Default(string(core.SortLastTime))
)

func (s *Server) sessionRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/sessions", ID: "listSessions", Scope: route.ScopeRead,
		Summary: "Find sessions",
		Doc:     "It lists the sessions in which the filters select any run. A row's figures cover the whole session.",
		Params: route.InProject(filters.RunParams, paramSessionSort, route.ParamOrder, route.ParamLimit,
			route.ParamCursor),
		Handler: route.Replies(s.listSessions),
	}, {
		Method: http.MethodGet, Path: "/v1/api/sessions/{session_id}", ID: "getSession", Scope: route.ScopeRead,
		Audit:   "read_session",
		Summary: "Read a session as one conversation",
		Doc: "Each run is a turn: what the user last said in it, and the answer. " +
			"The history that it replays is left out.",
		Params:  []route.Parameter{paramSession, route.ParamProject, route.Limit(100, 500, 1), route.ParamCursor},
		Handler: route.Replies(s.openSession),
	}}
}

func (s *Server) listSessions(c *route.Call) (list types.SessionList, err error) {
	read := func(page core.Page) ([]core.Session, error) {
		filter, err := s.filters.Runs(c)
		if err != nil {
			return nil, err
		}
		return s.Store.Sessions(c, filter, page)
	}
	list.Sessions, list.Page, err = route.Paged(c, paramSessionSort.Of(c), route.ParamOrder.Of(c), read)
	list.Warnings = c.Warnings()
	return list, err
}

func (s *Server) openSession(c *route.Call) (*types.SessionDetail, error) {
	id := paramSession.Of(c)
	forms, err := s.Pipeline.Forms(c, id)
	if err != nil {
		return nil, err
	}
	filter := core.RunFilter{Project: c.Project, Conditions: []core.Condition{core.Where(core.LabelSession, forms...)}}
	sessions, err := s.Store.Sessions(c, filter, core.Page{Sort: core.SortLastTime, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(sessions) == 0 {
		return nil, core.Errorf(core.ErrNotFound, "the project %s has no session %s", route.Quote(c.Project),
			route.Quote(id))
	}
	read := func(page core.Page) ([]core.Run, error) { return s.Store.Runs(c, filter, page) }
	runs, page, err := route.Paged(c, core.SortTime, route.Ascending, read)
	if err != nil {
		return nil, err
	}
	reply := &types.SessionDetail{Session: sessions[0], Page: page}
	for i := range runs {
		turn, err := s.turnOf(c, runs[i])
		if errors.Is(err, core.ErrNotFound) {
			continue // deleted since it was listed
		} else if err != nil {
			return nil, err
		}
		reply.Turns = append(reply.Turns, turn)
	}
	c.TouchedRows(len(reply.Turns))
	return reply, nil
}

func (s *Server) turnOf(c *route.Call, run core.Run) (types.Turn, error) {
	spans, err := steps.Ends(c, s.Store, &run, nil)
	if err != nil {
		return types.Turn{}, err
	}
	question, answer := conversation.Question(&run, spans), conversation.Answer(&run, spans)
	// Copies, so that the page does not keep each run's text in memory.
	return types.Turn{
		Run:      run,
		Question: strings.Clone(core.Cut(question, limits.TurnBytes)),
		Answer:   strings.Clone(core.Cut(answer, limits.TurnBytes)),
		IsCut:    max(len(question), len(answer)) > limits.TurnBytes,
	}, nil
}
