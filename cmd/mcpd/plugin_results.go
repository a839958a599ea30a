package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// try returns what one ability makes of a run, in lines.
func (c *pluginTestCommand) try(
	ctx context.Context, p *plugins.Plugin, ability string, subject *enrich.Subject,
) (lines []string, err error) {
	switch enricher := p.Enricher(&c.model); ability {
	case wire.Scoring:
		results, err := enricher.Score(ctx, subject, enricher.Offer().Scorers, c.Config)
		for i := range results {
			lines = append(lines, describeResult(&results[i]))
		}
		return lines, err
	case wire.CustomFacets:
		values, err := enricher.FacetValues(ctx, subject, enricher.Offer().Facets)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if len(values[name]) > 0 {
				lines = append(lines, "facet."+name+" = "+strings.Join(values[name], ", "))
			}
		}
		if lines == nil {
			lines = []string{"no facet has a value"}
		}
		return lines, err
	}
	before := c.Text
	if c.OTLP != "" {
		before = subject.Texts()
	}
	after, hits, err := plugins.DryRun(ctx, before, p)
	switch {
	case err != nil || len(hits) == 0:
		return []string{"nothing is redacted"}, err
	case c.OTLP == "":
		return []string{"- " + before, "+ " + after}, nil
	}
	return edits(before, after), nil
}

func describeResult(r *enrich.Result) string {
	name := "score " + r.ScorerID
	if !r.SpanID.IsZero() {
		name += " of step " + r.SpanID.String()
	}
	if r.Skipped {
		return name + " skipped: " + r.Reason
	}
	return fmt.Sprintf("%s = %.4g  %s", name, r.Value, strings.TrimSpace(r.Label+"  "+r.Reason))
}

// edits shows each different change between two JSON documents of the same shape, with a little of its surroundings.
func edits(before, after string) (lines []string) {
	const surroundings = 30
	var old, current jsonwalk.Walker
	old.Reset(before)
	current.Reset(after)
	for shown := map[string]bool{}; old.Next() && current.Next(); {
		if old.Text == current.Text {
			continue
		}
		a, b := []rune(old.Text), []rune(current.Text)
		head, tail, shorter := 0, 0, min(len(a), len(b))
		for head < shorter && a[head] == b[head] {
			head++
		}
		for tail < shorter-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
			tail++
		}
		head, tail = max(head-surroundings, 0), max(tail-surroundings, 0)
		if removed := string(a[head : len(a)-tail]); !shown[removed] {
			shown[removed], lines = true, append(lines, "- "+removed, "+ "+string(b[head:len(b)-tail]))
		}
	}
	return lines
}

// showSpeed times a second copy of the plugin, whose printing goes nowhere. No model is called
// again, so its time is left out.
func (c *pluginTestCommand) showSpeed(ctx context.Context, subjects []*enrich.Subject) error {
	p, err := c.load(ctx, nil)
	if err != nil {
		return err
	}
	defer p.Close()
	fmt.Println()
	for _, ability := range p.Abilities {
		began, runs := time.Now(), 0
		for ; time.Since(began) < 200*time.Millisecond; runs += len(subjects) {
			for _, subject := range subjects {
				if _, err := c.try(ctx, p, ability, subject); err != nil {
					return err
				}
			}
		}
		took := time.Since(began)
		fmt.Printf("Speed of %s: %s a run", ability, (took / time.Duration(runs)).Round(100*time.Nanosecond))
		if ability == wire.Redaction && c.OTLP != "" { // a short text would show the cost of a call, not of a byte
			size := 0
			for _, subject := range subjects {
				size += len(subject.Texts()) * runs / len(subjects)
			}
			fmt.Printf(", %.1f MB/s", float64(size)/1e6/took.Seconds())
		}
		fmt.Println()
	}
	for _, rule := range p.Rules {
		if rule.AllText {
			fmt.Printf("The rule %s is given all text, which slows all ingest: --otlp shows how much. "+
				"With a Pattern, the server does the searching.\n", rule.Name)
		}
	}
	return nil
}
