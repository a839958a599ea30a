package rollup

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// opinion is what the row needs of a piece of feedback.
type opinion struct {
	kind   core.FeedbackKind
	author author
	at     core.Time
	// values are a thumb's direction, or a tag's names.
	values []string
}

// author tells people apart as far as they were named. Those without an id are one for each kind.
type author struct{ id, kind string }

// thumbs are the values that senders give a thumb. Any other takes the author's earlier thumb back.
var thumbs = map[string]string{
	"up": core.ThumbUp, "true": core.ThumbUp, "1": core.ThumbUp,
	"down": core.ThumbDown, "false": core.ThumbDown, "0": core.ThumbDown, "-1": core.ThumbDown,
}

func opinionOf(f *core.Feedback) opinion {
	o := opinion{kind: f.Kind, at: f.Timestamp, author: author{id: strings.Clone(f.AuthorID)}}
	if f.AuthorID == "" {
		o.author.kind = strings.Clone(f.AuthorKind)
	}
	switch f.Kind {
	case core.FeedbackThumbs:
		o.values = []string{thumbs[strings.ToLower(scalarText(f.Value.JSON()))]}
	case core.FeedbackTag:
		value := f.Value.JSON()
		o.values = []string{core.ShortValue(scalarText(value))}
		for item := range jsonwalk.Items(value) {
			o.values = append(o.values, core.ShortValue(scalarText(item)))
		}
	}
	return o
}

// FeedbackValues returns a thumb's direction or a tag's names, as its run's labels have them.
func FeedbackValues(f *core.Feedback) []string { return opinionOf(f).values }

// scalarText returns the text of a JSON string, number or boolean, and otherwise "".
func scalarText(value string) string {
	switch value[0] {
	case '"':
		return jsonwalk.Unquote(value)
	case '{', '[', 'n':
		return ""
	}
	return value
}

// appendFeedbackLabels adds every tag, and each author's latest thumb. opinions go by their ids.
func appendFeedbackLabels(labels []core.Label, opinions map[string]opinion) []core.Label {
	var latest map[author]string
	for id, o := range opinions {
		switch o.kind {
		case core.FeedbackTag:
			for _, tag := range o.values {
				labels = core.AppendLabel(labels, core.LabelFeedbackTag, tag)
				if tag == core.LabelReviewed {
					labels = append(labels, core.Label{Key: core.LabelReviewed, Value: "true"})
				}
			}
		case core.FeedbackThumbs:
			rival, hasRival := latest[o.author]
			if !hasRival || cmp.Or(cmp.Compare(o.at, opinions[rival].at), cmp.Compare(id, rival)) > 0 {
				put(&latest, o.author, id)
			}
		}
	}
	for _, id := range latest {
		labels = core.AppendLabel(labels, core.LabelFeedback, opinions[id].values[0])
	}
	return labels
}
