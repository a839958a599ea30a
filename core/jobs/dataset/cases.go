package dataset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// Case is a case as it is stored.
type Case struct {
	core.Case
	AddedAt core.Time `json:"added_at" doc:"Sorting by it gives the order in which the cases were added."`
	// Subjects are the users whose erasure takes the case along, and its runs too.
	Subjects []string `json:"-"`
}

// Version identifies the content that a case's scores depend on.
func (c *Case) Version() string {
	return "v" + core.DocumentID(c.Input.JSON() + "\x00" + c.Expected.JSON() + "\x00" + c.Metadata.JSON())[:11]
}

// Position returns the case's place in its dataset's list, which goes by a hash of its id.
func (c *Case) Position(core.Sort) core.Position { return core.Position{ID: core.DocumentID(c.ID)} }

func caseOf(document *core.Document) (stored Case, err error) {
	err = document.Decode(&stored)
	stored.Subjects = document.Subjects
	return stored, err
}

// Case returns one case, or core.ErrNotFound.
func (s *Service) Case(ctx context.Context, ref Ref, id string) (Case, error) {
	document, err := s.Store.Document(ctx, ref.caseKey(id))
	if err != nil {
		return Case{}, err
	}
	return caseOf(&document)
}

// Cases returns a page of a dataset's cases.
func (s *Service) Cases(ctx context.Context, ref Ref, page core.Page) ([]Case, error) {
	filter := ref.cases()
	if page.After != nil {
		filter.After = &core.DocumentKey{Project: ref.Project, Kind: caseKind, ID: filter.IDPrefix + page.After.ID}
	}
	documents, err := s.Store.Documents(ctx, filter, page.Limit)
	cases := make([]Case, len(documents))
	for i := 0; err == nil && i < len(documents); i++ {
		cases[i], err = caseOf(&documents[i])
	}
	return cases, err
}

// Saving counts what became of the cases that were offered to a dataset.
type Saving struct {
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Skipped is only for runs.
	Skipped int `json:"skipped,omitzero" doc:"Runs in which no question was found."`
}

// Save adds cases, each in place of any that has its id. It makes the dataset if need be.
func (s *Service) Save(ctx context.Context, ref Ref, cases []core.Case) (saving Saving, err error) {
	seen, offered, now := map[string]bool{}, make([]Case, 0, len(cases)), core.Now()
	for i, given := range cases {
		stored := Case{Case: given, AddedAt: now + core.Time(i)}
		if err := s.check(ctx, &stored); err != nil {
			return saving, core.FieldErrorf("cases", "case %d: %v", i+1, err)
		}
		if seen[stored.ID] && given.ID != "" {
			return saving, core.FieldErrorf("cases", "case %d: the id %q comes twice", i+1, given.ID)
		}
		if seen[stored.ID] {
			saving.Unchanged++
			continue
		}
		seen[stored.ID] = true
		if stored.Subjects, err = s.subjectsOf(ctx, ref.Project, &given); err != nil {
			return saving, err
		}
		offered = append(offered, stored)
	}
	if err := s.redact(ctx, offered); err != nil {
		return saving, err
	}
	err = s.put(ctx, ref, offered, &saving)
	return saving, err
}

// check also gives a case without an id the one that the same content always gets.
func (s *Service) check(ctx context.Context, c *Case) error {
	if c.ID == "" {
		c.ID = "c" + s.Pipeline.Hash(c.Version())[:11]
	}
	_, isMasked, err := s.Pipeline.CleanQuery(ctx, c.ID)
	switch {
	case c.Input.IsZero() || c.Input.JSON() == `""`:
		return errors.New("it has no input")
	case !c.Metadata.IsZero() && !strings.HasPrefix(c.Metadata.JSON(), "{"):
		return errors.New("its metadata is not a JSON object")
	case len(c.ID) > limits.CaseIDBytes || c.ID != strings.TrimSpace(c.ID):
		return core.Errorf(core.ErrInvalid, "its id is over %d bytes, or has spaces at its ends", limits.CaseIDBytes)
	case isMasked:
		return errors.New("its id holds something that redaction masks")
	}
	return err
}

// subjectsOf returns the users of a case's run, and the one that its metadata names.
func (s *Service) subjectsOf(ctx context.Context, project string, c *core.Case) (subjects []string, err error) {
	for key, value := range jsonwalk.Members(c.Metadata.JSON()) {
		if key == "user_id" {
			if value[0] == '"' {
				value = jsonwalk.Unquote(value)
			}
			subjects = append(subjects, s.Pipeline.Pseudonym(core.SubjectOf(value)))
		}
	}
	if c.TraceID.IsZero() {
		return subjects, nil
	}
	runs, err := s.Store.Runs(ctx, core.RunFilter{Project: project, TraceIDs: []core.TraceID{c.TraceID}},
		core.Page{Sort: core.SortTime, Limit: 1})
	for i := range runs {
		subjects = append(subjects, subjectsOfRun(&runs[i])...)
	}
	return subjects, err
}

func subjectsOfRun(run *core.Run) (subjects []string) {
	for _, label := range core.LabelsOf(run.Labels, core.LabelSubject) {
		subjects = append(subjects, label.Value)
	}
	return subjects
}

// redact treats each case as a step, so that the same rules apply to both.
func (s *Service) redact(ctx context.Context, cases []Case) error {
	batch := core.Batch{Spans: make([]core.Span, len(cases))}
	for i, c := range cases {
		batch.Spans[i] = core.Span{Input: c.Input, Output: c.Expected, Metadata: c.Metadata, OtherUserIDs: c.Subjects}
	}
	if err := s.Pipeline.Redact(ctx, &batch); err != nil {
		return err
	}
	for i, step := range batch.Spans {
		cases[i].Input, cases[i].Expected, cases[i].Metadata = step.Input, step.Output, step.Metadata
		cases[i].Subjects = step.OtherUserIDs
	}
	return nil
}

// put writes redacted cases. An edited case keeps its place, its run and its users.
func (s *Service) put(ctx context.Context, ref Ref, cases []Case, saving *Saving) error {
	var documents []core.Document
	for _, c := range cases {
		document, err := s.Store.Document(ctx, ref.caseKey(c.ID))
		earlier := document.Body
		if err == nil {
			var stored Case
			stored, err = caseOf(&document)
			c.AddedAt, c.TraceID = stored.AddedAt, cmp.Or(c.TraceID, stored.TraceID)
		}
		if err != nil && !errors.Is(err, core.ErrNotFound) {
			return err
		}
		subjects := slices.Compact(slices.Sorted(slices.Values(append(c.Subjects, document.Subjects...))))
		document.DocumentKey, document.TraceID, document.Subjects = ref.caseKey(c.ID), c.TraceID, subjects
		if err := document.Encode(c); err != nil {
			return err
		}
		switch {
		case bytes.Equal(earlier, document.Body):
			saving.Unchanged++
			continue
		case earlier == nil:
			saving.Added++
		default:
			saving.Changed++
		}
		documents = append(documents, document)
	}
	if err := s.create(ctx, ref); err != nil {
		return err
	}
	written, err := s.swap(ctx, documents)
	if err == nil && written < len(documents) {
		return core.Errorf(core.ErrUnavailable, "someone else changed the same cases meanwhile: try again")
	}
	return err
}

// Reredact applies the rules in force to every stored case, and counts those that change.
func (s *Service) Reredact(ctx context.Context) (changed int, err error) {
	filter := core.DocumentFilter{AnyProject: true, Kind: caseKind}
	err = core.WalkDocuments(ctx, s.Store, filter, func(document core.Document) error {
		stored, err := caseOf(&document)
		cases := []Case{stored}
		if err == nil {
			err = s.redact(ctx, cases)
		}
		if err != nil || cases[0].Version() == stored.Version() && slices.Equal(cases[0].Subjects, stored.Subjects) {
			return err
		}
		document.Subjects = cases[0].Subjects
		if err := document.Encode(cases[0]); err != nil {
			return err
		}
		// Whoever came first has redacted by the same rules.
		written, err := s.swap(ctx, []core.Document{document})
		changed += written
		return err
	})
	return changed, err
}
