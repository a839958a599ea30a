package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

type pluginBackfillCommand struct {
	Name    string   `arg:"" help:"The plugin, as 'mcpd plugin list' names it."`
	Words   []string `arg:"" optional:"" help:"Only the runs in which these words were said."`
	Scorer  []string `env:"-" placeholder:"ID" help:"Only these scorers (default: those that are live or need no config)."`
	Restart bool     `env:"-" xor:"restart" help:"Start afresh, even if a backfill of this plugin is under way."`
	Yes     bool     `short:"y" env:"-" xor:"mode" help:"Accept what it would spend on a model, without being asked."`
	DryRun  bool     `env:"-" xor:"mode" help:"Only say how many runs it would cover, and what it would spend."`
	Stop    bool     `env:"-" xor:"mode,restart" help:"End the backfill that is under way."`
	remoteFlags
	filterFlags
}

func (c *pluginBackfillCommand) Help() string {
	return "Without --project it covers every project that the key reaches. " +
		"The server does the work, and resumes it after a restart. " +
		"Stopping this command does not stop it: run the command again to watch."
}

const (
	backfillPoll  = 250 * time.Millisecond
	backfillStall = 3 * time.Second
	// backfillPatience is how long the server may be away, as for a restart, before the command gives up.
	backfillPatience = 2 * time.Minute
)

func (c *pluginBackfillCommand) Run(ctx context.Context) error {
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	path := "/v1/api/backfills/" + url.PathEscape(strings.TrimSuffix(c.Name, ".wasm"))
	var job enrich.Backfill
	if c.Stop {
		return stopBackfill(ctx, server, path)
	}
	err = server.Call(ctx, http.MethodGet, path, nil, nil, &job)
	switch underWay := err == nil && job.FinishedAt == 0 && !c.Restart && !c.DryRun; {
	case !underWay:
		if job, err = c.start(ctx, server, path, query); err != nil || c.DryRun {
			return err
		}
	case c.Project != "" && !slices.Contains(job.Projects, c.Project):
		return fmt.Errorf("%s is being backfilled in other projects: wait for that, or replace it with --restart",
			job.Plugin)
	default:
		fmt.Printf("Watching the backfill that started at %s, with the options that it had. --restart replaces it.\n",
			job.StartedAt.Go().Format(time.RFC3339))
	}
	if err := watchBackfill(ctx, server, path, &job); err != nil {
		return err
	}
	if job.Stopped {
		return fmt.Errorf("the backfill was stopped after %d of %d runs", job.Done, job.Total)
	}
	fmt.Printf("Applied %s to %s.\n", job.Plugin, english.Plural(int(job.Done-job.Failed), "run", ""))
	if job.Skipped > 0 {
		fmt.Printf("%d of them were skipped by a scorer, or are outside its filter or sample. "+
			"A dry run says why: POST /v1/api/plugins/%s/scoring.\n", job.Skipped, job.Plugin)
	}
	if job.Failed > 0 {
		return fmt.Errorf("it failed on %d more: 'mcpd plugin list' says why", job.Failed)
	}
	return nil
}

// start says what the backfill would spend on a model, and asks before it does.
func (c *pluginBackfillCommand) start(
	ctx context.Context, server *client.Client, path string, query url.Values,
) (job enrich.Backfill, err error) {
	var plan enrich.Backfill
	request := types.BackfillRequest{Scorers: c.Scorer, DryRun: true}
	if err := server.Call(ctx, http.MethodPost, path, query, request, &plan); err != nil {
		return job, err
	}
	spends := core.OrZero(plan.Estimate).Calls > 0
	if runs := english.Plural(int(plan.Total), "run", ""); spends {
		fmt.Printf("This covers %s, and makes %s.\n", runs, plan.Estimate)
	} else if c.DryRun {
		fmt.Printf("This covers %s, and calls no model.\n", runs)
	}
	if c.DryRun {
		return plan, nil
	}
	if spends && !c.Yes && !confirm(ctx, "Go ahead?") {
		return job, errors.New("nothing was started: answer y, or give --yes")
	}
	request.DryRun = false
	request.Confirm = spends
	err = server.Call(ctx, http.MethodPost, path, query, request, &job)
	return job, err
}

// confirm takes anything but a yes, such as the end of the input or Ctrl-C, for a no.
func confirm(ctx context.Context, question string) bool {
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func stopBackfill(ctx context.Context, server *client.Client, path string) error {
	var job enrich.Backfill
	if err := server.Call(ctx, http.MethodDelete, path, nil, nil, &job); err != nil {
		return err
	}
	fmt.Printf("The backfill of %s has ended, after %d of %d runs.\n", job.Plugin, job.Done, job.Total)
	return nil
}

// sayWhyItWaits tells of a spent budget or a model that is down, which a bar that stands still does not.
func sayWhyItWaits(ctx context.Context, server *client.Client, plugin string, said *string) {
	list, _ := client.Get[types.PluginList](ctx, server, "/v1/api/plugins", nil) // the key may only write
	for _, p := range list.Plugins {
		reason := cmp.Or(core.OrZero(p.Model).Waiting, core.OrZero(p.Activity).HeldUp)
		if p.Name == plugin && reason != "" && reason != *said {
			*said = reason
			fmt.Fprintln(os.Stderr, "\nIt waits because", render.Line(reason))
		}
	}
}

func watchBackfill(ctx context.Context, server *client.Client, path string, job *enrich.Backfill) error {
	bar := newProgress("backfill", max(job.Total, 1))
	defer bar.Close()
	started, answered, moved := job.StartedAt, time.Now(), time.Now()
	var said string
	for job.FinishedAt == 0 {
		done := job.Done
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
			if job.Done != done {
				moved = answered
			} else if answered.Sub(moved) > backfillStall {
				moved = answered
				sayWhyItWaits(ctx, server, job.Plugin, &said)
			}
			bar.ChangeMax64(max(job.Total, 1))
			_ = bar.Set64(job.Done) // a bar that cannot be drawn is no reason to stop
		case refused && refusal.Status < http.StatusInternalServerError, time.Since(answered) > backfillPatience:
			return err
		}
	}
	return nil
}
