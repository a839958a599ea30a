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

	"github.com/mcpd/mcpd/api/types"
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

func (v *namedView) path() string { return "/v1/api/views/" + url.PathEscape(v.Name) }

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
	if err := c.call(ctx, http.MethodPut, c.path(), nil, request, &view); err != nil {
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
	var list types.ViewList
	if err := c.call(ctx, http.MethodGet, "/v1/api/views", url.Values{"counts": {"true"}}, nil, &list); err != nil {
		return err
	}
	if len(list.Views) == 0 {
		return exitError{errors.New("there is no view yet: mcpd view save makes one"), exitNothingFound}
	}
	out := printerOn(os.Stdout)
	if !c.JSON {
		out.ViewHeading()
	}
	return printValues(c.outputFlags, out, out.ListedView, list.Views)
}

type showViewCommand struct {
	namedView
	outputFlags
}

func (c *showViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var view core.View
	if err := c.call(ctx, http.MethodGet, c.path(), nil, nil, &view); err != nil {
		return err
	}
	out := printerOn(os.Stdout)
	return printValues(c.outputFlags, out, out.View, []core.View{view})
}

type testViewCommand struct{ namedView }

func (c *testViewCommand) Run(ctx context.Context) (err error) {
	defer classify(&err)
	var view core.View
	if err := c.call(ctx, http.MethodGet, c.path(), nil, nil, &view); err != nil {
		return err
	}
	if view.Alert == nil {
		return exitError{errors.New("this view has no alert: save it again with --alert"), exitRefused}
	}
	var test types.ChannelTest
	path := "/v1/api/channels/" + url.PathEscape(view.Alert.Channel) + "/test"
	if err := c.call(ctx, http.MethodPost, path, url.Values{"view": {view.Name}}, nil, &test); err != nil {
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
	return c.call(ctx, http.MethodDelete, c.path(), nil, nil, nil)
}
