// Package route is the framework beneath the API. An operation is declared once, as a Route, and
// that declaration drives its parsing, its refusals and its documents.
package route

import (
	"net/http"
	"reflect"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/types"
)

// Scope is the right that a route asks of a key.
type Scope = access.Scope

// Scopes.
const (
	// ScopeOpen needs no key.
	ScopeOpen   Scope = ""
	ScopeIngest       = access.Ingest
	ScopeRead         = access.Read
	ScopeWrite        = access.Write
	ScopeAdmin        = access.Admin
)

// Route declares everything about one operation.
type Route struct {
	Method, Path string
	// ID is the operation's name in the OpenAPI document, and so in the clients.
	ID string
	// Summary is one line. Doc, in Markdown, is whatever else a caller must know.
	Summary, Doc string
	Scope        Scope
	// StandIn also admits the keys that hold access.StandIn.
	StandIn bool
	// Needs is the capability without which the route answers 501.
	Needs types.Capability
	// Params is the whole vocabulary, path parameters included. Anything else is refused.
	Params []Parameter
	// Elsewhere holds names and values ("sort=score") that are no typing mistake and still not taken
	// here, each with a sentence that says where it belongs.
	Elsewhere map[string]string
	// Mandatory names the fields that the body must have.
	Mandatory []string
	// OwnProject leaves the project to the handler: the body may name it, or the route spans projects.
	OwnProject bool
	// EveryProject refuses a key that is limited to some projects.
	EveryProject bool
	// LatestPlugins holds the request until a file that was just put in the plugins folder has loaded.
	LatestPlugins bool
	// Audit is the action to log when the handler calls Call.Touched: it read payloads, or deleted.
	Audit string
	// Unhurried lifts Config.Timeout, for a handler that streams or waits and bounds its own work.
	Unhurried bool
	// Refuse writes a refusal in the route's own encoding, in place of the usual JSON.
	Refuse  func(*Call, *types.Problem)
	Handler Handler
}

func (r *Route) methods() []string {
	if r.Method == http.MethodGet {
		return []string{http.MethodGet, http.MethodHead}
	}
	return []string{r.Method}
}

// Handler is a route's code with the types that it takes and gives. Replies, Accepts and Raw make one.
type Handler struct {
	serve func(*Call) error
	// Body and Reply hold the type of each media type. A nil type is opaque bytes.
	Body, Reply map[string]reflect.Type
}

// Media types.
const (
	MediaJSON      = "application/json"
	MediaJSONLines = "application/x-ndjson"
)

// Replies is a handler whose result is sent as JSON.
func Replies[R any](handle func(*Call) (R, error)) Handler {
	return Raw(func(c *Call) error {
		reply, err := handle(c)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, &reply)
	}).Gives(MediaJSON, *new(R))
}

// Accepts is a handler that is given the request's JSON body, and whose result is sent as JSON.
func Accepts[B, R any](handle func(*Call, *B) (R, error)) Handler {
	return Replies(func(c *Call) (reply R, err error) {
		var body B
		if err := c.DecodeBody(&body); err != nil {
			return reply, err
		}
		return handle(c, &body)
	}).Takes(MediaJSON, *new(B))
}

// Raw is a handler that reads and writes for itself. Takes and Gives describe it.
func Raw(serve func(*Call) error) Handler {
	return Handler{serve: serve, Body: map[string]reflect.Type{}, Reply: map[string]reflect.Type{}}
}

// Takes documents a body: its media type, and a value of its Go type or nil.
func (h Handler) Takes(media string, like any) Handler {
	h.Body[media] = reflect.TypeOf(like)
	return h
}

// Gives documents a reply: its media type, and a value of its Go type or nil.
func (h Handler) Gives(media string, like any) Handler {
	h.Reply[media] = reflect.TypeOf(like)
	return h
}
