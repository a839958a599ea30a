package api

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// Maintainer is what the embedded store does for itself, and a database leaves to its own tools.
type Maintainer interface {
	// Backup writes the store as it is at one moment.
	Backup(ctx context.Context, to io.Writer) error
	// Check reads everything, and returns the first thing that it finds wrong.
	Check(ctx context.Context) error
}

// Rewriter is what every store does to apply new redaction rules.
type Rewriter interface {
	// Rewrite passes everything through change, and counts the runs and groups of other records that changed.
	Rewrite(ctx context.Context, change func(context.Context, *core.Batch) error) (int, error)
}

const mediaBackup = "application/zstd"

func (s *Server) maintenanceRoutes() []route.Route {
	declare := func(method, path, id, summary, doc, audit string, handler route.Handler) route.Route {
		return route.Route{
			Method: method, Path: path, ID: id, Summary: summary, Doc: doc + " The key must reach every project.",
			Scope: route.ScopeAdmin, EveryProject: true, Needs: types.CapMaintenance, Audit: audit, Unhurried: true, Handler: handler,
		}
	}
	reredact := declare(http.MethodPost, "/v1/api/reredact", "reredact",
		"Apply the redaction rules in force to stored data",
		"It answers when the data is rewritten and its old bytes are purged. It cannot be undone.", "reredact",
		route.Replies(s.reredact))
	reredact.Needs = types.CapRedaction
	return []route.Route{
		declare(http.MethodGet, "/v1/api/backup", "getBackup", "The whole store as it is now",
			"`mcpd restore` reads it. A purge waits for it.", "backup", route.Raw(s.serveBackup).
				Gives(mediaBackup, nil)),
		declare(http.MethodGet, "/v1/api/check", "checkStore", "Read the whole store, looking for damage",
			"`mcpd doctor` calls it.", "", route.Replies(s.checkStore)),
		reredact,
	}
}

// auditEverywhere records the call in every project's log, before the work that it stands for.
func (s *Server) auditEverywhere(c *route.Call) error {
	projects, err := s.Store.Projects(c)
	if err != nil {
		return err
	}
	for _, c.Project = range projects {
		c.Touched("", 0)
	}
	return s.Audit.Flush(c)
}

func (s *Server) serveBackup(c *route.Call) error {
	if err := s.auditEverywhere(c); err != nil {
		return err
	}
	header := c.Writer.Header()
	header.Set("Content-Type", mediaBackup)
	header.Set("Cache-Control", "no-store")
	return s.Maintainer.Backup(c, c.Writer)
}

func (s *Server) checkStore(c *route.Call) (types.StoreCheck, error) {
	if err := s.Maintainer.Check(c); err != nil {
		return types.StoreCheck{Problem: err.Error()}, c.Err()
	}
	return types.StoreCheck{Sound: true}, nil
}

func (s *Server) reredact(c *route.Call) (done types.Reredaction, err error) {
	if err := s.auditEverywhere(c); err != nil {
		return done, err
	}
	done.Rewritten, err = s.Rewriter.Rewrite(c, func(ctx context.Context, batch *core.Batch) error {
		// Until the purge, what is rewritten is on disk twice.
		if err := s.Store.Ready(ctx); err != nil {
			return err
		}
		return s.Pipeline.Redact(ctx, batch)
	})
	if err == nil {
		cases, ofCases := s.datasets.Reredact(c)
		views, ofViews := s.Alerts.Reredact(c, func(name, value string) (string, bool, error) {
			return s.filters.Reredacted(c, name, value)
		})
		done.Rewritten, err = done.Rewritten+cases+views, errors.Join(ofCases, ofViews)
	}
	s.Pipeline.Forget()
	if err != nil {
		return done, err
	}
	if err := s.Plugins.Models().Sweep(c); err != nil {
		return done, err
	}
	if err := s.Keeper.Purge(c); err != nil {
		return done, err
	}
	done.Purge, err = s.purgeStatus(c)
	return done, err
}
