package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/senders"
)

func (c *doctorCommand) examineStoredSenders(ctx context.Context, store core.Store) {
	projects, err := store.Projects(ctx)
	c.reportSenders(projects, err, func(project string) (*senders.Report, error) {
		return senders.Examine(ctx, store, c.AttributeKeys(), project)
	})
}

func (c *doctorCommand) examineServedSenders(ctx context.Context, remote remoteFlags) {
	var projects []string
	err := remote.await(ctx, "asking the server", http.MethodGet, "/v1/api/projects", &projects)
	c.reportSenders(projects, err, func(project string) (*senders.Report, error) {
		var found senders.Report
		remote.Project = project
		return &found, remote.await(ctx, "asking the server", http.MethodGet, "/v1/api/senders", &found)
	})
}

func (c *doctorCommand) reportSenders(
	projects []string, err error, examine func(project string) (*senders.Report, error),
) {
	if err != nil {
		c.examined("senders", err, "")
	}
	for _, project := range projects {
		found, err := examine(project)
		switch {
		case err != nil:
			c.examined("senders", err, "")
			continue
		case len(found.Senders) == 0 && found.Examined > 0:
			report("ok", "senders", "in %q, the latest %d model calls have text, counts and a price", project,
				found.Examined)
		}
		for i := range found.Senders {
			report("warn", "senders", "in %q, %s", project, describeSender(&found.Senders[i]))
		}
	}
}

// describeSender quotes every name, since they are a sender's.
func describeSender(s *senders.Sender) string {
	text := fmt.Sprintf("of the latest %d model calls from the scope %q, %d have no text, %d no counts and %d no price",
		s.Calls, s.Scope, s.WithoutText, s.WithoutCounts, s.WithoutPrice)
	if len(s.UnpricedModels) > 0 {
		text += fmt.Sprintf(". Give --price-book the rates of %q", s.UnpricedModels)
	}
	if len(s.UnknownKeys) > 0 {
		text += fmt.Sprintf(". Keys not understood: %q; --attribute KEY=FIELD maps one", s.UnknownKeys)
	}
	return text + ". Example: mcpd show " + s.TraceID.String()
}
