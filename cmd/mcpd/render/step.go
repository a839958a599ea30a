package render

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// Step writes one step with its input and output as messages.
func (p *Printer) Step(detail *types.SpanDetail) {
	span := &detail.Span
	p = p.marking(detail.Marks)
	p.println(p.paint(bold, Line(span.Name)), p.paint(blue, span.SpanID.String()), Line(string(span.Kind)),
		Line(span.Model))
	p.println(strings.TrimSpace(p.status(span.Status, span.EndTime != 0 || span.IsEvent)),
		p.time(span.StartTime), duration(span.DurationNS), cost(span.Cost), tokens(span.Usage))
	if detail.Match != nil {
		p.match(detail.Match)
	}
	if e := span.Error; e != nil {
		p.section(red, "error "+e.Kind, e.Message+"\n"+e.Stack)
	}
	p.side("input", detail.Conversation.Input)
	p.side("output", detail.Conversation.Output)
	for _, event := range span.Events {
		p.section(faint, "event "+event.Name, valueOf(event.Attributes))
	}
	if !span.Attributes.IsZero() {
		p.section(faint, "attributes", span.Attributes.JSON())
	}
}

// blob is base64 that would fill screens. The JSON form of a step has it whole.
var blob = regexp.MustCompile(`[A-Za-z0-9+/]{256,}=*`)

func (p *Printer) section(s style, title, text string) {
	p.println("\n" + p.paint(s, strings.TrimSpace(Line(title))))
	p.block(blob.ReplaceAllString(text, "[base64 left out]"))
}

func (p *Printer) side(name string, side conversation.Side) {
	for _, message := range side.Messages {
		var parts []string
		for _, part := range message.Parts {
			text := part.Text + valueOf(part.Value) + addressOf(part.URL)
			if part.Type != conversation.Text && part.Type != conversation.JSON {
				text = "[" + strings.TrimSpace(string(part.Type)+" "+part.Name) + "] " + text
			}
			parts = append(parts, text)
		}
		title := name
		if speaker := cmp.Or(string(message.Role), message.Name); speaker != "" {
			title += ": " + speaker
		}
		p.section(bold, title, strings.Join(parts, "\n"))
	}
	if !side.Rest.IsZero() {
		p.section(faint, name+": the rest", side.Rest.JSON())
	}
}

// addressOf leaves out the bytes of a data: URL, which nobody can read.
func addressOf(url string) string {
	if header, data, ok := strings.Cut(url, ","); ok && strings.HasPrefix(header, "data:") {
		return fmt.Sprintf("%s, %d characters", header, len(data))
	}
	return url
}

func valueOf(payload core.Payload) string {
	if payload.IsZero() {
		return ""
	}
	return payload.JSON()
}
