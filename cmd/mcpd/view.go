package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/types"
	client "github.com/mcpd/mcpd/clients/go"
	"github.com/mcpd/mcpd/cmd/mcpd/render"
	"github.com/mcpd/mcpd/core"
)

type viewCommand struct {
	Save   saveViewCommand   `cmd:"" help:"Save a search under a name, with or without an alert."`
	List   listViewsCommand  `cmd:"" help:"List the views, with their counts and their alerts' states."`
	Show   showViewCommand   `cmd:"" help:"Print a view, with its alert's history."`
	Test   testViewCommand   `cmd:"" help:"Send a test message to the channel of a view's alert."`
	Remove removeViewCommand `cmd:"" help:"Delete a view."`
}

// namedView is embedded in the commands that work on one view.
type namedView struct {
	Name string `arg:"" name:"view" help:"The view's name."`
	remoteFlags
}

func (v *namedView) call(ctx context.Context, method string, body, reply any) error {
	remote, err := v.client()
	if err != nil {
		return err
	}
	return remote.Call(ctx, method, "/v1/api/views/"+url.PathEscape(v.Name), nil, body, reply)
}

type saveViewCommand struct {
	namedView
	Words []string `arg:"" optional:"" help:"Words that must all be in one step."`

	Alert   string      `group:"Alert" env:"-" placeholder:"MEASURE" help:"Alert on runs, error_rate, cost, duration_p95 or score:ID."`
	Above   *float64    `group:"Alert" env:"-" placeholder:"N" help:"Fire above this."`
	Below   *float64    `group:"Alert" env:"-" placeholder:"N" help:"Fire below this."`
	Over    core.Period `group:"Alert" env:"-" default:"10m" placeholder:"TIME" help:"The window (default: ${default})."`
	MinRuns int64       `group:"Alert" env:"-" placeholder:"N" help:"The fewest runs that give a figure (default: 20, but 0 for runs and cost)."`
	Channel string      `group:"Alert" env:"-" placeholder:"NAME" help:"A channel in the server's config file."`
	filterFlags
}

func (c *saveViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	query, err := c.query(c.Words)
	if err != nil {
		return err
	}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return slices.Equal(values, []string{""}) })
	request := types.SaveViewRequest{Filter: query.Encode()}
	if c.Alert != "" {
		request.Alert = &core.Alert{
			Measure: c.Alert, Above: c.Above, Below: c.Below, Over: c.Over, MinRuns: c.MinRuns, Channel: c.Channel,
		}
	} else if c.Above != nil || c.Below != nil || c.Channel != "" {
		return exitError{errors.New("say what to watch with --alert, such as --alert runs"), exitRefused}
	}
	var view core.View
	if err := c.call(ctx, http.MethodPut, request, &view); err != nil {
		return err
	}
	printerOn(os.Stdout).View(&view)
	return nil
}

type listViewsCommand struct {
	outputFlags
	remoteFlags
}

func (c *listViewsCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	remote, err := c.client()
	if err != nil {
		return err
	}
	list, err := client.Get[struct {
		Views []jsontext.Value `json:"views"`
	}](ctx, remote, "/v1/api/views", url.Values{"counts": {"true"}})
	if err != nil {
		return err
	}
	if len(list.Views) == 0 {
		return exitError{errors.New("there is no view yet: mcpd view save makes one"), exitNothingFound}
	}
	out := printerOn(os.Stdout)
	if !c.JSON {
		out.ViewHeading()
	}
	for _, view := range list.Views {
		if err := printRows(c.outputFlags, out, out.ListedView, []byte(view)); err != nil {
			return err
		}
	}
	return nil
}

type showViewCommand struct {
	namedView
	outputFlags
}

func (c *showViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var view jsontext.Value
	if err := c.call(ctx, http.MethodGet, nil, &view); err != nil {
		return err
	}
	out := printerOn(os.Stdout)
	return printRows(c.outputFlags, out, out.View, []byte(view))
}

type testViewCommand struct{ namedView }

func (c *testViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var view core.View
	if err := c.call(ctx, http.MethodGet, nil, &view); err != nil {
		return err
	}
	if view.Alert == nil {
		return exitError{errors.New("this view has no alert: save it again with --alert"), exitRefused}
	}
	remote, err := c.client()
	if err != nil {
		return err
	}
	var test types.ChannelTest
	path := "/v1/api/channels/" + url.PathEscape(view.Alert.Channel) + "/test"
	if err := remote.Call(ctx, http.MethodPost, path, url.Values{"view": {view.Name}}, nil, &test); err != nil {
		return err
	}
	if !test.IsDelivered {
		return fmt.Errorf("%s: %s", view.Alert.Channel, test.Failure)
	}
	fmt.Printf("Delivered a test to %s.\n", render.Line(view.Alert.Channel))
	return nil
}

type removeViewCommand struct{ namedView }

func (c *removeViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	return c.call(ctx, http.MethodDelete, nil, nil)
}
