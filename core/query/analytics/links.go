package analytics

import (
	"maps"
	"net/url"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// A figure is worth little if its link lists other runs than it counts. So an answer carries its
// own filter, and each of its figures the parameters that narrow that filter to the figure's runs.
// Where no filter can name exactly those runs, the figure has none.

// MissingParam is the filter that stands for core.Without.
const MissingParam = "missing"

// Link says how to list a figure's runs.
type Link struct {
	Narrow string `json:"narrow,omitzero" doc:"A query string. Set over the reply's filter, it lists exactly what this counts. Absent where no filter does."`
}

// narrowing is the parameters of a Link in the making. It is nil once it cannot be exact.
type narrowing url.Values

func (n narrowing) link() Link { return Link{url.Values(n).Encode()} }

func (n narrowing) with(name, value string) narrowing {
	if n == nil {
		return nil
	}
	next := maps.Clone(n)
	next[name] = []string{value}
	return next
}

func (n narrowing) during(window core.Window) narrowing {
	return n.with("from", window.From.String()).with("to", window.To.String())
}

// labelled narrows to the runs that have a value of a key or, for "", none. asked is the filter.
func (n narrowing) labelled(asked url.Values, key, value string) narrowing {
	if value == "" && !strings.Contains(key, ",") {
		return n.with(MissingParam, strings.TrimPrefix(asked.Get(MissingParam)+","+key, ","))
	}
	// A parameter has one value, and a blank one is no filter. These keys have one value in a run,
	// so the group's can stand for the form in which it was asked.
	isSingle := key == core.LabelStatus || key == core.LabelKind ||
		core.IsIdentifier(key) && !strings.Contains(key, ".")
	if other := asked.Get(key); strings.TrimSpace(value) == "" || other != "" && other != value && !isSingle {
		return nil
	}
	return n.with(key, value)
}

// filter returns the query string that lists the question's runs.
func (q *Question) filter() string {
	whole := narrowing{}
	maps.Copy(whole, q.Asked)
	return url.Values(whole.during(q.Runs.Window)).Encode()
}
