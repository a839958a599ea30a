package storetest

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/words"
)

var searchCases = []func(*harness){
	searchCoversNameInputOutputAndError, aPhraseKeepsItsOrder, wordsMustMeetInOneSpan, replayedHistoryIsSearched, everyScriptIsSearched,
	awkwardTextIsSearched, theWholePayloadIsSearched, anIndexLimitBoundsTheSearch, searchCombinesWithFiltersAndSorts,
}

func searchCoversNameInputOutputAndError(h *harness) {
	h.write(root(1, named("lookup_order"), told(`{"question":"Where is 40122?","urgent":true}`),
		says("Refunds are delayed"), func(s *core.Span) {
			s.Attributes, s.Metadata = core.SentPayload(`{"a":"attribute"}`), core.SentPayload(`{"m":"metadata"}`)
			s.Tags, s.Model, s.Error = []string{"label"}, "model", &core.SpanError{Message: "failure", Stack: "frame"}
		}), logLine("l", 1, 0, "logged"))
	for _, q := range []string{
		"order", "40122", "DELAYED", "lookup where refunds", `"refunds are" *`, "is are",
		"failure", "failure refunds",
	} {
		h.wantFound(q, 1)
	}
	for _, q := range []string{
		"refund", "question", "true", "attribute", "metadata", "label", "model", "frame",
		"logged", "order OR lost", "* --",
	} {
		h.wantFound(q)
	}
}

func aPhraseKeepsItsOrder(h *harness) {
	h.write(
		root(1, says("Your refund has been approved.")), root(2, says("Your refund has not been approved.")),
		root(3, told(conversation("your refund has", "been approved"))), root(4,
			says("Approved: your REFUND, has\nbeen…approved")),
		root(5, func(s *core.Span) { s.Error = &core.SpanError{Message: "no refund has been approved"} }),
		logLine("a", 1, 0, "refund has been approved"), logLine("b", 1, 1, "has been approved: refund"),
	)
	phrase := must(words.ParseWithPhrase("", "refund has been approved"))(h)
	h.wantRuns(core.RunFilter{Query: phrase}, 1, 4, 5)
	h.wantSpans(core.SpanFilter{Query: phrase}, 1, 4, 5)
	require.Equal(h, []string{"a"}, logIDs(h.logs(core.LogFilter{Query: phrase}, everything)))
	h.wantRuns(core.RunFilter{Query: must(words.ParseWithPhrase("not", "been approved"))(h)}, 2)

	h.write(root(5))
	h.wantFound("no")
}

func wordsMustMeetInOneSpan(h *harness) {
	h.write(
		root(1, says("Leeds")), span(1, 11, 1, says("depot")),
		root(2), span(2, 12, 2, told("the depot"), says("in Leeds")),
		root(3, says("INV 7 and 40122")), root(4, says("see inv-40122")), root(5, told("INV"), says("40122")),
	)
	h.wantFound("Leeds", 1, 2)
	h.wantFound("Leeds depot", 2)
	h.wantSpans(core.SpanFilter{Query: h.query("depot")}, 11, 12)
	h.wantSpans(core.SpanFilter{Query: h.query("Leeds depot")}, 12)
	h.wantFound("INV 40122", 3, 4, 5)
	h.wantFound("INV-40122", 4)
	h.wantSpans(core.SpanFilter{Query: h.query("INV-40122")}, 4)
}

// conversation is messages long enough to be shared between spans.
func conversation(turns ...string) string {
	messages := each(turns, func(turn *string) string {
		return `{"role":"user","content":` + jsonwalk.Quote(*turn+strings.Repeat(" .", 150)) + `}`
	})
	return "[" + strings.Join(messages, ",") + "]"
}

func replayedHistoryIsSearched(h *harness) {
	h.write(root(1, told(conversation("policy", "parcel"))))
	h.restart()
	h.write(span(1, 2, 1, told(conversation("policy", "parcel", "refund"))), root(3, told(conversation("policy"))))
	h.wantSpans(core.SpanFilter{Query: h.query("parcel refund")}, 2)
	h.wantFound("policy", 1, 3)

	h.write(root(1, told("nothing")))
	h.wantSpans(core.SpanFilter{Query: h.query("parcel")}, 2)
	_, spans := h.open(1, core.Whole)
	require.Equal(h, conversation("policy", "parcel", "refund"), spans[1].Input.JSON())

	h.deleteRun(1)
	_, spans = h.open(3, core.Whole)
	require.Equal(h, conversation("policy"), spans[0].Input.JSON(), "a deleted run takes no other's messages with it")

	h.write(root(1, told(conversation("policy", "parcel"))))
	_, spans = h.open(1, core.Whole)
	require.Equal(h, conversation("policy", "parcel"), spans[0].Input.JSON(), "a run sent again is stored again")
	h.wantFound("parcel", 1)
}

func everyScriptIsSearched(h *harness) {
	h.write(root(1, told(`["Hello again","مرحبا بك","你好，我的退款还没到","Straße ΟΔΟΣ ёлка","किताब","เงินคืนช้า","환불이 늦어요"]`)))
	for _, q := range []string{
		"Hello", "مَرْحَبًا", "你好", "退款", "款", "退款还没", "strasse οδός ЕЛКА", "किताब",
		"คืน", "환불",
	} {
		h.wantFound(q, 1)
	}
	for _, q := range []string{"款退", "好我", "कताब", "مرح"} {
		h.wantFound(q)
	}
}

func awkwardTextIsSearched(h *harness) {
	const escaped = `{"q":"\u5185\u90e8 r\u00e9sum\u00e9"}`
	long := strings.Repeat("long-word", 2) + strings.Repeat("é", 3000)
	h.write(
		root(1, told(escaped)), root(2, told(`{"arguments":`+jsonwalk.Quote(escaped)+`}`)),
		root(3, says("before\x00after")), root(4, says(`"before\u0000after"`)),
		root(5, says(`{"score": NaN, "note": "parcel lost"}`)), root(6, says("half \xc3")),
		root(7, says("mail [redacted email] today")), root(8, says(long)), root(9, says(`it's 100% \ {x}'); --`)),
	)
	for q, traces := range map[string][]int{
		"内部": {1, 2}, "resume": {1, 2}, "u5185": nil, "after": {3, 4}, "parcel": {5}, "half": {6},
		"today": {7}, "email": nil, long: {8}, long + "e": nil, `it's 100% \ {x}');`: {9}, "1%": nil,
	} {
		h.wantFound(q, traces...)
	}
	for trace, want := range map[int]string{3: `"before\u0000after"`, 6: "\"half \ufffd\""} {
		_, spans := h.open(trace, core.Whole)
		require.Equal(h, want, spans[0].Output.JSON())
	}
}

func theWholePayloadIsSearched(h *harness) {
	var text strings.Builder
	for i := range 150_000 {
		fmt.Fprintf(&text, "w%d ", i)
	}
	h.write(root(1, told(text.String()+"ending")))
	h.wantFound("w0 w75000 ending", 1)
}

func anIndexLimitBoundsTheSearch(h *harness) {
	h = h.alone(1024)
	require.Equal(h, 1024, h.store.Traits().IndexLimit)
	input := conversation("first", "second", "third", "fourth", "fifth")
	h.write(root(1, told(input), says("answer "+strings.Repeat("x ", 600)+"tail")),
		span(1, 2, 1, told(conversation("fifth"))))
	h.restart()
	h.wantFound("first fourth answer", 1)
	h.wantFound("tail")
	h.wantFound("first fifth")
	h.wantSpans(core.SpanFilter{Query: h.query("fifth")}, 2)
	_, spans := h.open(1, core.Whole)
	require.Equal(h, input, spans[0].Input.JSON())
}

// A store may take rare words from its index and common ones from the sort order. Either way a
// page is full, however many candidates fail.
func searchCombinesWithFiltersAndSorts(h *harness) {
	var records []any
	for n := 1; n <= 1200; n++ {
		text := "common apart"
		if n%400 == 0 {
			text = "rare apart-common"
		}
		records = append(records, root(n, says(text), uses(1, 1), costs(float64(n%7)), tagged(fmt.Sprint("t", n%800))))
	}
	h.write(records[:600]...)
	h.write(records[600:]...)
	first := func(q string, conditions []core.Condition, sort core.Sort, want ...int) {
		h.Helper()
		page := core.Page{Sort: sort, Limit: 2}
		require.Equal(h, want, traceNumbers(h.runs(core.RunFilter{Query: h.query(q), Conditions: conditions}, page)))
		require.Equal(h, want,
			spanNumbers(h.spans(core.SpanFilter{Query: h.query(q), Conditions: conditions}, page, core.Outline)))
	}
	first("common", nil, core.SortTime, 1200, 1199)
	first("common", nil, core.SortCost, 1196, 1189)
	first("rare", nil, core.SortCost, 1200, 800)
	first("apart-common", nil, core.SortTime, 1200, 800)
	first("common", where(core.LabelTag, "t3"), core.SortTime, 803, 3)
	first("rare", where(core.LabelTag, "t400"), core.SortDuration, 1200, 400)
}
