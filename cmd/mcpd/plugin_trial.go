package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/otlp"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/authoring/rehearsal"
	"github.com/mcpd/mcpd/plugins/bundled"
)

type pluginTestCommand struct {
	File     string `arg:"" help:"The .wasm file, or the name of a bundled plugin such as llm-judge."`
	Text     string `env:"-" xor:"input" required:"" help:"A text to redact, or the answer of a run of one step."`
	OTLP     string `name:"otlp" env:"-" xor:"input" required:"" type:"existingfile" placeholder:"FILE" help:"Runs to try it on: OTLP traces, as JSON or protobuf."`
	Question string `env:"-" help:"The question that --text answers (default: the same text)."`
	Expected string `env:"-" help:"The right answer, for scorers that compare with one."`
	Settings string `env:"-" placeholder:"JSON" help:"The plugin's settings, as in the server's config file."`
	Config   string `env:"-" placeholder:"JSON" help:"The config for its scorers, as in POST /v1/api/score."`

	ConfigFile string   `env:"-" group:"Models" placeholder:"FILE" help:"Take the plugin's settings from a server's config file, and call the model that it grants."`
	Answers    string   `env:"-" group:"Models" placeholder:"FILE" help:"Recorded answers. With --config-file, those that it lacks are asked for and added."`
	Answer     []string `env:"-" group:"Models" sep:"none" placeholder:"CHOICE" help:"Answer with this wherever it is a choice, and call no model."`

	model rehearsal.Rehearsal
}

// load returns a new copy of the plugin, whose printing goes to output.
func (c *pluginTestCommand) load(ctx context.Context, output io.Writer) (p *plugins.Plugin, err error) {
	options := plugins.Options{Settings: []byte(c.Settings), CacheDir: plugins.DefaultCacheDir(), Output: output}
	if at := slices.IndexFunc(bundled.All, func(b bundled.Plugin) bool { return b.Name == c.File }); at >= 0 {
		p, err = plugins.LoadBundled(ctx, bundled.All[at], options)
	} else {
		p, err = plugins.LoadFile(ctx, c.File, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not load: %w", c.File, err)
	}
	return p, nil
}

func (c *pluginTestCommand) Run(ctx context.Context) (err error) {
	var file server.ConfigFile
	if c.ConfigFile != "" {
		if file, err = server.ReadConfigFile(c.ConfigFile); err != nil {
			return err
		}
		c.Settings = cmp.Or(c.Settings, string(file.Plugins[strings.TrimSuffix(filepath.Base(c.File), ".wasm")]))
	}
	p, err := c.load(ctx, os.Stderr)
	if err != nil {
		return err
	}
	defer p.Close()

	c.model.Choices = c.Answer
	if c.ConfigFile != "" && c.Answer == nil && p.AsksModel() {
		var live trialModels
		defer func() { err = errors.Join(err, live.close()) }()
		if err := live.open(ctx, &file); err != nil {
			return err
		}
		if c.model.Live, err = live.For(p.Name, p.Model); err != nil {
			return err
		}
	}
	if c.Answers != "" {
		if err := c.model.Load(c.Answers); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, c.model.Save(c.Answers)) }()
	}
	return c.show(ctx, p)
}

func (c *pluginTestCommand) show(ctx context.Context, p *plugins.Plugin) error {
	subjects, err := c.subjects()
	if err != nil {
		return err
	}
	fmt.Printf("%s %s: %s\n", p.Name, render.Line(p.Version), strings.Join(p.Abilities, ", "))

	for _, subject := range subjects {
		if c.OTLP != "" {
			fmt.Printf("\nRun %s, %s\n", subject.Run.TraceID, render.Line(subject.Run.Name))
		}
		subject.Expected = c.Expected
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
		return []*enrich.Subject{enrich.SubjectOf([]core.Span{enrich.Exchange("", cmp.Or(c.Question, c.Text),
			c.Text)})}, nil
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
