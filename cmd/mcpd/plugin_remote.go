package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

type pluginListCommand struct{ remoteFlags }

func (c *pluginListCommand) Run(ctx context.Context) error {
	server, err := c.client()
	if err != nil {
		return err
	}
	var list types.PluginList
	if err := server.Call(ctx, http.MethodGet, "/v1/api/plugins", nil, nil, &list); err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tVERSION\tSTATE\tOFFERS\tCALLS\tTIME\tFAILURES\tHITS")
	var notes []string
	for _, p := range list.Plugins {
		var hits int64
		for _, count := range p.Hits {
			hits += count
		}
		name := render.Line(p.Name)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%.0f ms\t%d\t%d\n", name, render.Line(p.Version), p.State, offers(p.Plugin), p.Calls, p.TimeMS, p.Failures, hits)
		if p.Problem != "" {
			notes = append(notes, name+": "+p.Problem)
		}
		if p.LastFailure != "" {
			notes = append(notes, name+" last failed because "+p.LastFailure)
		}
		for _, facet := range p.CappedFacets {
			notes = append(notes, name+": the facet "+facet+" has met its cap")
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Println(render.Line(note))
	}
	return nil
}

// offers names a plugin's rules, scorers and facets, or counts them if there are many.
func offers(p types.Plugin) string {
	var kinds []string
	for i, names := range [...][]string{p.Rules, p.Scorers, p.Facets} {
		switch kind := [...]string{"rule", "scorer", "facet"}[i]; {
		case len(names) == 1:
			kinds = append(kinds, kind+" "+names[0])
		case len(names) > 1:
			kinds = append(kinds, fmt.Sprintf("%d %ss", len(names), kind))
		}
	}
	return strings.Join(kinds, ", ")
}

type pluginBackfillCommand struct {
	Name string `arg:"" help:"The plugin, as 'mcpd plugin list' names it."`
	remoteFlags
	From    string   `env:"-" placeholder:"TIME" help:"Only the runs that started since then: RFC 3339, or like --from=-7d."`
	Scorer  []string `env:"-" placeholder:"ID" help:"Only these scorers (default: those that are live or need no config)."`
	Restart bool     `env:"-" help:"Start afresh, even if a backfill of this plugin is under way."`
}

func (c *pluginBackfillCommand) Help() string {
	return "Without --project it covers every project that the key reaches. The server does the work, and resumes it after a restart. " +
		"Stopping this command does not stop it: run the command again to watch."
}

const (
	backfillPoll = 250 * time.Millisecond
	// backfillPatience is how long the server may be away, as for a restart, before the command gives up.
	backfillPatience = 2 * time.Minute
)

func (c *pluginBackfillCommand) Run(ctx context.Context) error {
	server, err := c.client()
	if err != nil {
		return err
	}
	path := "/v1/api/backfills/" + url.PathEscape(strings.TrimSuffix(c.Name, ".wasm"))
	var job enrich.Backfill
	err = server.Call(ctx, http.MethodGet, path, nil, nil, &job)
	switch underWay := err == nil && job.FinishedAt == 0 && !c.Restart; {
	case !underWay:
		job = enrich.Backfill{}
		if err := server.Call(ctx, http.MethodPost, path, nil, types.BackfillRequest{From: c.From, Scorers: c.Scorer}, &job); err != nil {
			return err
		}
	case c.Project != "" && !slices.Contains(job.Projects, c.Project):
		return fmt.Errorf("%s is being backfilled in other projects: wait for that, or replace it with --restart", job.Plugin)
	default:
		fmt.Printf("Watching the backfill that started at %s, with the options that it had. --restart replaces it.\n", job.StartedAt.Go().Format(time.RFC3339))
	}
	if err := watchBackfill(ctx, server, path, &job); err != nil {
		return err
	}
	fmt.Printf("Applied %s to %s.\n", job.Plugin, english.Plural(int(job.Done-job.Failed), "run", ""))
	if job.Skipped > 0 {
		fmt.Printf("A scorer skipped %d of them. A dry run says why: POST /v1/api/plugins/%s/scoring.\n", job.Skipped, job.Plugin)
	}
	if job.Failed > 0 {
		return fmt.Errorf("it failed on %d more: 'mcpd plugin list' says why", job.Failed)
	}
	return nil
}

func watchBackfill(ctx context.Context, server *client.Client, path string, job *enrich.Backfill) error {
	bar := newProgress("backfill", max(job.Total, 1))
	defer bar.Close()
	for started, answered := job.StartedAt, time.Now(); job.FinishedAt == 0; {
		select {
		case <-time.After(backfillPoll):
		case <-ctx.Done():
			return errors.New("stopped watching; the server goes on with the backfill")
		}
		err := server.Call(ctx, http.MethodGet, path, nil, nil, job)
		refusal, refused := errors.AsType[*client.Error](err)
		switch {
		case err == nil && job.StartedAt != started:
			return errors.New("another backfill of this plugin has taken this one's place")
		case err == nil:
			answered = time.Now()
			bar.ChangeMax64(max(job.Total, 1))
			_ = bar.Set64(job.Done) // a bar that cannot be drawn is no reason to stop
		case refused && refusal.Status < http.StatusInternalServerError, time.Since(answered) > backfillPatience:
			return err
		}
	}
	return nil
}
