package filters

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/analytics"
)

const noThumb = "none"

var (
	paramMeta = route.Text(core.MetaPrefix,
		"A value in any step's metadata. Nested keys join with dots, and numbers and booleans match by their text.")
	paramMentions = route.Text(core.LabelMention,
		"An e-mail address that was masked somewhere in the run, in any letter case.")
	paramFeedback = route.Choice(core.LabelFeedback,
		"The run's thumbs, of which each author's latest counts. `none` is no thumb.",
		core.ThumbUp, core.ThumbDown, noThumb)
	paramFeedbackTag = route.Text(core.LabelFeedbackTag, "A tag that was left as feedback.")
	paramMissing     = route.List(route.Text(analytics.MissingParam,
		"Filters for which the run has no value at all, such as `user_id` or `meta.tenant`."))

	// labelParams are the filters on labels that take more than comparing their text.
	labelParams = []route.Parameter{
		paramFeedback, paramFeedbackTag, paramReviewed, paramMentions, paramMissing,
		paramMeta,
	}
)

// labelConditions reads labelParams.
func (r *Reader) labelConditions(c *route.Call) (conditions []core.Condition, err error) {
	if thumb := paramFeedback.Of(c); thumb == noThumb {
		conditions = append(conditions, core.Without(core.LabelFeedback))
	} else if thumb != "" {
		conditions = append(conditions, core.Where(core.LabelFeedback, thumb))
	}
	if tag, given := paramFeedbackTag.Lookup(c); given {
		conditions = append(conditions, core.Where(core.LabelFeedbackTag, core.ShortValue(tag)))
	}
	if isReviewed, given := paramReviewed.Lookup(c); isReviewed {
		conditions = append(conditions, core.Where(core.LabelFeedbackTag, core.LabelReviewed))
	} else if given {
		conditions = append(conditions, core.Without(core.LabelReviewed))
	}
	if address, given := paramMentions.Lookup(c); given {
		forms, err := r.mentionForms(c, address)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, core.Where(core.LabelMention, forms...))
	}
	for _, key := range paramMissing.Of(c) {
		if err := r.CheckLabel(c, paramMissing.Name, key); err != nil {
			return nil, err
		}
		conditions = append(conditions, core.Without(key))
	}
	for _, key := range c.Given(core.MetaPrefix) {
		condition, err := r.metaCondition(c, key)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}

func (r *Reader) mentionForms(c *route.Call, address string) ([]string, error) {
	if hashes, isHashed := strings.CutPrefix(address, hashedMention); isHashed {
		return strings.Split(hashes, formSeparator), nil
	}
	if strings.IndexByte(address, '@') <= 0 {
		return nil, core.FieldErrorf(paramMentions.Name,
			"mentions takes a whole e-mail address: nothing else can be found once masked")
	}
	return r.Pipeline.MentionForms(c, address)
}

// warnOfMissingKeys says so if a call's mentions cannot reach all that was imported.
func (r *Reader) warnOfMissingKeys(c *route.Call) error {
	if _, given := paramMentions.Lookup(c); !given {
		return nil
	}
	awaited, err := r.Pipeline.Awaited(c, ingest.ForMentions)
	if len(awaited) > 0 {
		c.Warn("mentions misses the runs that were imported without their key: " +
			"copy it from the exporting server through /v1/api/pseudonym-keys")
	}
	return err
}

func (r *Reader) metaCondition(c *route.Call, key string) (core.Condition, error) {
	if err := r.CheckLabel(c, key, key); err != nil {
		return core.Condition{}, err
	}
	value := c.Text(key)
	_, isMasked, err := r.Pipeline.CleanQuery(c, value)
	if isMasked {
		c.Warn("redaction masks such a value of " + key + " before it is stored; " +
			"an e-mail address is found with mentions")
	}
	forms := []string{core.ShortValue(value)}
	if core.IsIdentifier(key) {
		forms = append(forms, r.Pipeline.Pseudonym(value))
	}
	return core.Where(key, forms...), err
}

// CheckLabel refuses a key that no run can have a label under. field is the parameter that names it.
func (r *Reader) CheckLabel(c *route.Call, field, key string) error {
	if name, isMeta := strings.CutPrefix(key, core.MetaPrefix); isMeta {
		if name == "" || len(name) > limits.MetaKeyBytes {
			return core.FieldErrorf(field, "meta. takes a key of 1 to %d bytes, as in meta.tenant", limits.MetaKeyBytes)
		}
		return nil
	}
	if strings.HasPrefix(key, core.FacetPrefix) {
		return r.CheckFacet(c, key)
	}
	known := []string{core.LabelFeedback, core.LabelFeedbackTag, core.LabelMention}
	for _, label := range runLabels {
		known = append(known, label.Declared().Name)
	}
	if slices.Contains(known, key) {
		return nil
	}
	return core.FieldErrorf(field, "%s is not a filter that takes a value of the run.%s", route.Quote(key),
		route.Suggest(key, known))
}

// Asked returns the call's project and RunParams as they were sent, for links that repeat its filter.
func Asked(c *route.Call) url.Values {
	asked := url.Values{}
	for name, value := range c.Sent(route.InProject(RunParams)) {
		asked.Set(name, value)
	}
	return asked
}
