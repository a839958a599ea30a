package api

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// signal names a list. Polls, histograms and exports serve several, each with its list's filters.
type signal string

const (
	signalTraces   signal = "traces"
	signalSpans    signal = "spans"
	signalLogs     signal = "logs"
	signalScores   signal = "scores"
	signalFeedback signal = "feedback"
)

// signalParams is the parameters that each of a route's signals has of its own.
type signalParams []struct {
	signal signal
	params []Parameter
}

var paramSignal = Param[signal]{declaration{name: "signal"}}

func named(params []Parameter, name string) bool {
	return slices.ContainsFunc(params, func(p Parameter) bool { return p.declared().name == name })
}

// takers lists the signals that take a parameter.
func (sp signalParams) takers(name string) (signals []string) {
	for _, own := range sp {
		if named(own.params, name) {
			signals = append(signals, string(own.signal))
		}
	}
	return signals
}

// vocabulary is the signal, what any signal takes, and the route's common parameters.
func (sp signalParams) vocabulary(common ...Parameter) []Parameter {
	var signals []signal
	var union []Parameter
	for _, own := range sp {
		signals = append(signals, own.signal)
		for _, param := range own.params {
			if d := param.declared(); !named(union, d.name) {
				union = append(union, sp.shared(d))
			}
		}
	}
	choice := Choice(paramSignal.name, "The list. Its filters mean what they mean on its own route.", signals...).Default(string(signalTraces))
	return inProject(append([]Parameter{choice}, union...), common...)
}

// shared declares a name that signals may parse in different ways. check parses it.
func (sp signalParams) shared(d declaration) declaration {
	if takers := sp.takers(d.name); len(takers) < len(sp) {
		d.doc += fmt.Sprintf(" For %s.", strings.Join(takers, " and "))
	}
	for _, own := range sp {
		for _, param := range own.params {
			if other := param.declared(); other.name == d.name && !slices.Equal(other.schema.Enum, d.schema.Enum) {
				d = Text(d.name, fmt.Sprintf("As on the signal's own list. For %s.", strings.Join(sp.takers(d.name), " and "))).declaration
				d.deferred = true
				return d
			}
		}
	}
	return d
}

// check refuses what only other signals take, and parses what each takes in its own way.
func (sp signalParams) check(c *Call) (signal, error) {
	chosen := paramSignal.Of(c)
	var own []Parameter
	for _, candidate := range sp {
		if candidate.signal == chosen {
			own = candidate.params
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		d, _ := c.vocabulary.lookup(name)
		i := slices.IndexFunc(own, func(p Parameter) bool { return p.declared().name == d.name })
		if takers := sp.takers(d.name); takers != nil && i < 0 {
			return "", core.FieldErrorf(name, "%s is not taken with signal=%s, only with %s", name, chosen, strings.Join(takers, " and "))
		}
		if d.deferred {
			value, err := own[i].declared().parse(c.text(name))
			if err != nil {
				return "", core.FieldErrorf(name, "%v", err)
			}
			c.values[name] = value
		}
	}
	return chosen, nil
}
