package otlp

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
)

// setStatus takes an exception as the reason for a failure, never as proof of one: it may have been handled.
func (a *attributes) setStatus(s *core.Span, status []byte, exception *core.SpanError) {
	if a.failed || a.hasErrorType() {
		stated := reuse.String(last(status, statusMessage))
		failure := &core.SpanError{
			Message: cmp.Or(stated, a.text(conventions.ErrorMessage), exception.Message),
			Kind:    cmp.Or(a.text(conventions.ErrorKind), exception.Kind),
			Stack:   cmp.Or(a.text(conventions.ErrorStack), exception.Stack),
		}
		if !conventions.IsPause(failure) {
			failure.Message = cmp.Or(failure.Message, "unspecified error")
			s.Status, s.Error = core.StatusError, failure
			return
		}
	}
	s.Status = core.StatusUnset
	if s.EndTime != 0 || lastNumber(status, statusCode) == statusOK {
		s.Status = core.StatusOK
	}
}

// hasErrorType leaves out the words that senders write for no error at all.
func (a *attributes) hasErrorType() bool {
	found := a.get(conventions.ErrorKind)
	if found == nil {
		return false
	}
	name := a.find("error.type")
	if found.meaning.Rank < conventions.OwnRanks {
		name = found.value
	}
	switch strings.ToLower(name.text()) {
	case "", "none", "null", "false":
		return false
	}
	return true
}

// isErrorResult reports whether a tool's result is MCP's way of saying that it failed.
func isErrorResult(result string) bool {
	if !strings.HasPrefix(result, "{") || !strings.Contains(result, "rror") {
		return false
	}
	doc := result
	if strings.HasPrefix(result, "{'") {
		doc, _ = jsonwalk.FromPython(result)
	}
	for key, value := range members(doc) {
		if (key == "isError" || key == "is_error") && value == "true" {
			return true
		}
	}
	return false
}
