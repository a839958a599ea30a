// Package dataset keeps named sets of cases. A case is a document, so it outlives retention, is in
// backups, and goes when the run that it was made from is deleted or its user erased.
package dataset

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

const (
	datasetKind = "dataset"
	caseKind    = "case"
	// batchCases is how many cases are read or written at once.
	batchCases = 200
)

// Service keeps the datasets of one store.
type Service struct {
	Store    core.Store
	Pipeline *ingest.Pipeline
}

// Ref names a dataset.
type Ref struct{ Project, Name string }

func (r Ref) key() core.DocumentKey {
	return core.DocumentKey{Project: r.Project, Kind: datasetKind, ID: core.DocumentID(r.Name)}
}

// cases selects the documents of the dataset's cases.
func (r Ref) cases() core.DocumentFilter {
	return core.DocumentFilter{Project: r.Project, Kind: caseKind, IDPrefix: core.DocumentID(r.Name) + "/"}
}

func (r Ref) caseKey(id string) core.DocumentKey {
	return core.DocumentKey{Project: r.Project, Kind: caseKind, ID: r.cases().IDPrefix + core.DocumentID(id)}
}

// Dataset is a row of the list of datasets.
type Dataset struct {
	Name      string `json:"name"`
	CaseCount int    `json:"case_count"`
}

// List returns a project's datasets by name.
func (s *Service) List(ctx context.Context, project string) (all []Dataset, err error) {
	filter := core.DocumentFilter{Project: project, Kind: datasetKind}
	err = core.WalkDocuments(ctx, s.Store, filter, func(document core.Document) error {
		var dataset Dataset
		if err := document.Decode(&dataset.Name); err != nil {
			return err
		}
		dataset.CaseCount, err = s.Count(ctx, Ref{project, dataset.Name})
		all = append(all, dataset)
		return err
	})
	slices.SortFunc(all, func(a, b Dataset) int { return cmp.Compare(a.Name, b.Name) })
	return all, err
}

// Count counts a dataset's cases. No count is kept, since erasure removes cases behind its back.
func (s *Service) Count(ctx context.Context, ref Ref) (count int, err error) {
	err = core.WalkDocuments(ctx, s.Store, ref.cases(), func(core.Document) error {
		count++
		return nil
	})
	return count, err
}

// Require refuses a dataset that does not exist.
func (s *Service) Require(ctx context.Context, ref Ref) error {
	_, err := s.Store.Document(ctx, ref.key())
	if errors.Is(err, core.ErrNotFound) {
		return core.Errorf(core.ErrNotFound, "the project %q has no dataset %q", ref.Project, ref.Name)
	}
	return err
}

func (s *Service) create(ctx context.Context, ref Ref) error {
	document := core.Document{DocumentKey: ref.key()}
	if err := document.Encode(ref.Name); err != nil {
		return err
	}
	_, err := s.Store.SwapDocuments(ctx, []core.Document{document}) // if it exists, nothing is written
	return err
}

// Remove deletes a dataset, and counts its cases. They go first, so that none is left unlisted.
func (s *Service) Remove(ctx context.Context, ref Ref) (removed int, err error) {
	if err := s.Require(ctx, ref); err != nil {
		return 0, err
	}
	for {
		documents, err := s.Store.Documents(ctx, ref.cases(), batchCases)
		if err != nil {
			return removed, err
		}
		if len(documents) == 0 {
			return removed, core.DeleteDocument(ctx, s.Store, ref.key())
		}
		for i := range documents {
			documents[i].Body = nil
		}
		written, err := s.swap(ctx, documents)
		if err != nil {
			return removed, err
		}
		removed += written
	}
}

// RemoveCase deletes one case.
func (s *Service) RemoveCase(ctx context.Context, ref Ref, id string) error {
	err := core.DeleteDocument(ctx, s.Store, ref.caseKey(id))
	if errors.Is(err, core.ErrNotFound) {
		return core.Errorf(core.ErrNotFound, "the dataset %q has no case %q", ref.Name, id)
	}
	return err
}

// swap writes documents, and counts those that no other writer came before.
func (s *Service) swap(ctx context.Context, documents []core.Document) (int, error) {
	if len(documents) == 0 {
		return 0, nil
	}
	revisions, err := s.Store.SwapDocuments(ctx, documents)
	return len(slices.DeleteFunc(revisions, func(revision int64) bool { return revision == 0 })), err
}
