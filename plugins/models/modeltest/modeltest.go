// Package modeltest is a stand-in for a language model. It speaks Chat Completions on loopback, and
// answers as a test tells it to.
package modeltest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
)

// The tokens that every completion reports.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// Call is one request to the model.
type Call struct {
	*http.Request
	// System and User are the last message of each role.
	System, User string
	// Choices are those of the schema that the reply must follow, if there is one.
	Choices []string
	// Raw is the whole body.
	Raw string
}

// Behaviour answers a call.
type Behaviour func(w http.ResponseWriter, call *Call)

// Model is a running stand-in.
type Model struct {
	// URL is what a config file gives as the model's url.
	URL string

	mu             sync.Mutex
	behave         Behaviour
	calls          []*Call
	underWay, peak int
}

// Start serves until the test ends.
func Start(t testing.TB, behave Behaviour) *Model {
	m := &Model{behave: behave}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", m.serve)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections() // which ends the calls that hang
		server.Close()
	})
	m.URL = server.URL + "/v1"
	return m
}

// Behave changes how the calls from now on are answered.
func (m *Model) Behave(behave Behaviour) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.behave = behave
}

// Calls returns the calls that have begun.
func (m *Model) Calls() []*Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.calls)
}

// Peak is the most calls that were under way at once.
func (m *Model) Peak() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.peak
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	call, err := readCall(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	behave := m.behave
	m.calls = append(m.calls, call)
	m.underWay++
	m.peak = max(m.peak, m.underWay)
	m.mu.Unlock()

	behave(w, call)
	m.mu.Lock()
	m.underWay--
	m.mu.Unlock()
}

func readCall(r *http.Request) (*Call, error) {
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	var body struct {
		Messages       []struct{ Role, Content string }
		ResponseFormat struct {
			JSONSchema struct {
				Schema struct {
					Properties map[string]struct{ Enum []string }
				}
			}
		}
	}
	if err := json.Unmarshal(raw, &body, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, err
	}
	call := &Call{
		Request: r, Raw: string(raw),
		Choices: body.ResponseFormat.JSONSchema.Schema.Properties["answer"].Enum,
	}
	for _, message := range body.Messages {
		switch message.Role {
		case "system":
			call.System = message.Content
		case "user":
			call.User = message.Content
		}
	}
	return call, nil
}

// Completes replies with a message, such as {"content": "Hello"}, that ended for a reason.
func Completes(message map[string]any, finishReason string) Behaviour {
	return func(w http.ResponseWriter, _ *Call) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.MarshalWrite(w, map[string]any{ // the caller may have left
			"object":  "chat.completion",
			"choices": []any{map[string]any{"index": 0, "message": message, "finish_reason": finishReason}},
			"usage": map[string]int{
				"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens +
					OutputTokens,
			},
		})
	}
}

// Says replies with a text.
func Says(content string) Behaviour {
	return Completes(map[string]any{"role": "assistant", "content": content}, "stop")
}

// Chooses replies as a judge is asked to.
func Chooses(choice, reason string) Behaviour {
	content, _ := json.Marshal(map[string]string{"reason": reason, "answer": choice}) // strings always marshal
	return Says(string(content))
}

// Echoes takes the first choice that the run's text holds as a word, or else the last choice.
func Echoes(w http.ResponseWriter, call *Call) {
	words := strings.FieldsFunc(strings.ToLower(call.User), func(r rune) bool { return r < 'a' || r > 'z' })
	for _, choice := range call.Choices {
		if slices.Contains(words, choice) {
			Chooses(choice, "The run says "+choice+".")(w, call)
			return
		}
	}
	Chooses(call.Choices[len(call.Choices)-1], "The run says nothing of the kind.")(w, call)
}

// Fails replies with an error, as OpenAI's reference shapes it. headers are names and values in turn.
func Fails(status int, code string, headers ...string) Behaviour {
	return func(w http.ResponseWriter, call *Call) {
		for header := range slices.Chunk(headers, 2) {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		// Real providers quote the key and the prompt, too.
		message := call.Header.Get("Authorization") + " " + call.User
		_ = json.MarshalWrite(w,
			map[string]any{"error": map[string]any{"message": message, "type": code, "code": code}})
	}
}

// Hangs answers nothing until the caller gives up.
func Hangs(_ http.ResponseWriter, call *Call) { <-call.Context().Done() }

// Floods sends a reply that never ends.
func Floods(w http.ResponseWriter, _ *Call) {
	_, err := io.WriteString(w, `{"choices":[{"message":{"content":"`)
	for filler := strings.Repeat("and so on ", 1000); err == nil; {
		_, err = io.WriteString(w, filler)
	}
}
