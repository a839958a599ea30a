package main

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/alecthomas/kong"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

type configCommand struct{ server.Settings }

// Run prints what `mcpd serve` would run with, given the same flags, variables and file. It prints
// nothing secret: neither keys, nor databases' addresses, nor plugins' settings.
func (c *configCommand) Run(cli *kong.Context) error {
	if err := c.Load(); err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, flag := range cli.Selected().Flags {
		fmt.Fprintf(table, "%s\t%s\n", flag.Name, shownValue(flag))
	}
	lists := func(prefix string, keys server.KeyLists) {
		for _, scope := range access.Scopes {
			if count := len(*keys.Of(scope)); count > 0 {
				fmt.Fprintf(table, "%s%s_keys\t(%d, hidden)\n", prefix, scope, count)
			}
		}
	}
	lists("", c.File.KeyLists)
	for _, name := range slices.Sorted(maps.Keys(c.File.Projects)) {
		project := c.File.Projects[name]
		if lists(fmt.Sprintf("projects.%s.", name), project.KeyLists); project.RetentionDays != 0 {
			fmt.Fprintf(table, "projects.%s.retention_days\t%d\n", name, project.RetentionDays)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.File.Plugins)) {
		fmt.Fprintf(table, "plugins.%s\t(set, hidden)\n", name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.File.Models)) {
		model := c.File.Models[name]
		fmt.Fprintf(table, "models.%s\t%s, for %s\n", name, model.Model, strings.Join(model.Plugins, ", "))
	}
	for _, name := range slices.Sorted(maps.Keys(c.File.Channels)) {
		fmt.Fprintf(table, "channels.%s\t(set, hidden)\n", name)
	}
	return table.Flush()
}

func shownValue(flag *kong.Flag) string {
	value := reflect.Indirect(flag.Target)
	switch {
	case !value.IsValid() || value.IsZero() && value.Kind() != reflect.Bool && !flag.HasDefault:
		return "-"
	case flag.Tag.Has("secret") && value.Kind() == reflect.Slice:
		return fmt.Sprintf("(%d, hidden)", value.Len())
	case flag.Tag.Has("secret"):
		return "(set, hidden)"
	case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
		_, items, _ := strings.Cut(fmt.Sprint(value), "[")
		return strings.TrimSuffix(items, "]")
	}
	return fmt.Sprint(value)
}
