package types

import "net/http"

// ErrorCode is the word that a program tells refusals apart by.
type ErrorCode string

// Error codes. ErrorMeanings explains them.
const (
	CodeBadParameter     ErrorCode = "bad_parameter"
	CodeInvalidQuery     ErrorCode = "invalid_query"
	CodeBadRequest       ErrorCode = "bad_request"
	CodeUnauthorized     ErrorCode = "unauthorized"
	CodeForbidden        ErrorCode = "forbidden"
	CodeNotFound         ErrorCode = "not_found"
	CodeMethodNotAllowed ErrorCode = "method_not_allowed"
	CodeConflict         ErrorCode = "conflict"
	CodeTooLarge         ErrorCode = "payload_too_large"
	CodeStorage          ErrorCode = "storage_error"
	CodeDamaged          ErrorCode = "store_damaged"
	CodeInternal         ErrorCode = "internal_error"
	CodeNotImplemented   ErrorCode = "not_implemented"
	CodeBusy             ErrorCode = "store_busy"
	CodeTimeout          ErrorCode = "timeout"
	CodeUnavailable      ErrorCode = "unavailable"
)

// ErrorMeanings says when each code is given, and with which status.
var ErrorMeanings = []struct {
	Code   ErrorCode
	Status int
	When   string
}{
	{
		CodeBadParameter, http.StatusBadRequest,
		"A parameter or a field of the body is unknown, missing or wrong. `field` names it.",
	},
	{CodeInvalidQuery, http.StatusBadRequest, "A cursor is malformed or belongs to another query."},
	{CodeBadRequest, http.StatusBadRequest, "The body cannot be read."},
	{CodeUnauthorized, http.StatusUnauthorized, "The key is missing or unknown."},
	{
		CodeForbidden, http.StatusForbidden,
		"The key lacks the scope or the project, or the request comes from another site.",
	},
	{CodeNotFound, http.StatusNotFound, "There is no such route, run, step or plugin."},
	{CodeMethodNotAllowed, http.StatusMethodNotAllowed, "The route takes other methods. `Allow` lists them."},
	{
		CodeConflict, http.StatusConflict,
		"The request needs something that the server has yet to be given. The message says what.",
	},
	{
		CodeTooLarge, http.StatusRequestEntityTooLarge,
		"The request or its answer is over a limit, which the message names.",
	},
	{CodeStorage, http.StatusInternalServerError, "The server failed. Its log has the cause."},
	{
		CodeDamaged, http.StatusInternalServerError,
		"The store does not hold what it should. The message names the remedy.",
	},
	{CodeInternal, http.StatusInternalServerError, "The server has a bug. Its log has the stack."},
	{CodeNotImplemented, http.StatusNotImplemented, "This deployment lacks the ability. `capability` names it."},
	{CodeBusy, http.StatusServiceUnavailable, "Too much is in flight. Try again after `Retry-After`."},
	{CodeTimeout, http.StatusServiceUnavailable, "The work took longer than the request timeout."},
	{
		CodeUnavailable, http.StatusServiceUnavailable,
		"Something that the request needs is down. Try again after `Retry-After`.",
	},
}

// Values implements core.Enum.
func (ErrorCode) Values() (codes []string) {
	for _, meaning := range ErrorMeanings {
		codes = append(codes, string(meaning.Code))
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
