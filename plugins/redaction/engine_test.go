package redaction

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// decider stands where a plugin would, to show what it is asked. Package plugins tests real ones.
type decider struct {
	accept func(wire.Hit) (bool, error)
	calls  []wire.Hits
}

func (d *decider) Call(_ context.Context, _ string, request, reply wire.Record) error {
	hits, verdict := *request.(*wire.Hits), reply.(*wire.Verdict)
	d.calls, verdict.Checked = append(d.calls, hits), len(hits)
	for i, hit := range hits {
		accepted, err := d.accept(hit)
		if err != nil {
			return err
		}
		if accepted {
			verdict.Edits = append(verdict.Edits, wire.Edit{Hit: i, End: len(hit.Text)})
		}
	}
	return nil
}

func (d *decider) Reject(reason string) error { return errors.New(reason) }

func compiled(t *testing.T, name string, plugin Plugin, rules ...wire.Rule) *Redactor {
	redactor, err := Compile(name, plugin, rules)
	require.NoError(t, err)
	return redactor
}

func engineOf(t *testing.T, rules ...wire.Rule) *Engine { return New(compiled(t, "p", nil, rules...)) }

// expect takes documents and their results in turn, and requires that each result is left alone.
func expect(t *testing.T, e *Engine, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		docs := []string{pairs[i], pairs[i+1]}
		_, err := e.Redact(t.Context(), docs)
		require.NoError(t, err)
		require.Equal(t, []string{pairs[i+1], pairs[i+1]}, docs)
	}
}

// expectTexts is expect for texts, which need not be JSON.
func expectTexts(t *testing.T, e *Engine, pairs ...string) {
	t.Helper()
	for i := range pairs {
		pairs[i] = jsonwalk.Quote(pairs[i])
	}
	expect(t, e, pairs...)
}

var (
	badge = wire.Rule{Name: "badge", Pattern: `\bEMP-\d+\b`}
	pin   = wire.Rule{Name: "pin", Keys: []string{"pin_code"}, ExactKeys: []string{"sig"}}
	six   = wire.Rule{Name: "six", Pattern: `[0-9]{6}`}
)

func TestKeysStringsNumbersAndNestedJSONAreCoveredAndTheRestIsKept(t *testing.T) {
	expect(t, engineOf(t, badge, six),
		`{ "z" : "\u00e9\/" ,`+"\n"+`"EMP-1": [1e400, 1234567, "é EMP\u002d2", true, null] }`,
		`{ "z" : "\u00e9\/" ,`+"\n"+`"[redacted badge]": [1e400, "[redacted six]7", "é [redacted badge]", true, null] }`,
		`"{\"a\": \"[\\\"EMP\\\\u002d1\\\", 123456]\"}"`, `"{\"a\": \"[\\\"[redacted badge]\\\", \\\"[redacted six]\\\"]\"}"`,
		`{"EMP-1":1,"EMP-2":{"EMP-1":2}}`, `{"[redacted badge]":1,"[redacted badge] (2)":{"[redacted badge]":2}}`,
	)
}

func TestJSONQuotedMoreOftenThanIsWalkedIsStillSearched(t *testing.T) {
	doc := `"EMP-1"`
	for range jsonwalk.MaxQuoting + 1 {
		doc = jsonwalk.Quote(doc)
	}
	expect(t, engineOf(t, badge), doc, strings.Replace(doc, "EMP-1", "[redacted badge]", 1))
}

func TestAKeyMasksEverythingBeneathIt(t *testing.T) {
	e := engineOf(t, pin, badge)
	expect(t, e,
		`{"cardPinCode":{"a":[1,"x",""],"b":"{\"c\":true}"},"next":"x"}`,
		`{"cardPinCode":{"a":["[redacted pin]","[redacted pin]",""],"b":"[redacted pin]"},"next":"x"}`,
		`["{\"PINCODE\":1}",{"sig":"x","my_sig":"x","spin_code":"x","pin_code_hint":"x"}]`,
		`["{\"PINCODE\":\"[redacted pin]\"}",{"sig":"[redacted pin]","my_sig":"x","spin_code":"x","pin_code_hint":"x"}]`,
		`{"pin_code":"[redacted 1234]"}`, `{"pin_code":"[redacted pin]"}`,
	)
	require.True(t, e.WatchesKey("user.pin-code"))
	require.False(t, e.WatchesKey("messages"))

	expect(t, engineOf(t, wire.Rule{Name: "id", Pattern: `#\d`, Keys: []string{"id"}}), `{"#1":"x"}`, `{"[redacted id]":"x"}`)
}

func TestKeysAndEscapesCountInTextThatIsNearlyJSON(t *testing.T) {
	expectTexts(t, engineOf(t, pin, badge),
		`{"a":1,"pin_code":"12 \" 34","b":"EMP\u002d1","pinCode":"56`, `{"a":1,"pin_code":"[redacted pin]","b":"[redacted badge]","pinCode":"[redacted pin]`,
		`{'pin_code': 1234, 'x': 'see\nEMP-1', 'sig': b'ab', 'pin-code': ['1', {'a': ']'}], 'y': 2}`,
		`{'pin_code': [redacted pin], 'x': 'see\n[redacted badge]', 'sig': b'[redacted pin]', 'pin-code': [redacted pin], 'y': 2}`,
		`got "{\"pin_code\": \"12\", \"in\": \"a\\nEMP-1\"`, `got "{\"pin_code\": \"[redacted pin]\", \"in\": \"a\\n[redacted badge]\"`,
		`h["Pin-Code"] = "12"; {"pin_code" => "3"}`, `h["Pin-Code"] = "[redacted pin]"; {"pin_code" => "[redacted pin]"}`,
		`{'pin_code': None, 'pin_code': given, 'my_sig': 'x', 'pin_code': []}`, `{'pin_code': None, 'pin_code': given, 'my_sig': 'x', 'pin_code': []}`,
	)
	expectTexts(t, engineOf(t, wire.Rule{Name: "user", Pattern: `\w+@corp|CORP\\\w+`}),
		`'to:\nana@corp' CORP\tom`, `'to:\n[redacted user]' [redacted user]`)
}

func TestARuleThatAsksForAssignmentsIsToldTheKeyAndTheSyntax(t *testing.T) {
	d := &decider{accept: func(wire.Hit) (bool, error) { return false, nil }}
	asking := wire.Rule{Name: "r", KeysAnywhere: []string{"pass"}, ValuePattern: `\d`, Assignments: true, Decides: true}
	docs := []string{`{"myPassProd":{"a":"v1","b":"no digit"},"passenger":"v2"}`, `"x DB_PASS=v3 and the pass is v44"`}
	_, err := New(compiled(t, "p", d, asking)).Redact(t.Context(), docs)
	require.NoError(t, err)
	require.Equal(t, []wire.Hits{{
		{Text: "v1", Key: "myPassProd", Member: "a"},
		{Before: "x DB_PASS=", Text: "v3", After: " and the pass is v44", Key: "DB_PASS", Syntax: wire.Bare},
		{Before: "x DB_PASS=v3 and the pass is ", Text: "v44", Key: "the pass", Syntax: wire.Adjacent},
	}}, d.calls)

	_, err = Compile("p", nil, []wire.Rule{{Name: "r", Keys: []string{"pass"}, Assignments: true}})
	require.ErrorContains(t, err, "would redact code and prose")
	expectTexts(t, engineOf(t, pin), "pin_code=12", "pin_code=12")
}

func TestCountsTimesAndIDsAreSparedOnlyInTheirOwnForm(t *testing.T) {
	spared := `{"gen_ai.usage.input_tokens":130213,"max_tokens":"128000","llm.token_count.prompt":130213,"created_at":1715789012345,` +
		`"startTime":"2024-05-15T10:00:00.123456Z","parentSpanId":"1234567890abcdef","trace_id":"1234567890abcdef1234567890abcdef"}`
	expect(t, engineOf(t, six, pin), spared, spared,
		`{"tokens":"pin 123456","created_at":987654,"span_id":"123456","pin_code":{"max_tokens":1}}`,
		`{"tokens":"pin [redacted six]","created_at":"[redacted six]","span_id":"[redacted six]","pin_code":{"max_tokens":"[redacted pin]"}}`)
}

func TestTriggersAndKeywordsConfineAPattern(t *testing.T) {
	far := strings.Repeat("word ", 20)
	expect(t, engineOf(t, wire.Rule{Name: "t", Pattern: `\d+`, Triggers: []string{"staff."}}),
		`["1 `+far+`STAFF.", "2 staffs", {"staff.id":3}]`, `["[redacted t] `+far+`STAFF.", "2 staffs", {"staff.id":"[redacted t]"}]`)
	expect(t, engineOf(t, wire.Rule{Name: "locker", Pattern: `\d+`, Keywords: []string{"locker", "柜子"}}),
		`["Locker no. 1 `+far+`2", "blockers 3", "4 locker", "我的柜子是5", {"lockerOf":[6]}]`,
		`["Locker no. [redacted locker] `+far+`2", "blockers 3", "4 locker", "我的柜子是[redacted locker]", {"lockerOf":["[redacted locker]"]}]`)
	expect(t, engineOf(t, wire.Rule{Name: "all", Triggers: []string{"classified"}}), `["a Classified b","c"]`, `["[redacted all]","c"]`)
}

func TestOverlappingHitsLeaveNothingAndTheFirstRedactorNamesThem(t *testing.T) {
	e := New(
		compiled(t, "first", nil, wire.Rule{Name: "middle", Pattern: `c-d`}),
		compiled(t, "second", nil, wire.Rule{Name: "left", Pattern: `a-b-c`}, wire.Rule{Name: "right", Pattern: `d-e|f`}),
	)
	docs := []string{`"<a-b-c-d-ef>"`}
	report, err := e.Redact(t.Context(), docs)
	require.NoError(t, err)
	require.Equal(t, `"<[redacted middle][redacted right]>"`, docs[0])
	require.Equal(t, []Hit{{Rule: "middle", Plugin: "first"}, {Rule: "left", Plugin: "second"}, {Rule: "right", Plugin: "second"}, {Rule: "right", Plugin: "second"}}, report.Hits)
}

func TestWhatARedactionUncoversGoesTooAndMarkersAreLeftAlone(t *testing.T) {
	expectTexts(t, engineOf(t, badge, six, wire.Rule{Name: "word", Pattern: `redacted \w+`}),
		"123456EMP-1", "[redacted six][redacted badge]",
		"[redacted EMP-1] "+core.RedactionFailed, "[[redacted badge]] "+core.RedactionFailed)
}

func TestAPluginIsAskedOnceForAllDocumentsAndOnlyAboutItsHits(t *testing.T) {
	d := &decider{accept: func(hit wire.Hit) (bool, error) { return hit.Text == "EMP-1", nil }}
	asking := badge
	asking.Decides = true
	side := strings.Repeat("é", 40)
	docs := []string{`"` + side + ` EMP-1"`, `"123456"`, `{"a":"nothing"}`, `["EMP-2 ` + side + `"]`}
	_, err := New(compiled(t, "p", d, six, asking)).Redact(t.Context(), docs)
	require.NoError(t, err)
	require.Equal(t, []wire.Hits{{{Rule: 1, Before: side[:62] + " ", Text: "EMP-1"}, {Rule: 1, Text: "EMP-2", After: " " + side[:62]}}}, d.calls)
	require.Equal(t, []string{`"` + side + ` [redacted badge]"`, `"[redacted six]"`, `{"a":"nothing"}`, `["EMP-2 ` + side + `"]`}, docs)
}

func TestARuleMayAskForAllText(t *testing.T) {
	d := &decider{accept: func(hit wire.Hit) (bool, error) { return len(hit.Text) == 3, nil }}
	expect(t, New(compiled(t, "p", d, wire.Rule{Name: "three", AllText: true, Decides: true})),
		`{"key":[123,"[\"abc\"]","long"]}`, `{"[redacted three]":["[redacted three]","[\"[redacted three]\"]","long"]}`)
}

func TestAnUnavailablePluginFailsTheWholeCall(t *testing.T) {
	d := &decider{accept: func(wire.Hit) (bool, error) { return false, core.Errorf(core.ErrUnavailable, "busy") }}
	_, err := New(compiled(t, "p", d, wire.Rule{Name: "r", Pattern: `\d`, Decides: true})).Redact(t.Context(), []string{`1`})
	require.ErrorIs(t, err, core.ErrUnavailable)
}

func TestARequestFullOfSlowFailuresIsPutOffAndGetsThroughOnRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &decider{accept: func(hit wire.Hit) (bool, error) {
			if hit.Text == "0" {
				return true, nil
			}
			time.Sleep(2 * time.Second)
			return false, errors.New("deadline")
		}}
		e := New(compiled(t, "p", d, wire.Rule{Name: "r", Pattern: `\d`, Decides: true}))
		docs := []string{`[1,2,3,4,5,6,7,"zero 0"]`}
		for range 2 {
			began := time.Now()
			_, err := e.Redact(t.Context(), docs)
			require.ErrorIs(t, err, core.ErrUnavailable)
			require.Equal(t, 8*time.Second, time.Since(began))
		}
		report, err := e.Redact(t.Context(), docs)
		require.NoError(t, err)
		require.EqualError(t, report.Failure, "deadline")
		require.Equal(t, "["+strings.Repeat(`"`+core.RedactionFailed+`",`, 7)+`"zero [redacted r]"]`, docs[0])
	})
}

func TestWordsOfAKey(t *testing.T) {
	for key, want := range map[string]string{
		"openAIKey2": " open ai key 2 ", "OPEN_AI-KEY.2": " open ai key 2 ", "Numéro de Sécu": " numéro de sécu ", "my手机": " my 手 机 ", "--": "  ",
	} {
		require.Equal(t, want, spacedWords(key))
	}
}
