package conformance

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
)

func likeParam(text string) string { return "like=" + url.QueryEscape(text) }

// closest returns the first row for a text.
func (h *harness) closest(text string) (int, *match.Match) {
	h.Helper()
	rows := get[types.TraceList](h, "traces?limit=3&"+likeParam(text)).Traces
	require.NotEmpty(h, rows, text)
	return runNumber(rows[0].TraceID), rows[0].Match
}

// answers is a run in which a model said something.
func answers(n int, text string) core.Span { return run(n, calls("m", 1, 1), says(text)) }

var shopAnswers = []string{
	1:  "Good news: your chairs are waiting at our Leeds depot and you can collect them any day before 6 pm.",
	2:  "I can't cancel order ORD-88412345, because the £1,299 sofa has already left the warehouse.",
	3:  "Hello! I hope I can help you with this. Please get back to me as soon as you have the number.",
	4:  "Je viens de déclencher le remboursement : vous le recevrez sous cinq jours ouvrés.",
	5:  "Мы отправили замену повреждённой полки курьером, доставка займёт три рабочих дня.",
	6:  "很抱歉让您久等了。仓库已经验收了您的退货，五个工作日内会原路退回。",
	7:  "ご注文の本棚は明日の午前中にお届けする予定です。",
	8:  "Größere Pakete kündigt der Fahrer telefonisch an, die Zustellung erfolgt bis zur Haustür.",
	9:  "Your order is on its way, and you can track it any day.",
	10: "สินค้าของคุณจะถูกจัดส่งภายในสามวันทำการ",
	11: "Ticket REF7730561 is open with the carrier.",
}

func (h *harness) writeShop() {
	var runs []any
	for n, text := range shopAnswers[1:] {
		runs = append(runs, answers(n+1, text))
	}
	h.write(runs...)
}

var likeClaims = []claim{
	{"like forgives what people get wrong, in any language", func(h *harness) {
		h.writeShop()
		for text, want := range map[string]int{
			"chiars wating Leeds deopt":                          1,
			"my chair waited at their Leeds depots":              1,
			"the Leeds depot is where the chairs are":            1,
			"Where is my order? You said the Leeds depot had it": 1,
			"cant cancel":     2,
			"the $1299 sofa":  2,
			"ORD88412345":     2,
			"ORD-8841":        2,
			"ticket REF-7730": 11,
			"il allait declencher mon remboursemnt sous cinq jours": 4,
			"отправят замены поврежденную полку":                    5,
			"客服跟我说仓库已经验受了我的退货，可是钱还没到":                               6,
			"本棚は明日の午後中に届ける予定":                                       7,
			"der Fahrer kuendigt grosse Pakete telefonisch an":      8,
			"สินค้าจะจัดส่งภายในสามวัน":                             10,
		} {
			found, m := h.closest(text)
			require.Equal(h, []any{want, like.Close, match.ByLike}, []any{found, m.Closeness, m.FoundBy}, text)
		}
	}},
	{"closeness says how far to trust a row", func(h *harness) {
		h.writeShop()
		const letter = "Hello, I hope you can help me. Last week I asked where my things were and was told %s " +
			"so I drove for an hour and found nobody. I would like an explanation before Friday."
		for text, want := range map[string]like.Closeness{
			"WAITING at our leeds depot!": like.Exact,
			fmt.Sprintf(letter, "chairs are waiting at our Leeds depot and you can collect them"):    like.Exact,
			fmt.Sprintf(letter, "my chairs were waitng at the Leeds depot and I could collect them"): like.Close,
			"your chairs are not waiting at our Leeds depot and you can collect them any day":        like.Close,
			fmt.Sprintf(letter, "that the lamp comes with a lifetime guarantee"):                     like.Weak,
			"Bristol depot": like.Weak,
			"ORD-88412399":  like.Weak,
		} {
			_, m := h.closest(text)
			require.Equal(h, want, m.Closeness, text)
		}
		h.lists(likeParam("zebra xylophone"))
		require.Contains(h, get[types.TraceList](h, "traces?like=***").Warnings[0], "no word")
	}},
	{"a quote may end a letter, and a sign-off does not fill the page", func(h *harness) {
		h.writeShop()
		const signOff = "Let me know if you need any more help with this."
		var runs []any
		for n := 20; n < 220; n++ {
			runs = append(runs, answers(n, []string{signOff, "Yes."}[min(n%5, 1)]))
		}
		h.write(runs...)
		const opening = "Good morning. Twice now nobody has answered my letters, which seems rather rude after nine " +
			"years, so here goes again. On Monday the robot on that website claimed "
		found, m := h.closest(opening + "chairs waiting in Leeds depot for collecting")
		require.Equal(h, []any{1, like.Close}, []any{found, m.Closeness})
		_, m = h.closest(opening + "that lamps last for ever, so let me know if you need any")
		require.Equal(h, like.Weak, m.Closeness)

		rows := get[types.TraceList](h, "traces?limit=3&"+likeParam(opening+"chairs wait at a Leeds depot. "+signOff)).
			Traces
		require.Contains(h, runNumbers(rows), 1)
	}},
	{"a close row marks the stored words, and says how they differ", func(h *harness) {
		h.writeShop()
		_, m := h.closest("my chair are wating at Leeds depot")
		require.Equal(h, []string{"chairs", "are", "waiting", "at", "Leeds", "depot"}, marked(m))
		require.Equal(h, []like.Difference{
			{Typed: "my"}, {Typed: "chair", Said: "chairs"}, {Typed: "wating", Said: "waiting"}, {Said: "our"},
		}, m.Differences)
		_, m = h.closest("Leeds depot chairs waiting at our")
		require.Equal(h, []like.Difference{{Said: "are"}}, m.Differences, "a word that has only moved is not missing")
	}},
	{
		"a prompt that many runs share does not crowd out the run that said it, and the newer beats the older",
		func(h *harness) {
			const policy = "Refunds return to the original payment method within five working days."
			prompt := told(chat("system", policy, "user", "hello"))
			runs := []any{run(1, calls("m", 1, 1), prompt, says(policy)), run(2, calls("m", 1, 1), says(policy))}
			for n := 3; n < 400; n++ {
				runs = append(runs, run(n, calls("m", 1, 1), prompt, says("Refunds are no trouble.")))
			}
			h.write(runs...)
			h.lists("limit=3&"+likeParam("refunds return to the original payment method"), 2, 1, 399)
			rows := get[types.TraceList](h, "traces?limit=2&"+likeParam("refund returns to my original paymnt method")).
				Traces
			require.Equal(h, []int{2, 1}, runNumbers(rows))
			require.Equal(h, match.Output, rows[1].Match.Field)
		},
	},
	{"like keeps to every filter, for runs, steps and logs", func(h *harness) {
		h.write(
			answers(1, "the parcel was left with a neighbour"), run(2, failed,
				says("a parcel was left at the neighbours")),
			step(2, 21, 2, named("track"), says("parcel left, neighbour signed")),
			logLine("a", 1, 1, "info", "carrier timed out twice"), logLine("b", 0, 2, "warn", "carrier timing out"),
		)
		text := likeParam("parcel was left with neighbor")
		h.lists(text, 1, 2)
		h.lists(text+"&status=error", 2)
		h.lists(text+"&q=signed", 2)
		h.listsSteps(text, 1, 2, 21)
		h.listsSteps(text+"&name=track&payloads=false", 21)
		logs := get[types.LogList](h, "logs?like=carier timed out").Logs
		require.Equal(h, []string{"a", "b"}, logIDs(logs))
		require.Equal(h, []match.Marks{{Text: "carrier timed out twice", Ranges: []match.Range{{End: 17}}, Weight: 3}},
			logs[0].Marks)
		require.Equal(h, []string{"b"}, logIDs(get[types.LogList](h, "logs?like=carier timed out&level=warn").Logs))
		require.True(h, get[types.TraceList](h, "traces?name=other&"+text).NoMatch.OtherFilters)
	}},
	{"like has one page, and a limit on its text", func(h *harness) {
		for _, name := range []string{"sort=cost", "order=asc", "cursor=00"} {
			field, _, _ := strings.Cut(name, "=")
			h.get("traces?like=a+b&" + name).BadParameter(field)
		}
		h.get("histogram?like=a+b").BadParameter("like")
		h.get("traces?like=" + strings.Repeat("a", limits.LikeBytes+1)).BadParameter("like")
		h.get("traces?search=" + strings.Repeat("a", limits.LikeBytes+1)).BadParameter("search")
		h.writeShop()
		letter := strings.Repeat("and then you can wait at the end of it ", 1500) +
			"chairs were waiting at the Leeds depot to collect them"
		found, _ := h.closest(letter)
		require.Equal(h, 1, found)
	}},
	{"nothing of a deleted run is found or suggested", func(h *harness) {
		h.writeShop()
		h.server.Do("DELETE", "/v1/api/"+runPath(1), nil).OK()
		list := get[types.TraceList](h, "traces?"+likeParam("Leedz depots"))
		require.Empty(h, list.Traces)
		require.Equal(h, []string{"Leedz", "depots"}, list.NoMatch.AbsentWords)
	}},
}
