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
	"github.com/mcpd/mcpd/core"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Each shell is told to ask mcpd itself, with the line so far in COMP_LINE.
var completionScripts = map[string]string{
	"bash": "complete -o default -C mcpd mcpd",
	"zsh":  "autoload -U +X bashcompinit && bashcompinit\ncomplete -o default -C mcpd mcpd",
	"fish": "complete -c mcpd -a '(COMP_LINE=(commandline -cp) mcpd)'",
}

func (c *completionCommand) Run() error {
	_, err := fmt.Println(completionScripts[c.Shell])
	return err
}

// completeIfAsked answers a shell and exits, if it was a shell that called.
func (c *commands) completeIfAsked() kong.Option {
	return kong.PostBuild(func(parser *kong.Kong) error {
		if os.Getenv("COMP_LINE") != "" {
			kongplete.Complete(parser, kongplete.WithPredictor("filter", complete.PredictFunc(c.predictFilter)))
		}
		return nil
	})
}

func (c *commands) predictFilter(args complete.Args) []string {
	params := c.Find.params
	if slices.Contains(args.All, "tail") {
		params = c.Tail.params
	} else if slices.Contains(args.All, "export") {
		params = c.Export.params
	}
	for _, p := range slices.Concat(params, c.Find.params) {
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
	var reply api.Discovery
	if err != nil || unusable != nil ||
		server.Call(ctx, http.MethodGet, "/v1/api/discovery", url.Values{"facet": {facet}, "prefix": {prefix}}, nil, &reply) != nil {
		return nil
	}
	for _, v := range reply.Values {
		if shellWord.MatchString(v.Value) {
			values = append(values, v.Value)
		}
	}
	return values
}
