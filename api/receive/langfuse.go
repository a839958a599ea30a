package receive

import (
	"errors"
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/scores"
)

func (s *Receiver) langfuseRoutes() []route.Route {
	declare := func(path, id, summary, doc string, serve func(*route.Call) error) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: path, ID: id, Summary: summary, Doc: doc, Scope: route.ScopeIngest,
			Handler: route.Raw(serve).Takes(route.MediaJSON, nil).Gives(route.MediaJSON, nil),
		}
	}
	return []route.Route{
		declare("/api/public/ingestion", "ingestLangfuseScores", "Send scores, at the path that Langfuse's SDKs use",
			"The reply is a 207 with `successes` and `errors`. Events other than `score-create` are errors.",
			s.langfuseBatch),
		declare("/api/public/scores", "createLangfuseScore", "Send one score, as Langfuse's API takes it",
			"The reply has its `id`.", s.langfuseScore),
	}
}

// langfuseOutcome says what became of one event.
type langfuseOutcome struct {
	ID      string `json:"id"`
	Status  int    `json:"status,omitzero"`
	Message string `json:"message,omitzero"`
}

var errNotAScore = errors.New("only scores are taken here: version 3 and later of the SDKs send spans as OTLP")

func (s *Receiver) langfuseBatch(c *route.Call) error {
	project, body, err := projectAndBody(c)
	if err != nil {
		return err
	}
	events, err := scores.LangfuseEvents(body)
	if err != nil {
		return err
	}
	if err := s.checkSignals(len(events)); err != nil {
		return err
	}
	var batch core.Batch
	var successes, failures []langfuseOutcome
	for _, event := range events {
		err := errNotAScore
		if event.Type == scores.LangfuseScoreType {
			_, err = addLangfuseScore(&batch, project, event.Body, event.Timestamp)
		}
		if err != nil {
			failures = append(failures, langfuseOutcome{event.ID, http.StatusBadRequest, err.Error()})
		} else {
			successes = append(successes, langfuseOutcome{ID: event.ID, Status: http.StatusCreated})
		}
	}
	c.Rejected = len(failures)
	if err := s.write(c, &batch); err != nil {
		return err
	}
	return c.JSON(http.StatusMultiStatus, map[string][]langfuseOutcome{"successes": successes, "errors": failures})
}

func (s *Receiver) langfuseScore(c *route.Call) error {
	project, body, err := projectAndBody(c)
	if err != nil {
		return err
	}
	var batch core.Batch
	id, err := addLangfuseScore(&batch, project, body, "")
	if err != nil {
		return core.Errorf(core.ErrInvalid, "the score cannot be stored: %v", err)
	}
	if err := s.write(c, &batch); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, langfuseOutcome{ID: id})
}

func projectAndBody(c *route.Call) (project string, body []byte, err error) {
	project, err = c.ProjectFor("")
	if err == nil {
		body, err = c.ReadBody()
	}
	return project, body, err
}

func addLangfuseScore(batch *core.Batch, project string, body []byte, timestamp string) (id string, err error) {
	evaluation, err := scores.FromLangfuse(body, timestamp)
	if err != nil {
		return "", err
	}
	evaluation.Correlation.Project = project
	return evaluation.ID, evaluation.AddTo(batch)
}
