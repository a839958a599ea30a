package conversation_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

func TestAToolsResultIsUnwrappedAndItsFilesFollowIt(t *testing.T) {
	text := conversation.Part{Type: conversation.ToolResult, Name: "lookup", Text: "the label"}
	image := conversation.Part{Type: conversation.Image, URL: "data:image/png;base64,AAAA", MediaType: "image/png"}
	pdf := conversation.Part{
		Type: conversation.File, URL: "data:application/pdf;base64,AAAA", MediaType: "application/pdf",
	}
	const said = `{"type":"text","text":"the label"}`
	for payload, want := range map[string][]conversation.Part{
		`{"content":[` + said + `,{"type":"image","data":"AAAA","mimeType":"image/png"}],"isError":false}`:                {text, image},
		`[` + said + `,{"type":"document","source":{"type":"base64","media_type":"application/pdf","data":"AAAA"}}]`:      {text, pdf},
		`{"type":"content","value":[` + said + `,{"type":"media","data":"AAAA","mediaType":"application/pdf"}]}`:          {text, pdf},
		`[` + said + `,{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]`:                            {text, image},
		`{"output":{"lc":1,"type":"constructor","id":["langchain_core","ToolMessage"],"kwargs":{"content":"the label"}}}`: {text},
	} {
		side := conversation.Output(step(core.KindToolCall, payload))
		require.Len(t, side.Messages, 1, payload)
		require.Equal(t, want, side.Messages[0].Parts, payload)
	}
}

func TestAJudgesCallIsNotTheAnswer(t *testing.T) {
	says := func(id, parent byte, kind core.SpanKind, text string) core.Span {
		return core.Span{
			SpanID: core.SpanID{id}, ParentSpanID: core.SpanID{parent}, Kind: kind, Output: core.TextPayload(text),
		}
	}
	spans := []core.Span{
		says(2, 1, model, "At noon."), says(3, 1, core.KindScorerRun, "1"), says(4, 3, model, "It is right."),
	}
	require.Equal(t, "At noon.", conversation.Answer(&core.Run{RootSpanID: core.SpanID{1}}, spans))
}
