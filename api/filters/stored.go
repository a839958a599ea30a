package filters

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

// A filter that is stored, as a view's or a backfill's is, must hold nothing that redaction keeps out
// of the store. So it has such a value as its hashes, under every key and in every spelling.

const (
	// hashedMention goes before the hashes of a mention.
	hashedMention = "hash:"
	formSeparator = " "
)

// Saved checks a view's filter, and returns it as it may be stored. subjects are the users whom it names.
func (r *Reader) Saved(c *route.Call, filter string) (stored string, subjects []string, err error) {
	parsed, err := c.Parse(savedParams, filter)
	if err != nil {
		return "", nil, err
	}
	if _, err := r.Exact(c, filter); err != nil {
		return "", nil, err
	}
	for name, value := range parsed.Sent(savedParams) {
		if name != "user_id" && name != core.LabelMention {
			continue
		}
		safe, err := r.safeValue(c, name, value)
		if err != nil {
			return "", nil, err
		}
		subjects = append(subjects, r.Pipeline.Pseudonym(core.SubjectOf(value)))
		subjects = append(subjects, pseudonymsIn(safe)...)
	}
	stored, err = r.Storable(parsed, savedParams)
	return stored, subjects, err
}

// Storable returns some of a call's parameters as a query string that finds the same runs, and may be stored.
func (r *Reader) Storable(c *route.Call, params []route.Parameter) (string, error) {
	var pairs []string
	for name, value := range c.Sent(params) {
		safe, err := r.safeValue(c, name, value)
		if err != nil {
			return "", err
		}
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(safe))
	}
	return strings.Join(pairs, "&"), nil
}

func (r *Reader) safeValue(c *route.Call, name, value string) (string, error) {
	if name == core.LabelMention {
		forms, err := r.mentionForms(c, value)
		return hashedMention + strings.Join(forms, formSeparator), err
	}
	_, isMasked, err := r.Pipeline.CleanQuery(c, value)
	switch {
	case err != nil || !isMasked:
		return value, err
	case core.IsIdentifier(name) && !strings.HasPrefix(name, core.MetaPrefix):
		forms, err := r.Pipeline.Forms(c, value)
		return strings.Join(slices.DeleteFunc(forms, isPlain), formSeparator), err
	case core.IsIdentifier(name):
		return r.Pipeline.Pseudonym(value), nil
	}
	return "", core.FieldErrorf(name, "redaction masks such a value of %s before it is stored, so no run has it", name)
}

// Reredacted returns a stored filter's value as the rules in force have it, and whether that differs.
func (r *Reader) Reredacted(c *route.Call, name, value string) (string, bool, error) {
	clean, isMasked, err := r.Pipeline.CleanQuery(c, value)
	if isMasked && err == nil && core.IsIdentifier(name) {
		clean, err = r.safeValue(c, name, value)
	}
	return clean, isMasked, err
}

// pseudonymsIn returns nil unless value is one or more pseudonyms.
func pseudonymsIn(value string) []string {
	forms := strings.Split(value, formSeparator)
	if slices.ContainsFunc(forms, isPlain) {
		return nil
	}
	return forms
}

func isPlain(form string) bool { return !ingest.IsPseudonym(form) }

// identifierForms returns each form in which an identifier may have been stored.
func (r *Reader) identifierForms(c *route.Call, id string) ([]string, error) {
	if pseudonyms := pseudonymsIn(id); len(pseudonyms) > 1 {
		return pseudonyms, nil
	}
	return r.Pipeline.Forms(c, id)
}
