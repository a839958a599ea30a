package api

import (
	"context"
	"io"
	"net/http"

	"github.com/mcpd/mcpd/core"
)

// Maintainer is what the embedded store does for itself, and a database leaves to its own tools.
type Maintainer interface {
	// Backup writes the store as it is at one moment.
	Backup(ctx context.Context, to io.Writer) error
	// Check reads everything, and returns the first thing that it finds wrong.
	Check(ctx context.Context) error
	// Rewrite passes everything through change, and counts the runs and groups of other records that changed.
	Rewrite(ctx context.Context, change func(context.Context, *core.Batch) error) (int, error)
}

// StoreCheck is what reading the whole store found.
type StoreCheck struct {
	Sound   bool   `json:"sound"`
	Problem string `json:"problem,omitzero"`
}

// Reredaction is what applying today's rules to stored data did.
type Reredaction struct {
	Rewritten int         `json:"rewritten" doc:"Runs, and groups of records outside any run, that were written anew."`
	Purge     PurgeStatus `json:"purge"`
}

const mediaBackup = "application/zstd"

func (s *Server) maintenanceRoutes() []Route {
	route := func(method, path, id, summary, doc, audit string, handler Handler) Route {
		serve := handler.serve
		handler.serve = func(c *Call) error {
			if c.Caller.Projects != nil {
				return Refusal(http.StatusForbidden, CodeForbidden, "this covers every project, so it needs an admin key that is not limited to some")
			}
			return serve(c)
		}
		return Route{
			Method: method, Path: path, ID: id, Summary: summary, Doc: doc + " The key must reach every project.",
			Scope: ScopeAdmin, Needs: CapMaintenance, Audit: audit, Unhurried: true, Handler: handler,
		}
	}
	return []Route{
		route(http.MethodGet, "/v1/api/backup", "getBackup", "The whole store as it is now",
			"`mcpd restore` reads it. A purge waits for it.", "backup", Raw(s.serveBackup).Gives(mediaBackup, nil)),
		route(http.MethodGet, "/v1/api/check", "checkStore", "Read the whole store, looking for damage",
			"`mcpd doctor` calls it.", "", Replies(s.checkStore)),
		route(http.MethodPost, "/v1/api/reredact", "reredact", "Apply the redaction rules in force to stored data",
			"It answers when the data is rewritten and its old bytes are purged. It cannot be undone.", "reredact", Replies(s.reredact)),
	}
}

// auditEverywhere records the call in every project's log, before the work that it stands for.
func (s *Server) auditEverywhere(c *Call) error {
	projects, err := s.Store.Projects(c)
	if err != nil {
		return err
	}
	for _, c.Project = range projects {
		c.Touched("", 0)
	}
	return s.Audit.Flush(c)
}

func (s *Server) serveBackup(c *Call) error {
	if err := s.auditEverywhere(c); err != nil {
		return err
	}
	header := c.Writer.Header()
	header.Set("Content-Type", mediaBackup)
	header.Set("Cache-Control", "no-store")
	return s.Maintainer.Backup(c, c.Writer)
}

func (s *Server) checkStore(c *Call) (StoreCheck, error) {
	if err := s.Maintainer.Check(c); err != nil {
		return StoreCheck{Problem: err.Error()}, c.Err()
	}
	return StoreCheck{Sound: true}, nil
}

func (s *Server) reredact(c *Call) (done Reredaction, err error) {
	if err := s.require(CapRedaction); err != nil {
		return done, err
	}
	if err := s.auditEverywhere(c); err != nil {
		return done, err
	}
	done.Rewritten, err = s.Maintainer.Rewrite(c, func(ctx context.Context, batch *core.Batch) error {
		// Until the purge, what is rewritten is on disk twice.
		if err := s.Store.Ready(ctx); err != nil {
			return err
		}
		return s.Pipeline.Redact(ctx, batch)
	})
	s.Pipeline.Forget()
	if err != nil {
		return done, err
	}
	if err := s.Keeper.Purge(c); err != nil {
		return done, err
	}
	done.Purge, err = s.purgeStatus(c)
	return done, err
}
