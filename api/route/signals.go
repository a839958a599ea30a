package route

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Signal names a list. Polls, histograms and exports serve several, each with its list's filters.
type Signal string

// Signals.
const (
	SignalTraces   Signal = "traces"
	SignalSpans    Signal = "spans"
	SignalLogs     Signal = "logs"
	SignalScores   Signal = "scores"
	SignalFeedback Signal = "feedback"
)

// SignalParams is the parameters that each of a route's signals has of its own.
type SignalParams []struct {
	Signal Signal
	Params []Parameter
}

var ParamSignal = Param[Signal]{Declaration{Name: "signal"}}

// Named reports whether one of the parameters has the name.
func Named(params []Parameter, name string) bool {
	return slices.ContainsFunc(params, func(p Parameter) bool { return p.Declared().Name == name })
}

// takers lists the signals that take a parameter.
func (sp SignalParams) takers(name string) (signals []string) {
	for _, own := range sp {
		if Named(own.Params, name) {
			signals = append(signals, string(own.Signal))
		}
	}
	return signals
}

// Vocabulary is the signal, what any signal takes, and the route's common parameters.
func (sp SignalParams) Vocabulary(common ...Parameter) []Parameter {
	var signals []Signal
	var union []Parameter
	for _, own := range sp {
		signals = append(signals, own.Signal)
		for _, param := range own.Params {
			if d := param.Declared(); !Named(union, d.Name) {
				union = append(union, sp.shared(d))
			}
		}
	}
	choice := Choice(ParamSignal.Name, "The list. Its filters mean what they mean on its own route.", signals...).
		Default(string(SignalTraces))
	return InProject(append([]Parameter{choice}, union...), common...)
}

// shared declares a name that signals may parse in different ways. Check parses it.
func (sp SignalParams) shared(d Declaration) Declaration {
	if takers := sp.takers(d.Name); len(takers) < len(sp) {
		d.Doc += fmt.Sprintf(" For %s.", strings.Join(takers, " and "))
	}
	for _, own := range sp {
		for _, param := range own.Params {
			if other := param.Declared(); other.Name == d.Name && !slices.Equal(other.Schema.Enum, d.Schema.Enum) {
				d = Text(d.Name, fmt.Sprintf("As on the signal's own list. For %s.",
					strings.Join(sp.takers(d.Name), " and "))).Declaration
				d.deferred = true
				return d
			}
		}
	}
	return d
}

// Check refuses what only other signals take, and parses what each takes in its own way.
func (sp SignalParams) Check(c *Call) (Signal, error) {
	chosen := ParamSignal.Of(c)
	var own []Parameter
	for _, candidate := range sp {
		if candidate.Signal == chosen {
			own = candidate.Params
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		d, _ := c.vocabulary.lookup(name)
		i := slices.IndexFunc(own, func(p Parameter) bool { return p.Declared().Name == d.Name })
		if takers := sp.takers(d.Name); takers != nil && i < 0 {
			return "", core.FieldErrorf(name, "%s is not taken with signal=%s, only with %s", name, chosen,
				strings.Join(takers, " and "))
		}
		if d.deferred {
			value, err := own[i].Declared().parse(c.Text(name))
			if err != nil {
				return "", core.FieldErrorf(name, "%v", err)
			}
			c.values[name] = value
		}
	}
	return chosen, nil
}
