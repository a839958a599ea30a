package main

import (
	"net/url"
	"regexp"
	"strings"
)

// pastedRun is a run as a colleague hands it over. Only a link has a step or a project.
type pastedRun struct{ trace, span, project string }

var idOrTraceparent = regexp.MustCompile(
	`(?i)^(?:([0-9a-f]{32})|(?:traceparent:\s*)?00-([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2})$`)

// parsePastedRun reads a trace id, a traceparent or a link to the page. A link's host is ignored,
// so that the key goes to no server but the configured one.
func parsePastedRun(text string) (run pastedRun, ok bool) {
	text = strings.TrimSpace(text)
	if link, err := url.Parse(text); err == nil {
		if _, id, isLink := strings.Cut(link.Path, "/ui/runs/"); isLink {
			text, run.span, run.project = id, link.Query().Get("span"), link.Query().Get("project")
		}
	}
	found := idOrTraceparent.FindStringSubmatch(text)
	if found == nil {
		return pastedRun{}, false
	}
	run.trace = found[1] + found[2]
	return run, true
}
