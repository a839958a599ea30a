package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// Trace is a run's list row. It holds no payload unless a match or a preview was asked for.
type Trace struct {
	core.Run
	InputPreview  string       `json:"input_preview,omitzero" doc:"With preview: how the user's question starts."`
	OutputPreview string       `json:"output_preview,omitzero" doc:"With preview: how the answer starts."`
	Match         *match.Match `json:"match,omitzero"`
}

// TraceList is a page of runs.
type TraceList struct {
	Traces   []Trace     `json:"traces"`
	Page     Page        `json:"page"`
	NoMatch  *match.Miss `json:"no_match,omitzero"`
	Warnings []string    `json:"warnings,omitempty"`
}

var (
	paramRunSort = Choice("sort", "What to order by. `score` is the run's lowest. Rows without the value come last in both orders.",
		core.SortTime, core.SortDuration, core.SortCost, core.SortSpanCount, core.SortScore, core.SortTokens).Default(string(core.SortTime))
	paramIncludeMatch = List(Choice("include", "`match` adds to each row where the words of `q` were first said, or `no_match` to an empty list.",
		"match")).Cosmetic()
	paramPreview = Flag("preview", "Adds `input_preview` and `output_preview` to each run.").Cosmetic()
)

func (s *Server) runRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/traces", ID: "listTraces", Scope: ScopeRead, Audit: "search_runs",
		Summary: "Find runs",
		Params:  inProject(runFilters, paramRunSort, paramOrder, paramLimit, paramCursor, paramIncludeMatch, paramPreview),
		Elsewhere: map[string]string{
			"trace_id": "open that run with GET /v1/api/traces/{trace_id}",
			"offset":   "lists are paged by key, so send page.next_cursor as cursor",
		},
		Handler: Replies(s.listRuns),
	}}
}

func (s *Server) listRuns(c *Call) (list TraceList, err error) {
	var filter core.RunFilter
	runs, page, err := paged(c, paramRunSort.Of(c), paramOrder.Of(c), func(page core.Page) (_ []core.Run, err error) {
		if filter, err = c.runFilter(); err != nil {
			return nil, err
		}
		return s.Store.Runs(c, filter, page)
	})
	if err != nil {
		return list, err
	}
	if list.Traces, err = s.traces(c, runs, filter.Query); err != nil {
		return list, err
	}
	if len(runs) == 0 && c.explains(filter.Query) {
		list.NoMatch, err = match.Explain(filter.Query, s.probeRuns(c, filter))
	}
	list.Page, list.Warnings = page, c.warnings
	return list, err
}

// finder is nil unless the call has words and asks where they are.
func (c *Call) finder(query *words.Query) *match.Finder {
	if query == nil || len(paramIncludeMatch.Of(c)) == 0 {
		return nil
	}
	return match.NewFinder(query, c.server.Store.Traits().IndexLimit)
}

// explains reports whether an empty list should say why it is empty.
func (c *Call) explains(query *words.Query) bool {
	return query != nil && len(paramIncludeMatch.Of(c)) > 0 && paramCursor.Of(c) == ""
}

// traces makes list rows, and opens their runs if the call asks for what was said in them.
func (s *Server) traces(c *Call, runs []core.Run, query *words.Query) ([]Trace, error) {
	rows, finder, preview := make([]Trace, len(runs)), c.finder(query), paramPreview.Of(c)
	for i := range runs {
		row := &rows[i]
		if row.Run = runs[i]; finder == nil && !preview {
			continue
		}
		run, spans, err := s.Store.Run(c, c.Project, row.TraceID, core.Whole)
		if errors.Is(err, core.ErrNotFound) {
			continue // deleted since it was listed
		} else if err != nil {
			return nil, err
		}
		if finder != nil {
			row.Match, _ = finder.First(spans)
		}
		if preview {
			row.InputPreview, row.OutputPreview = opening(conversation.Question(&run, spans)), opening(conversation.Answer(&run, spans))
		}
	}
	if finder != nil || preview {
		c.touchedRows(len(rows))
	}
	return rows, nil
}

// touchedRows notes a list that carried payloads, unless it is empty.
func (c *Call) touchedRows(count int) {
	if count > 0 {
		c.Touched("", count)
	}
}

const previewBytes = 240

func opening(text string) string {
	text = strings.TrimSpace(text)
	start := core.Cut(text, previewBytes)
	line := strings.Join(strings.Fields(start), " ")
	if len(start) < len(text) {
		line += "…"
	}
	return line
}

var oneRow = core.Page{Sort: core.SortTime, Limit: 1}

func (s *Server) probeRuns(c *Call, asked core.RunFilter) match.Probe {
	return func(query *words.Query, reach match.Reach) (bool, error) {
		filter := asked
		switch reach {
		case match.AnyTime:
			filter.Window = core.Window{}
		case match.WholeProject:
			filter = core.RunFilter{Project: asked.Project}
		}
		filter.Query = query
		runs, err := s.Store.Runs(c, filter, oneRow)
		return len(runs) > 0, err
	}
}
