package sending

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// Every sender in this folder ran one errand: a question, a call to a tool, and an answer.
const (
	parcelCaptures = "../../../../core/decode/otlp/testdata/parcel"
	parcelQuestion = "Where is my parcel? The order is 88412."
	parcelAnswer   = "It is waiting at the Leeds depot."
)

// What the two calls cost at list prices: 940 tokens in, 512 of them cached, and 90 out.
const (
	onSonnet       = (428*3 + 512*0.3 + 90*15) / 1e6
	onMini         = (428*0.25 + 512*0.025 + 90*2) / 1e6
	onMiniUncached = (940*0.25 + 90*2) / 1e6
	onFlash        = (428*0.3 + 512*0.03 + 90*2.5) / 1e6
)

func TestCapturedErrandInAnyOrderAndTwice(t *testing.T) {
	for sender, want := range map[string]struct {
		dollars       float64
		agent, filter string
		isLogs        bool
	}{
		"claude-code":        {dollars: onSonnet, agent: "claude_code", isLogs: true},
		"claude-code-traces": {dollars: onSonnet, agent: "claude_code.interaction", isLogs: true},
		"codex":              {dollars: onMini, agent: "codex", isLogs: true},
		"gemini-cli":         {dollars: onFlash, agent: "gemini_cli", isLogs: true},
		"strands":            {dollars: onMini, agent: "support-agent", filter: "session_id=chat-17&user_id=user-4711"},
		"google-adk":         {dollars: onFlash, agent: "support_agent", filter: "session_id=chat-17"},
		"genkit":             {dollars: onMini, filter: "entity_name=supportFlow"},
		"laminar":            {dollars: onMiniUncached, filter: "session_id=chat-17&user_id=user-4711&tag=support&meta.plan=gold"},
		"langsmith":          {dollars: onMini, filter: "session_id=chat-17&user_id=user-4711&tag=support&meta.plan=gold"},
		"langgraph":          {dollars: onMini, filter: "session_id=chat-17&user_id=user-4711&thread_id=t-1&meta.plan=gold"},
		"livekit":            {dollars: onMini, agent: "support-agent"},
		"vercel-ai-v6":       {dollars: onSonnet, agent: "support-agent", filter: "session_id=chat-17&tag=support"},
		"openai-agents":      {dollars: onMini, agent: "support-agent"},
	} {
		t.Run(sender, func(t *testing.T) {
			s, files := start(t), must(filepath.Glob(filepath.Join(parcelCaptures, sender, "*")))
			var first string
			for range 2 {
				for _, file := range files {
					s.replayFile(file)
				}
				slices.Reverse(files)
				found := s.list("q=parcel+88412&" + want.filter)
				require.Len(t, found, 1)
				run, spans := s.runOf(found[0])
				requireBill(t, run, 940, 90, want.dollars)
				require.Equal(t, []any{2, 1, core.StatusOK, true}, []any{run.ModelCount, run.ToolCount, run.Status, run.IsComplete})
				require.Equal(t, parcelQuestion, conversation.Question(&run, spans))
				require.Equal(t, parcelAnswer, conversation.Answer(&run, spans))
				require.Equal(t, found, s.find("Leeds depot"))
				require.Equal(t, found, s.find("shelf nine"))
				require.Equal(t, want.isLogs, len(s.logs("trace_id="+found[0])) > 0)
				if want.agent != "" {
					require.Equal(t, found, s.list("agent="+want.agent))
				}
				if !want.isLogs {
					require.Empty(t, run.Correlation.Release, "a library's version is no release")
					requireWholeHistory(t, spans)
				}
				if said := string(must(json.Marshal(spans))); first == "" {
					first = said
				} else {
					require.Equal(t, first, said, "sending again changed the run")
				}
			}
		})
	}
}

func (s server) replayFile(path string) {
	signal, encoding, _ := strings.Cut(filepath.Base(path)[len("01-"):], ".")
	media := map[string]string{"pb": protobuf, "json": "application/json"}[encoding]
	reply := s.Do(http.MethodPost, "/v1/"+signal, must(os.ReadFile(path)), "Content-Type", media).OK()
	require.Contains(s.t, []string{"", "{}"}, string(reply.Body), path)
}

// requireWholeHistory requires that the last call reads as it happened.
func requireWholeHistory(t *testing.T, spans []core.Span) {
	calls := slices.DeleteFunc(slices.Clone(spans), func(s core.Span) bool { return !s.Kind.IsModel() })
	var turns []string
	for _, message := range conversation.Input(&calls[len(calls)-1]).Messages {
		for _, part := range message.Parts {
			turns = append(turns, string(message.Role)+":"+string(part.Type))
		}
	}
	require.Equal(t, []string{"system:text", "user:text", "assistant:tool_call", "tool:tool_result"}, turns)
}
