package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/mcpd/mcpd/core"
)

// ErrorCode is the word that a program tells refusals apart by.
type ErrorCode string

// Error codes. errorMeanings explains them.
const (
	CodeBadParameter     ErrorCode = "bad_parameter"
	CodeInvalidQuery     ErrorCode = "invalid_query"
	CodeBadRequest       ErrorCode = "bad_request"
	CodeUnauthorized     ErrorCode = "unauthorized"
	CodeForbidden        ErrorCode = "forbidden"
	CodeNotFound         ErrorCode = "not_found"
	CodeMethodNotAllowed ErrorCode = "method_not_allowed"
	CodeTooLarge         ErrorCode = "payload_too_large"
	CodeStorage          ErrorCode = "storage_error"
	CodeInternal         ErrorCode = "internal_error"
	CodeNotImplemented   ErrorCode = "not_implemented"
	CodeBusy             ErrorCode = "store_busy"
	CodeTimeout          ErrorCode = "timeout"
	CodeUnavailable      ErrorCode = "unavailable"
)

var errorMeanings = []struct {
	code   ErrorCode
	status int
	when   string
}{
	{CodeBadParameter, http.StatusBadRequest, "A parameter or a field of the body is unknown, missing or wrong. `field` names it."},
	{CodeInvalidQuery, http.StatusBadRequest, "A cursor is malformed or belongs to another query."},
	{CodeBadRequest, http.StatusBadRequest, "The body cannot be read."},
	{CodeUnauthorized, http.StatusUnauthorized, "The key is missing or unknown."},
	{CodeForbidden, http.StatusForbidden, "The key lacks the scope or the project, or the request comes from another site."},
	{CodeNotFound, http.StatusNotFound, "There is no such route, run, step or plugin."},
	{CodeMethodNotAllowed, http.StatusMethodNotAllowed, "The route takes other methods. `Allow` lists them."},
	{CodeTooLarge, http.StatusRequestEntityTooLarge, "The request or its answer is over a limit, which the message names."},
	{CodeStorage, http.StatusInternalServerError, "The server failed. Its log has the cause."},
	{CodeInternal, http.StatusInternalServerError, "The server has a bug. Its log has the stack."},
	{CodeNotImplemented, http.StatusNotImplemented, "This deployment lacks the ability. `capability` names it."},
	{CodeBusy, http.StatusServiceUnavailable, "Too much is in flight. Try again after `Retry-After`."},
	{CodeTimeout, http.StatusServiceUnavailable, "The work took longer than the request timeout."},
	{CodeUnavailable, http.StatusServiceUnavailable, "Something that the request needs is down. Try again after `Retry-After`."},
}

// Values implements core.Enum.
func (ErrorCode) Values() (codes []string) {
	for _, meaning := range errorMeanings {
		codes = append(codes, string(meaning.code))
	}
	return codes
}

// Problem is the body of every refusal.
type Problem struct {
	Status     int        `json:"-"`
	Code       ErrorCode  `json:"error"`
	Message    string     `json:"message"`
	Field      string     `json:"field,omitzero" doc:"The parameter or field at fault."`
	Capability Capability `json:"capability,omitzero" doc:"The key of GET /v1/api/capabilities that is false."`
	Plugin     string     `json:"plugin,omitzero" doc:"The plugin that the request named."`
}

func (p *Problem) Error() string { return p.Message }

// Refusal makes a Problem for what core's classes of error do not cover.
func Refusal(status int, code ErrorCode, format string, args ...any) *Problem {
	return &Problem{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// statusClientGone is logged and counted for a caller that left before its answer.
const statusClientGone = 499

// ProblemOf is the one place where an error gets its status and code.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	worded, _ := errors.AsType[*core.Error](err)
	_, isPanic := errors.AsType[*panicked](err)
	switch {
	case errors.Is(err, core.ErrInvalid) && worded != nil && worded.Field != "":
		return &Problem{Status: http.StatusBadRequest, Code: CodeBadParameter, Message: err.Error(), Field: worded.Field}
	case errors.Is(err, core.ErrInvalid):
		return Refusal(http.StatusBadRequest, CodeBadRequest, "%v", err)
	case errors.Is(err, core.ErrNotFound):
		return Refusal(http.StatusNotFound, CodeNotFound, "%v", err)
	case errors.Is(err, core.ErrTooLarge):
		return Refusal(http.StatusRequestEntityTooLarge, CodeTooLarge, "%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		return Refusal(http.StatusServiceUnavailable, CodeTimeout, "the request ran out of time: ask for less, such as a shorter window")
	case errors.Is(err, context.Canceled):
		return Refusal(statusClientGone, CodeUnavailable, "the request was cancelled")
	case errors.Is(err, core.ErrUnavailable):
		return Refusal(http.StatusServiceUnavailable, CodeUnavailable, "%v", err)
	case isPanic:
		return Refusal(http.StatusInternalServerError, CodeInternal, "the server met a bug: its log has the stack")
	}
	return Refusal(http.StatusInternalServerError, CodeStorage, "the server failed: its log has the cause")
}

func (s *Server) refuse(c *Call, err error) {
	problem := ProblemOf(err)
	if problem.Status == http.StatusInternalServerError && c.Request.Context().Err() == nil {
		s.Log.Error("request failed", "route", c.Route.ID, "error", err)
	}
	if c.Status != 0 {
		// The reply has begun. Breaking the connection keeps its first part from passing for the whole.
		panic(http.ErrAbortHandler)
	}
	switch header := c.Writer.Header(); {
	case problem.Status == http.StatusServiceUnavailable && header.Get("Retry-After") == "":
		header.Set("Retry-After", "1")
	case problem.Status == http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer realm="mcpd"`)
	}
	if c.Route.Refuse != nil {
		c.Route.Refuse(c, problem)
		return
	}
	_ = c.JSON(problem.Status, problem) // only a caller that has gone can fail it
}

// quote puts what a caller sent into a message, cut to a length that can be read.
func quote(text string) string {
	if cut := core.Cut(text, 100); cut != text {
		text = cut + "…"
	}
	return strconv.Quote(text)
}
