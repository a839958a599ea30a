package route

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// Refusal makes a Problem for what core's classes of error do not cover.
func Refusal(status int, code types.ErrorCode, format string, args ...any) *types.Problem {
	return &types.Problem{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// StatusClientGone is logged and counted for a caller that left before its answer.
const StatusClientGone = 499

// ProblemOf is the one place where an error gets its status and code.
func ProblemOf(err error) *types.Problem {
	if problem, ok := errors.AsType[*types.Problem](err); ok {
		return problem
	}
	worded, _ := errors.AsType[*core.Error](err)
	_, isPanic := errors.AsType[*panicked](err)
	switch {
	case errors.Is(err, core.ErrInvalid) && worded != nil && worded.Field != "":
		return &types.Problem{
			Status: http.StatusBadRequest, Code: types.CodeBadParameter, Message: err.Error(),
			Field: worded.Field,
		}
	case errors.Is(err, core.ErrInvalid):
		return Refusal(http.StatusBadRequest, types.CodeBadRequest, "%v", err)
	case errors.Is(err, core.ErrNotFound):
		return Refusal(http.StatusNotFound, types.CodeNotFound, "%v", err)
	case errors.Is(err, core.ErrTooLarge):
		return Refusal(http.StatusRequestEntityTooLarge, types.CodeTooLarge, "%v", err)
	case errors.Is(err, context.DeadlineExceeded):
		return Refusal(http.StatusServiceUnavailable, types.CodeTimeout,
			"the request ran out of time: ask for less, such as a shorter window")
	case errors.Is(err, context.Canceled):
		return Refusal(StatusClientGone, types.CodeUnavailable, "the request was cancelled")
	case errors.Is(err, core.ErrUnavailable):
		return Refusal(http.StatusServiceUnavailable, types.CodeUnavailable, "%v", err)
	case errors.Is(err, core.ErrDamaged):
		return Refusal(http.StatusInternalServerError, types.CodeDamaged, "%v", err)
	case isPanic:
		return Refusal(http.StatusInternalServerError, types.CodeInternal,
			"the server met a bug: its log has the stack")
	}
	return Refusal(http.StatusInternalServerError, types.CodeStorage, "the server failed: its log has the cause")
}

func (s *Router) refuse(c *Call, err error) {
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

// Quote puts what a caller sent into a message, cut to a length that can be read.
func Quote(text string) string {
	if cut := core.Cut(text, 100); cut != text {
		text = cut + "…"
	}
	return strconv.Quote(text)
}
