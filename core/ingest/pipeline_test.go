package ingest_test

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/limits"
)

// wordRules masks one word, and records what it was asked to read.
type wordRules struct {
	word string
	read []string
	// breaksOn makes any document that holds it fail whole.
	breaksOn string
}

func (r *wordRules) Rules() core.Rules        { return r }
func (r *wordRules) Fingerprint() string      { return r.word }
func (*wordRules) Binds(string) bool          { return false }
func (*wordRules) IsExposed(string) bool      { return false }
func (*wordRules) ReachesOut(string) bool     { return false }
func (*wordRules) WatchesKey(key string) bool { return key == "password" }

func (r *wordRules) Redact(_ context.Context, docs []string) (masked []core.MaskedAddress, _ error) {
	r.read = append(r.read, docs...)
	for i, doc := range docs {
		for _, address := range anAddress.FindAllString(doc, -1) {
			if strings.Contains(address, r.word) {
				masked = append(masked, core.MaskedAddress{Doc: i, Address: address})
			}
		}
		docs[i] = strings.ReplaceAll(doc, r.word, "[redacted word]")
		if r.breaksOn != "" && strings.Contains(doc, r.breaksOn) {
			docs[i] = `"` + core.RedactionFailed + `"`
		}
	}
	return masked, nil
}

var anAddress = regexp.MustCompile(`\w+@[\w.]+`)

func (r *wordRules) timesRead(text string) int {
	return strings.Count(strings.Join(r.read, "\n"), text)
}

// newStore is as much of a store as redacting needs. Package e2e/sending writes to real ones.
type newStore struct{ core.Store }

func (newStore) InitState(_ context.Context, _ string, value []byte) ([]byte, error) {
	return value, nil
}

func (newStore) State(context.Context, string) ([]byte, error) { return nil, nil }

func pipelineWith(t testing.TB, rules core.Redactor) *ingest.Pipeline {
	pipeline, err := ingest.New(context.Background(), ingest.Config{Store: newStore{}, Redactor: rules})
	require.NoError(t, err)
	return pipeline
}

func redactedInput(t testing.TB, p *ingest.Pipeline, sent string) core.Payload {
	batch := &core.Batch{Spans: []core.Span{{Kind: core.KindModelGeneration, Input: core.SentPayload(sent)}}}
	require.NoError(t, p.Redact(context.Background(), batch))
	return batch.Spans[0].Input
}

func formsOf(t *testing.T, p *ingest.Pipeline, id string) []string {
	forms, err := p.Forms(t.Context(), id)
	require.NoError(t, err)
	return forms
}

func turn(n int) string {
	return fmt.Sprintf(`{"role":"user","content":"this is turn-%d-of the talk"}`, n)
}

func history(turns int) string {
	var all []string
	for n := range turns {
		all = append(all, turn(n))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

// fill sets every string and payload that can be reached from v, making what is nil or empty.
func fill(v reflect.Value, text string) {
	switch {
	case v.Type() == reflect.TypeFor[core.Payload]():
		v.Set(reflect.ValueOf(core.SentPayload(`{"` + text + `":["` + text + `"]}`)))
	case v.Kind() == reflect.String:
		v.SetString(text)
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case v.Kind() == reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, text)
		fill(value, text)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.Name != "Project" {
				fill(value, text)
			}
		}
	}
}

func filledBatch(text string) *core.Batch {
	batch := new(core.Batch)
	fill(reflect.ValueOf(batch).Elem(), text)
	batch.IngestKey = ""
	return batch
}

func asJSON(t *testing.T, batch *core.Batch) string {
	doc, err := json.Marshal(batch)
	require.NoError(t, err)
	return string(doc)
}

func TestEveryFieldIsRedacted(t *testing.T) {
	batch := filledBatch("about hunter2")
	require.Greater(t, strings.Count(asJSON(t, batch), "hunter2"), 100)
	p := pipelineWith(t, &wordRules{word: "hunter2"})
	require.NoError(t, p.Redact(t.Context(), batch))
	once := asJSON(t, batch)
	require.NotContains(t, once, "hunter2")
	require.Equal(t, []string{"about [redacted word]"}, batch.Facets[0].Values["about hunter2"])

	require.NoError(t, p.Redact(t.Context(), batch))
	require.Equal(t, once, asJSON(t, batch), "redacting twice")
}

func TestNothingRefersToTheRequestAfterwards(t *testing.T) {
	request := []byte("borrowed")
	batch := filledBatch(unsafe.String(&request[0], len(request)))
	require.NoError(t, pipelineWith(t, nil).Redact(t.Context(), batch))
	copy(request, "RECYCLED")
	require.NotContains(t, asJSON(t, batch), "RECYCLED")
}

func TestHistoryIsReadOnceUntilTheRulesChange(t *testing.T) {
	rules := &wordRules{word: "nothing"}
	p := pipelineWith(t, rules)
	for turns := 1; turns <= 20; turns++ {
		require.JSONEq(t, history(turns), redactedInput(t, p, history(turns)).JSON())
	}
	require.Equal(t, 1, rules.timesRead("turn-3-"))

	rules.word = "turn-3-"
	require.NotContains(t, redactedInput(t, p, history(21)).JSON(), "turn-3-")

	p.Forget()
	redactedInput(t, p, history(21))
	require.Equal(t, 3, rules.timesRead("turn-3-"))
}

func TestAChangedTurnIsNotTakenForTheOneBefore(t *testing.T) {
	p := pipelineWith(t, nil)
	redactedInput(t, p, history(5))
	edited := strings.Replace(history(5), "turn-3-", "TURN-3-", 1)
	require.JSONEq(t, edited, redactedInput(t, p, edited).JSON())
}

func TestValuesStayWithAKeyThatMatters(t *testing.T) {
	rules := &wordRules{word: "nothing"}
	redactedInput(t, pipelineWith(t, rules), `{"messages":`+history(1)+`,"pass\u0077ord":[`+turn(7)+`]}`)
	require.Contains(t, rules.read, turn(0))
	require.Contains(t, rules.read, `{"messages":[`+core.Hole+`],"password":[`+turn(7)+`]}`)
}

func TestAValueInAListStaysWithTheNameBeforeIt(t *testing.T) {
	rules := &wordRules{word: "nothing"}
	long := strings.Repeat("x", 300)
	redactedInput(t, pipelineWith(t, rules), `["password","`+long+`","`+long+`y"]`)
	require.Contains(t, rules.read, `["password","`+long+`",`+core.Hole+`]`)
}

func TestAnImageIsOnePartWhateverIsSaidAroundIt(t *testing.T) {
	p := pipelineWith(t, nil)
	image := "data:image/png;base64," + strings.Repeat("QUJD", 20_000)
	largest := func(text string) (part *core.Part) {
		for _, next := range redactedInput(t, p, `[{"role":"user","content":[{"url":"`+image+`"},{"text":"`+text+`"}]}]`).Parts() {
			if part == nil || len(next.JSON) > len(part.JSON) {
				part = next
			}
		}
		return part
	}
	require.Equal(t, largest("cracked hinge"), largest("bent hinge"))
}

func TestAFailureIsStoredAsAMarkerAndNotRemembered(t *testing.T) {
	rules := &wordRules{word: "nothing", breaksOn: "temperature"}
	p := pipelineWith(t, rules)
	sent := `{"temperature":1,"messages":` + history(2) + `}`
	require.Equal(t, `"`+core.RedactionFailed+`"`, redactedInput(t, p, sent).JSON())
	rules.breaksOn = ""
	require.JSONEq(t, sent, redactedInput(t, p, sent).JSON())
}

func TestIdentifiersAndLongNames(t *testing.T) {
	p := pipelineWith(t, &wordRules{word: "@example"})
	long := strings.Repeat("é", limits.NameBytes)
	batch := &core.Batch{Spans: []core.Span{
		{Name: long + "a", Correlation: core.Correlation{UserID: "ana@example.org", SessionID: "plain"}},
		{Name: long + "b"},
	}}
	require.NoError(t, p.Redact(t.Context(), batch))
	first := batch.Spans[0]
	forms := formsOf(t, p, "ana@example.org")
	require.Equal(t, []string{"ana@example.org", first.Correlation.UserID}, forms)
	require.Regexp(t, "^hmac:[0-9a-f]{32}$", first.Correlation.UserID)
	require.Equal(t, "plain", first.Correlation.SessionID)
	require.LessOrEqual(t, len(first.Name), limits.NameBytes)
	require.NotContains(t, first.Name, "\uFFFD")
	require.NotEqual(t, first.Name, batch.Spans[1].Name)

	other := formsOf(t, pipelineWith(t, nil), "ana@example.org")
	require.NotEqual(t, forms, other, "each store has its own secret")

	err := p.Redact(t.Context(), &core.Batch{Spans: []core.Span{{Correlation: core.Correlation{Project: "ana@example.org"}}}})
	require.ErrorIs(t, err, core.ErrInvalid)
}
