// This plugin lets runs be filtered by the tools that they called.
package main

import sdk "github.com/mcpd/mcpd/sdk-plugin"

func init() {
	sdk.Register(sdk.Plugin{
		Version: "0.1.0",
		Facets:  []sdk.Facet{{Name: "tools", Values: values}},
	})
}

// values is given the run's Question, Answer, Steps, ToolCalls, Documents and totals.
func values(run *sdk.Run) (names []string) {
	for _, call := range run.ToolCalls {
		names = append(names, call.Name)
	}
	if names == nil {
		return []string{"none"}
	}
	return names
}

func main() {}
