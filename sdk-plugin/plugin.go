// Package sdk is what a plugin for mcpd imports. A plugin is a main package that calls Register
// from init, and whose main is empty:
//
//	func init() {
//		sdk.Register(sdk.Plugin{
//			Version: "1.0.0",
//			Rules:   []sdk.Rule{{Name: "badge", Pattern: `\bEMP-\d{6}\b`}},
//		})
//	}
//
//	func main() {}
//
// Its name is that of its .wasm file. It has no files, network, environment or real clock, and
// several copies of it may run at once, so its answers must depend on its input and settings alone.
// A scorer or a facet can have the server ask a model for it: see Ask.
package sdk

import (
	"errors"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Plugin is everything that a plugin offers. Its abilities follow from the lists that are not empty.
type Plugin struct {
	Version     string
	Description string

	Rules   []Rule
	Scorers []Scorer
	Facets  []Facet

	// Model names the model that Ask goes to. It may be empty if only one lists the plugin.
	Model string

	// Configure, if set, runs before anything else, and may change the plugin. Settings is the
	// plugin's JSON object from the server's config file, or {}. An error stops the plugin from loading.
	Configure func(p *Plugin, settings []byte) error
}

var registered Plugin

// Register makes p this module's plugin. Call it from init, because main never runs.
func Register(p Plugin) { registered = p }

func (p *Plugin) configure(settings string) (wire.Record, error) {
	if p.Configure != nil {
		if err := p.Configure(p, []byte(settings)); err != nil {
			return nil, err
		}
	} else if settings != "{}" {
		return nil, errors.New("it takes no settings")
	}
	manifest := &wire.Manifest{Version: p.Version, Description: p.Description, Model: p.Model}
	p.declareRules(manifest)
	p.declareScorers(manifest)
	p.declareFacets(manifest)
	return manifest, nil
}

// handler answers one kind of request.
type handler func(p *Plugin, request string) (wire.Record, error)

// answer appends the reply to a request to dst. A panic is a failed call, and the module lives on.
func (p *Plugin) answer(dst []byte, handle handler, request string) (reply []byte) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case unanswered:
			reply = wire.Append(append(dst, wire.StatusAsks), (*wire.Prompts)(&cause))
		default:
			reply = append(append(dst, wire.StatusFailed), "panic: "+describe(cause)...)
		}
	}()
	record, err := handle(p, request)
	if err != nil {
		return append(append(dst, wire.StatusFailed), err.Error()...)
	}
	return wire.Append(append(dst, wire.StatusOK), record)
}

// describe does without fmt, which would add a third to the size of a small plugin.
func describe(cause any) string {
	switch cause := cause.(type) {
	case error:
		return cause.Error()
	case string:
		return cause
	}
	return "a value that is neither an error nor a string"
}
