package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/cmd/mcpd/importer"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
)

type importCommand struct {
	Files      []string `arg:"" name:"file" help:"OTLP, an export, or what Langfuse, Jaeger or Tempo saved: JSON, JSON Lines or Langfuse's CSV, plain or gzipped. - is standard input."`
	KeyFile    string   `env:"-" xor:"key" placeholder:"FILE" help:"The key to an export's pseudonyms (default: the export's name with .key)."`
	WithoutKey bool     `env:"-" xor:"key" help:"Take pseudonyms without their key. Those users cannot then be found or erased by their plain ids."`
	remoteFlags
}

// maxWarnings keeps a file that is wrong throughout from filling the terminal.
const maxWarnings = 20

func (c *importCommand) Run(ctx context.Context) error {
	server, err := c.client()
	if err != nil {
		return err
	}
	size, err := c.size()
	if err != nil {
		return err
	}
	progress := newByteProgress("importing", size)
	job := &importer.Importer{Server: server, OneProject: c.Project != "", WithoutKey: c.WithoutKey}
	warnings := 0
	for _, path := range c.Files {
		if export, isKey := strings.CutSuffix(path, keyFileSuffix); isKey && slices.Contains(c.Files, export) {
			continue // as in mcpd import exports/*
		}
		if c.KeyFile != "" || path != "-" && !c.WithoutKey {
			if err = adoptKeys(ctx, server, cmp.Or(c.KeyFile, path+keyFileSuffix), c.KeyFile != ""); err != nil {
				break
			}
		}
		job.Warn = func(line int, problem string) {
			if warnings++; warnings <= maxWarnings {
				_ = progress.Clear() // it fails only if the terminal has gone
				fmt.Fprintln(os.Stderr, render.Line(fmt.Sprintf("%s:%d: %s", path, line, problem)))
			}
		}
		if err = importFile(ctx, job, path, progress); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
			break
		}
	}
	progress.Close()
	fmt.Printf("Records imported: %d\n", job.Stored)
	if err == nil && job.Rejected+job.Skipped > 0 {
		return fmt.Errorf(
			"not everything was imported (records rejected: %d, documents skipped: %d)",
			job.Rejected,
			job.Skipped,
		)
	}
	return err
}

// size finds a missing file before anything is sent. It is negative if one of them is a stream.
func (c *importCommand) size() (total int64, err error) {
	known := true
	for _, path := range c.Files {
		if path == "-" {
			known = false
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		if info.IsDir() {
			return 0, fmt.Errorf("%s is a folder: name the files in it", path)
		}
		total, known = total+info.Size(), known && info.Mode().IsRegular()
	}
	if !known || total == 0 {
		return -1, nil
	}
	return total, nil
}

func importFile(ctx context.Context, job *importer.Importer, path string, progress io.Writer) (err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	return job.Import(ctx, io.TeeReader(file, lenientWriter{progress}))
}

// lenientWriter hides the bar's complaint about a file that grows while it is read.
type lenientWriter struct{ io.Writer }

func (w lenientWriter) Write(p []byte) (int, error) {
	_, _ = w.Writer.Write(p)
	return len(p), nil
}
