// Package alerts keeps views, watches those that alert, and delivers their messages.
//
// All that an alert knows lies in its view's document: its state, its history, and the messages
// that have yet to be delivered. Every change is a compare and swap of that document. So a kill
// loses nothing, and of several servers that see the same breach only one records and sends it.
package alerts

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

func decode(document core.Document) (view core.View, err error) {
	err = document.Decode(&view)
	return view, err
}

// Read returns a view, or core.ErrNotFound.
func Read(ctx context.Context, store core.DocumentStore, project, name string) (core.View, error) {
	document, err := store.Document(ctx, core.ViewKey(project, name))
	if err != nil {
		return core.View{}, err
	}
	return decode(document)
}

// List returns a project's views by name.
func List(ctx context.Context, store core.DocumentStore, project string) (views []core.View, err error) {
	err = walk(ctx, store, core.DocumentFilter{Project: project}, func(_ string, view core.View) {
		views = append(views, view)
	})
	slices.SortFunc(views, func(a, b core.View) int { return cmp.Compare(a.Name, b.Name) })
	return views, err
}

var everyProject = core.DocumentFilter{AnyProject: true}

func walk(
	ctx context.Context, store core.DocumentStore, filter core.DocumentFilter, visit func(string, core.View),
) error {
	filter.Kind = core.ViewKind
	return core.WalkDocuments(ctx, store, filter, func(document core.Document) error {
		view, err := decode(document)
		if err == nil {
			visit(document.Project, view)
		}
		return err
	})
}

// errUnchanged is returned by a change that finds nothing to do, since another server has done it.
var errUnchanged = errors.New("unchanged")

// update changes a view, unless it has been deleted meanwhile. It reports whether it wrote.
func (s *Service) update(ctx context.Context, project, name string, change func(*core.View) error) (bool, error) {
	err := core.UpdateDocument(ctx, s.Store, core.ViewKey(project, name), func(document *core.Document) error {
		if document.Body == nil {
			return errUnchanged
		}
		view, err := decode(*document)
		if err != nil {
			return err
		}
		if err := change(&view); err != nil {
			return err
		}
		return document.Encode(view)
	})
	if errors.Is(err, errUnchanged) {
		return false, nil
	}
	return err == nil, err
}

// Save makes or replaces a view whose filter has been checked and redacted. An earlier view of that
// name hands on its history. subjects are the users that the filter names, whose erasure takes it along.
func (s *Service) Save(
	ctx context.Context, project string, given core.View, subjects []string,
) (saved core.View, err error) {
	others, err := s.Store.Documents(ctx, core.DocumentFilter{Project: project, Kind: core.ViewKind}, limits.Views)
	if err != nil {
		return saved, err
	}
	key := core.ViewKey(project, given.Name)
	err = core.UpdateDocument(ctx, s.Store, key, func(document *core.Document) (err error) {
		switch {
		case document.Body != nil:
			saved, err = decode(*document)
		case len(others) == limits.Views:
			err = core.Errorf(core.ErrTooLarge, "a project has at most %d views: delete one first", limits.Views)
		}
		if err != nil {
			return err
		}
		saved.Name, saved.Filter = given.Name, given.Filter
		setAlert(&saved, given.Alert, s.Now())
		document.Subjects = subjects
		return document.Encode(saved)
	})
	return saved, err
}

// Reredact passes each value in every view's filter through clean, and counts the views that change.
func (s *Service) Reredact(
	ctx context.Context, clean func(name, value string) (string, bool, error),
) (changed int, err error) {
	var failure error
	err = walk(ctx, s.Store, everyProject, func(project string, view core.View) {
		wrote, err := s.update(ctx, project, view.Name, func(stored *core.View) error {
			query, err := url.ParseQuery(stored.Filter)
			isChanged := false
			for name, values := range query {
				for i := 0; err == nil && i < len(values); i++ {
					var isMasked bool
					values[i], isMasked, err = clean(name, values[i])
					isChanged = isChanged || isMasked
				}
			}
			if err == nil && !isChanged {
				return errUnchanged
			}
			stored.Filter = query.Encode()
			return err
		})
		if failure = errors.Join(failure, err); wrote {
			changed++
		}
	})
	return changed, errors.Join(err, failure)
}
