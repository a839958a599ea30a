package sqlstore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// An upgrade writes all that the tables of schema 1 hold into the new ones, as a migration would, and
// then drops them. It can be killed at any point: writing a record twice changes nothing, and a
// state says how far it has come. No server opens until it is done, and one at a time does the work.
const (
	upgradeKey     = "store/upgrade"
	upgradeTerm    = 10 * time.Second
	reportInterval = 5 * time.Second
)

var errNotOurTurn = errors.New("another server is upgrading")

// upgradePlace is the last trace that has been copied, and how many have been.
type upgradePlace struct {
	Project, Trace string
	Traces         int64
	IsDone         bool
}

type upgrader struct {
	*Store
	former   Dialect
	place    upgradePlace
	total    int64
	reported time.Time
}

func (s *Store) upgrade(ctx context.Context) error {
	for {
		former, err := s.db.Former(ctx)
		if former == nil || err != nil {
			return err
		}
		isOwn, err := s.Lease(ctx, upgradeKey, upgradeTerm)
		if err != nil {
			return err
		}
		err = errNotOurTurn
		if isOwn {
			err = (&upgrader{Store: s, former: former}).run(ctx)
		}
		if err == nil {
			s.options.Log.Info("upgraded the database", "schema", SchemaVersion)
			return nil
		}
		if !errors.Is(err, errNotOurTurn) {
			return fmt.Errorf("upgrade the tables, which the next start will carry on with: %w", err)
		}
		s.options.Log.Info("waiting for another server to upgrade the database")
		select {
		case <-time.After(reportInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (u *upgrader) look(ctx context.Context, project string, ask func(*view) error) error {
	return u.db.Read(ctx, func(querier Querier) error {
		return ask(&view{Dialect: u.former, querier: querier, project: project, isFormer: true})
	})
}

func (u *upgrader) run(ctx context.Context) error {
	saved, err := u.State(ctx, upgradeKey)
	if err == nil && saved != nil {
		err = json.Unmarshal(saved, &u.place)
	}
	if err != nil {
		return err
	}
	if !u.place.IsDone {
		if err := u.copyAll(ctx); err != nil {
			return err
		}
	}
	return u.db.DropFormer(ctx)
}

func (u *upgrader) copyAll(ctx context.Context) error {
	// The states come first, since one of them is the limit by which text must be indexed.
	if err := u.copyStates(ctx); err != nil {
		return err
	}
	if err := u.agreeOnIndexLimit(ctx); err != nil {
		return err
	}
	var projects, audited []string
	err := u.look(ctx, "", func(v *view) (err error) {
		if projects, err = v.projectsIn(ctx, Traces); err != nil {
			return err
		}
		if audited, err = v.projectsIn(ctx, Audit); err != nil {
			return err
		}
		u.total, err = v.count(ctx,
			Build("SELECT 1 FROM ?", v.From(Traces, Build("project > ? AND trace > ?", "", formerNoTrace))))
		return err
	})
	for _, project := range projects {
		// Schema 1 kept its ingest keys in the project without a name. The Database has copied those.
		if err == nil && project != "" && project >= u.place.Project {
			err = u.copyProject(ctx, project)
		}
	}
	for _, project := range audited {
		if err == nil {
			err = u.copyAudit(ctx, project)
		}
	}
	if err == nil {
		err = u.CheckInbox(ctx) // the former tables must stay while any of their data is set aside
	}
	if err != nil {
		return err
	}
	u.place.IsDone = true
	return u.save(ctx)
}

func (u *upgrader) copyStates(ctx context.Context) error {
	states := map[string]string{}
	err := u.look(ctx, "", func(v *view) error {
		var key, value string
		return v.querier.Query(ctx, v.selectFrom(States, "trace, body"), []any{&key, &value}, func() error {
			states[key] = value
			return nil
		})
	})
	for key, value := range states {
		if err == nil {
			_, err = u.InitState(ctx, key, []byte(value))
		}
	}
	return err
}

func (u *upgrader) copyProject(ctx context.Context, project string) error {
	if project != u.place.Project {
		u.place = upgradePlace{Project: project, Traces: u.place.Traces}
	}
	look := func(ask func(*view) error) error { return u.look(ctx, project, ask) }
	return eachPortion(ctx, look, formerNoTrace, u.place.Trace, func(p portion) error {
		all := core.Batch{Copied: true}
		err := look(func(v *view) error {
			batches, err := v.contents(ctx, p)
			for _, batch := range batches {
				for record := range batch.Records() {
					record.AddTo(&all)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
		if p.table == nil {
			u.place.Trace = p.traces[len(p.traces)-1]
			u.place.Traces += int64(len(p.traces))
		}
		return u.write(ctx, &all)
	})
}

func (u *upgrader) copyAudit(ctx context.Context, project string) error {
	page := core.Page{Sort: core.SortTime, Ascending: true, Limit: recordsRead}
	pages := core.Walk(page, func(page core.Page) (entries []core.AuditEntry, err error) {
		err = u.look(ctx, project, func(v *view) error {
			entries, err = v.audit(ctx, core.Window{}, page, endOfTime)
			return err
		})
		return entries, err
	})
	for entries, err := range pages {
		if err == nil {
			err = u.write(ctx, &core.Batch{Audit: entries})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// write stores a batch, and then notes the place that it reached. It stops if another server has taken over.
func (u *upgrader) write(ctx context.Context, batch *core.Batch) error {
	isOwn, err := u.Lease(ctx, upgradeKey, upgradeTerm)
	if err == nil && !isOwn {
		err = errNotOurTurn
	}
	if err == nil {
		err = u.Write(ctx, batch)
	}
	if err == nil {
		err = u.save(ctx)
	}
	if err == nil && time.Since(u.reported) > reportInterval {
		u.reported = time.Now()
		u.options.Log.Info("upgrading the database", "traces", u.place.Traces, "of", u.total)
		err = u.db.Tidy(ctx)
	}
	return err
}

func (u *upgrader) save(ctx context.Context) error {
	doc, err := json.Marshal(u.place)
	if err != nil {
		return err
	}
	return u.SetState(ctx, upgradeKey, doc)
}
