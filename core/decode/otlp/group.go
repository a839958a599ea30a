package otlp

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
)

// group is what the records beneath one resource and scope have in common.
type group struct {
	correlation     core.Correlation
	resource, scope string
	scopeName       string
	// users are all that the resource names.
	users []string
	// repeatsLogs says that the scope's spans only repeat their sender's log events.
	repeatsLogs bool
	// resourceID and scopeID stand for the two in ids. They are worked out when first needed.
	resourceID, scopeID string
}

// origin identifies the group. However large the resource is, it is hashed once.
func (d *decoder) origin() (resource, scope string) {
	if d.group.resourceID == "" {
		d.group.resourceID = d.ids.name(0, d.group.resource)
	}
	if d.group.scopeID == "" {
		d.group.scopeID = d.ids.name(0, d.group.scope)
	}
	return d.group.resourceID, d.group.scopeID
}

func (d *decoder) readResource(message []byte) {
	d.attrs.read(message, resourceAttributes)
	d.group = group{correlation: core.Correlation{Project: d.Project}}
	d.attrs.correlate(&d.group.correlation)
	d.group.users = d.attrs.appendUsers(nil, "")
	c := &d.group.correlation
	if c.Release == "" && c.ServiceVersion != "" && !slices.ContainsFunc(d.attrs.all, showsLibraryVersion) {
		c.Release = c.ServiceVersion
	}
	d.group.resource = d.object(message, resourceAttributes)
}

func showsLibraryVersion(a attribute) bool { return conventions.HasOwnVersion(a.key, a.raw) }

// otherUsers returns the users that a record and its resource name besides its own.
func (d *decoder) otherUsers(user string) (others []string) {
	for _, id := range d.group.users {
		if id != user {
			others = append(others, id)
		}
	}
	return d.attrs.appendUsers(others, user)
}

func (d *decoder) readScope(message []byte) {
	d.group.scopeName, d.group.scopeID = reuse.String(last(message, scopeName)), ""
	d.group.repeatsLogs = conventions.RepeatsLogs(d.group.scopeName)
	attributes := d.object(message, scopeAttributes)
	doc := append(d.scratch, '{')
	if d.group.scopeName != "" {
		doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "name"), d.group.scopeName)
	}
	if version := reuse.String(last(message, scopeVersion)); version != "" {
		doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "version"), version)
	}
	if attributes != "" {
		doc = append(jsonwalk.AppendKey(doc, "attributes"), attributes...)
	}
	d.group.scope = d.keepObject(append(doc, '}'))
}

// object returns the pairs that a message holds under a tag as a JSON object, or "" if it has none.
func (d *decoder) object(message []byte, pairs tag) string {
	return d.keepObject(new(jsonWriter).object(d.scratch, message, pairs))
}

func (d *decoder) keepObject(doc []byte) string {
	if len(doc) == len("{}") {
		d.scratch = doc[:0]
		return ""
	}
	return d.keep(doc)
}
