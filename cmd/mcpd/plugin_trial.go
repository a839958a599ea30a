package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

type pluginTestCommand struct {
	File     string `arg:"" type:"existingfile" help:"The .wasm file."`
	Text     string `env:"-" xor:"input" required:"" help:"A text to redact, or the answer of a run of one step."`
	OTLP     string `name:"otlp" env:"-" xor:"input" required:"" type:"existingfile" placeholder:"FILE" help:"Runs to try it on: OTLP traces, as JSON or protobuf."`
	Question string `env:"-" help:"The question that --text answers (default: the same text)."`
	Settings string `env:"-" placeholder:"JSON" help:"The plugin's settings, as in the server's config file."`
	Config   string `env:"-" placeholder:"JSON" help:"The config for its scorers, as in POST /v1/api/score."`
}

func (c *pluginTestCommand) Run(ctx context.Context) error {
	subjects, err := c.subjects()
	if err != nil {
		return err
	}
	p, err := plugins.LoadFile(ctx, c.File, plugins.Options{Settings: []byte(c.Settings), CacheDir: plugins.DefaultCacheDir(), Output: os.Stderr})
	if err != nil {
		return fmt.Errorf("%s does not load: %w", c.File, err)
	}
	defer p.Close()
	fmt.Printf("%s %s: %s\n", p.Name, render.Line(p.Version), strings.Join(p.Abilities, ", "))

	for _, subject := range subjects {
		if c.OTLP != "" {
			fmt.Printf("\nRun %s, %s\n", subject.Run.TraceID, render.Line(subject.Run.Name))
		}
		for _, ability := range p.Abilities {
			lines, err := c.try(ctx, p, ability, subject)
			if failure, failed := errors.AsType[*plugins.Failure](err); failed && failure.Detail != "" {
				return fmt.Errorf("%w: %s", err, render.Line(failure.Detail))
			} else if err != nil {
				return err
			}
			for _, line := range lines {
				fmt.Println("  " + render.Line(line))
			}
		}
	}
	return c.showSpeed(ctx, subjects)
}

func (c *pluginTestCommand) subjects() (subjects []*enrich.Subject, err error) {
	if c.OTLP == "" {
		return []*enrich.Subject{enrich.SubjectOf([]core.Span{enrich.Exchange("", cmp.Or(c.Question, c.Text), c.Text)})}, nil
	}
	spans, err := readSpans(c.OTLP)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.OTLP, err)
	}
	byRun := map[core.TraceID][]core.Span{}
	for _, span := range spans {
		byRun[span.TraceID] = append(byRun[span.TraceID], span)
	}
	for _, span := range spans {
		if own := byRun[span.TraceID]; own != nil {
			subjects, byRun[span.TraceID] = append(subjects, enrich.SubjectOf(own)), nil
		}
	}
	return subjects, nil
}

// readSpans decodes and prices a file's spans as a server would. It redacts nothing.
func readSpans(path string) ([]core.Span, error) {
	body, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	converted, notJSON := otlp.AppendProtobuf(nil, otlp.Traces, jsonwalk.WithoutBOM(body))
	if notJSON == nil {
		body = converted
	}
	decoded, err := otlp.Decode(otlp.Traces, body, otlp.Options{})
	if err != nil && utf8.Valid(body) {
		return nil, cmp.Or(notJSON, err)
	} else if err != nil {
		return nil, err
	}
	if len(decoded.Batch.Spans) == 0 {
		return nil, errors.New(cmp.Or(decoded.Message(), "it holds no spans"))
	}
	book, err := pricing.Load("")
	if err != nil {
		return nil, err
	}
	for i := range decoded.Batch.Spans {
		book.Price(&decoded.Batch.Spans[i])
	}
	return decoded.Batch.Spans, nil
}

// try returns what one ability makes of a run, in lines.
func (c *pluginTestCommand) try(ctx context.Context, p *plugins.Plugin, ability string, subject *enrich.Subject) (lines []string, err error) {
	switch enricher := p.Enricher(); ability {
	case wire.Scoring:
		scorers := enricher.Offer().Scorers
		verdicts, err := enricher.Score(ctx, subject, scorers, c.Config)
		for i, v := range verdicts {
			if v.Skipped {
				lines = append(lines, fmt.Sprintf("score %s skipped: %s", scorers[i].ID, v.Reason))
			} else {
				lines = append(lines, fmt.Sprintf("score %s = %.4g  %s", scorers[i].ID, v.Value, strings.TrimSpace(v.Label+"  "+v.Reason)))
			}
		}
		return lines, err
	case wire.CustomFacets:
		values, err := enricher.FacetValues(ctx, subject)
		for _, name := range slices.Sorted(maps.Keys(values)) {
			lines = append(lines, "facet."+name+" = "+strings.Join(values[name], ", "))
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

// showSpeed times a second copy of the plugin, whose printing goes nowhere.
func (c *pluginTestCommand) showSpeed(ctx context.Context, subjects []*enrich.Subject) error {
	p, err := plugins.LoadFile(ctx, c.File, plugins.Options{Settings: []byte(c.Settings), CacheDir: plugins.DefaultCacheDir()})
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
			fmt.Printf("The rule %s is given all text, which slows all ingest: --otlp shows how much. With a Pattern, the server does the searching.\n", rule.Name)
		}
	}
	return nil
}
