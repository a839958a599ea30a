package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/mcpd/mcpd/cmd/mcpd/render"
)

type exportCommand struct {
	Words   []string `arg:"" optional:"" help:"Words that must all be in one step, or in one log."`
	Output  string   `short:"o" type:"path" env:"-" placeholder:"FILE" help:"The file to write, which appears only once it is whole (default: standard output)."`
	KeyFile string   `type:"path" env:"-" placeholder:"FILE" help:"Where to put the key that another server needs if the export holds pseudonyms (default: the output's name with .key)."`
	remoteFlags
	filterFlags
}

func (c *exportCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	server, query, err := c.prepare(&c.remoteFlags, c.Words)
	if err != nil {
		return err
	}
	if query.Get("q") == "" {
		query.Del("q") // scores and feedback refuse the name
	}
	if !query.Has("format") && filepath.Ext(c.Output) == ".csv" {
		query.Set("format", "csv")
	}
	request, err := server.NewRequest(ctx, http.MethodGet, "/v1/api/export", query, nil)
	if err != nil {
		return err
	}
	response, err := server.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	spotter, keyFile := &pseudonymSpotter{}, c.KeyFile
	body := io.TeeReader(response.Body, spotter)
	switch {
	case c.Output != "" && c.Output != "-":
		keyFile = cmp.Or(keyFile, c.Output+keyFileSuffix)
		err = writeWhole(c.Output, func(file io.Writer) error {
			progress := newByteProgress("exporting", -1)
			defer progress.Close()
			_, err := io.Copy(io.MultiWriter(file, progress), body)
			return err
		})
	case term.IsTerminal(int(os.Stdout.Fd())):
		err = printSafely(body)
	default:
		_, err = io.Copy(os.Stdout, body)
	}
	if err != nil {
		return fmt.Errorf("the export is not whole: %w", err)
	}
	if spotter.found && query.Get("format") != "csv" {
		return saveKeys(ctx, server, keyFile)
	}
	return nil
}

func printSafely(from io.Reader) error {
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadString('\n')
		if fmt.Print(render.Text(line)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
