package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mattn/go-colorable"
	"golang.org/x/term"

	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
)

// Exit statuses of the commands that read. As with grep, 1 only ever means that nothing was found.
const (
	exitNothingFound = 1
	exitRefused      = 2
	exitNoAccess     = 3
	exitFailed       = 4
)

// classify gives a reading command's error its exit status.
func classify(err *error) {
	if *err == nil || errors.As(*err, new(exitError)) {
		return
	}
	status, message := exitFailed, (*err).Error()
	if refusal, ok := errors.AsType[*client.Error](*err); ok {
		switch refusal.Status {
		case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusNotImplemented:
			status = exitRefused
		case http.StatusUnauthorized, http.StatusForbidden:
			status = exitNoAccess
		case http.StatusNotFound:
			if refusal.Code != "" {
				status = exitNothingFound
			}
		}
		if refusal.Field != "" {
			message = refusal.Field + ": " + message
		}
	}
	*err = exitError{errors.New(render.Line(message)), status}
}

// unboundedWidth is the width of a pipe or a file.
const unboundedWidth = 240

func printerOn(file *os.File) *render.Printer {
	p := &render.Printer{Out: colorable.NewColorable(file), Width: unboundedWidth}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		p.Width, p.Colour = width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
}

// outputFlags is embedded in the commands that print rows.
type outputFlags struct {
	JSON bool `env:"-" help:"Print JSON, one value a line, as the API gives it."`
}

// printRows prints rows as they came, or through draw.
func printRows[T any](f outputFlags, out *render.Printer, draw func(*T), rows ...jsontext.Value) error {
	for _, doc := range rows {
		if f.JSON {
			out.JSON(doc)
			continue
		}
		var row T
		if err := json.Unmarshal(doc, &row, jsontext.AllowDuplicateNames(true)); err != nil {
			return fmt.Errorf("read the server's answer: %w", err)
		}
		draw(&row)
	}
	return nil
}

// rowsReply is a page or a poll whose rows are still as the server wrote them.
type rowsReply struct {
	Traces, Spans, Logs []jsontext.Value
	Deleted, Warnings   []string
}

// printValues is printRows for rows that have been decoded.
func printValues[T any](f outputFlags, out *render.Printer, draw func(*T), rows []T) error {
	for i := range rows {
		if !f.JSON {
			draw(&rows[i])
			continue
		}
		doc, err := json.Marshal(rows[i], json.Deterministic(true))
		if err != nil {
			return err
		}
		out.JSON(doc)
	}
	return nil
}
