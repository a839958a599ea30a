package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each shell is told to ask mcpd itself, with the line so far in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C mcpd mcpd",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C mcpd mcpd",
	"fish": "complete -c mcpd -a '(COMP_LINE=(commandline -cp) mcpd)'\ncomplete -c mcpd -f -n '__fish_use_subcommand; or __fish_seen_subcommand_from find show tail'",
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// filterPredictors has the flags of every route that a command has declared, by the route's id.
var filterPredictors = map[string]complete.Predictor{}

// completeIfAsked answers a shell and exits, if it was a shell that called.
func (c *commands) completeIfAsked() kong.Option {
	return kong.PostBuild(func(parser *kong.Kong) error {
		if os.Getenv("COMP_LINE") != "" {
			kongplete.Complete(parser, kongplete.WithPredictors(filterPredictors))
		}
		return nil
	})
}

// Predict implements complete.Predictor. Where a route leaves a filter's values open, because they
// depend on its signal, the run list's are offered.
func (f *filterFlags) Predict(args complete.Args) []string {
	for _, p := range slices.Concat(f.params, api.QueryParameters("listTraces")) {
		switch {
		case "--"+flagName(p.Name) != args.LastCompleted:
		case p.Choices != nil:
			return p.Choices
		case slices.Contains(core.RunFacets, p.Name):
			return discovered(p.Name, args.Last)
		}
	}
	return nil
}

// shellWord is what needs no quoting. A shell puts a completion on the line as it is, and these
// come from whoever sent the traces.
var shellWord = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:/@+-]*$`)

// discovered asks the server in the environment for a facet's values. On any trouble there are none.
func discovered(facet, prefix string) (values []string) {
	var remote remoteFlags
	parser, err := kong.New(&remote, kong.DefaultEnvars("MCPD"))
	if err == nil {
		_, err = parser.Parse(nil)
	}
	server, unusable := remote.client()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	var reply types.Discovery
	if err != nil || unusable != nil ||
		server.Call(ctx, http.MethodGet, "/v1/api/discovery", url.Values{"facet": {facet}, "prefix": {prefix}}, nil,
			&reply) != nil {
		return nil
	}
	for _, v := range reply.Values {
		if shellWord.MatchString(v.Value) {
			values = append(values, v.Value)
		}
	}
	return values
}
