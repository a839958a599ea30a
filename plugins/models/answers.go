package models

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// Each answer about a stored run is a document of a few hundred bytes, named by a hash of the run's
// id and the whole request. It is erased with its run, and Sweep makes it expire with it.
const (
	answerKind  = "model-answer"
	sweptAtOnce = 200
)

func (q *question) key() core.DocumentKey {
	return core.DocumentKey{Project: q.Run.Correlation.Project, Kind: answerKind, ID: q.id}
}

func (s *Service) recall(ctx context.Context, q *question) (answer Answer, found bool, err error) {
	if q.Run == nil {
		return answer, false, nil
	}
	document, err := s.config.Store.Document(ctx, q.key())
	if errors.Is(err, core.ErrNotFound) {
		return answer, false, nil
	}
	if err == nil {
		q.revision = document.Revision
		err = json.Unmarshal(document.Body, &answer)
	}
	return answer, err == nil && (answer.Failure == "" || !q.Again), err
}

// document is an answer as it is kept.
func (q *question) document(answer Answer) core.Document {
	document := core.Document{DocumentKey: q.key(), Revision: q.revision, TraceID: q.Run.TraceID}
	for _, user := range core.LabelsOf(q.Run.Labels, core.LabelSubject) {
		document.Subjects = append(document.Subjects, user.Value)
	}
	document.Body, _ = json.Marshal(answer) // its texts were JSON a moment ago
	return document
}

// dropIfErased deletes an answer whose run was erased during the call. Looking only after the answer
// is written leaves no moment uncovered.
func (s *Service) dropIfErased(ctx context.Context, q *question) error {
	kept, err := s.storedRuns(ctx, q.key().Project, []core.TraceID{q.Run.TraceID})
	if err != nil || len(kept) > 0 {
		return err
	}
	return core.UpdateDocument(ctx, s.config.Store, q.key(), func(document *core.Document) error {
		document.Body = nil
		return nil
	})
}

// storedRuns returns those of the runs that exist.
func (s *Service) storedRuns(ctx context.Context, project string, ids []core.TraceID) ([]core.TraceID, error) {
	filter := core.RunFilter{Project: project, TraceIDs: ids}
	runs, err := s.config.Store.Runs(ctx, filter, core.Page{Sort: core.SortTime, Limit: len(ids)})
	return core.TraceIDsOf(runs), err
}

// Sweep deletes the answers whose runs have expired, and those with a reason that today's rules
// would redact further. s may be nil.
func (s *Service) Sweep(ctx context.Context) error {
	if s == nil {
		return nil
	}
	var page []core.Document
	filter := core.DocumentFilter{AnyProject: true, Kind: answerKind}
	err := core.WalkDocuments(ctx, s.config.Store, filter, func(document core.Document) error {
		if len(page) == sweptAtOnce || len(page) > 0 && page[0].Project != document.Project {
			if err := s.sweep(ctx, page); err != nil {
				return err
			}
			page = nil
		}
		page = append(page, document)
		return nil
	})
	if err != nil || len(page) == 0 {
		return err
	}
	return s.sweep(ctx, page)
}

// sweep takes answers of one project.
func (s *Service) sweep(ctx context.Context, answers []core.Document) error {
	ids := make([]core.TraceID, len(answers))
	for i := range answers {
		ids[i] = answers[i].TraceID
	}
	stored, err := s.storedRuns(ctx, answers[0].Project, ids)
	if err != nil {
		return err
	}
	var stale []core.Document
	for _, document := range answers {
		var answer Answer
		if err := json.Unmarshal(document.Body, &answer); err != nil {
			return err
		}
		reason, err := s.redactReason(ctx, answer.Reason)
		if err != nil {
			return err
		}
		if reason != answer.Reason || !slices.Contains(stored, document.TraceID) {
			document.Body = nil
			stale = append(stale, document)
		}
	}
	if len(stale) > 0 {
		_, err = s.config.Store.SwapDocuments(ctx, stale)
	}
	return err
}
