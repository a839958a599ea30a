package words_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/words"
)

func termsOf(doc string) map[string]bool {
	terms := map[string]bool{}
	new(words.Tokenizer).JSON(doc, func(term []byte) { terms[string(term)] = true })
	return terms
}

// finds reports whether q matches doc, and checks that an index of the terms would say the same.
func finds(t testing.TB, q, doc string) bool {
	t.Helper()
	query, err := words.Parse(q)
	require.NoError(t, err)
	if query == nil || len(query.Words) == 0 {
		return false
	}
	matcher := query.Matcher()
	matched := matcher.Complete(matcher.InJSON(doc))

	terms, indexed := termsOf(doc), true
	for _, term := range query.Terms() {
		indexed = indexed && terms[term]
	}
	if matched || !query.HasPhrase() {
		require.Equal(t, matched, indexed, "the index and the matcher differ on %q in %q", q, doc)
	}
	return matched
}

func TestSearch(t *testing.T) {
	type list = []string
	text := jsonwalk.Quote
	blob := strings.Repeat("QUJD", 64)
	long := strings.Repeat("é", 80)
	vector := "[" + strings.Repeat("0.125,-0.5,", 8) + "0.75]"
	many := func(pair string) string { return "[" + strings.Repeat(pair+",", 200) + pair + "]" }

	for name, c := range map[string]struct {
		doc           string
		found, missed list
	}{
		"whole words without stemming": {text("Two refunds delayed"), list{"refunds", "delayed two"}, list{"refund", "funds", "refunds lost"}},
		"no stop words":                {text("to be or not to be"), list{"to", "or not", "be"}, list{"the"}},
		"no operators":                 {text(`say "no" NEAR me`), list{`say "no"`, `"say`, "NEAR", "sa\"y", "say*", "-no"}, list{"say OR yes", "sa*"}},
		"digits":                       {text("gpt4 costs 12.50"), list{"gpt4", "12.50", "50"}, list{"gpt", "4", "12.5", "50.12"}},
		"underscores separate":         {text("lookup_order"), list{"lookup", "order", "lookup_order", "lookup-order"}, list{"lookuporder"}},

		"case":             {text("Straße ΟΔΟΣ Привет İstanbul"), list{"STRASSE", "οδος", "οδοσ", "ПРИВЕТ", "istanbul", "ISTANBUL"}, nil},
		"Latin composed":   {text("résumé Łódź Søren Việt"), list{"resume", "re\u0301sume\u0301", "lodz", "soren", "viet"}, list{"sume"}},
		"invisible joins":  {text("re\u00adfund de\u2060pot"), list{"refund", "depot", "re\u00adfund"}, list{"fund", "pot"}},
		"Latin decomposed": {text("re\u0301sume\u0301"), list{"resume", "résumé"}, list{"re", "sume"}},
		"plain text":       {text("resume"), list{"RÉSUMÉ"}, nil},
		"Greek":            {text("καλημέρα"), list{"καλημερα", "ΚΑΛΗΜΕΡΑ"}, list{"καλη"}},
		"Cyrillic":         {text("ёлка замо́к"), list{"елка", "замок"}, nil},
		"Arabic":           {text("مَرْحَبًا بك أحمد كتـــاب"), list{"مرحبا", "احمد", "كتاب"}, list{"مرح"}},
		"Hebrew":           {text("שָׁלוֹם"), list{"שלום"}, list{"של"}},
		"Indic signs stay": {text("किताब काम"), list{"किताब", "काम"}, list{"कताब", "कम", "क"}},
		"wide and joined":  {text("ＡＢＣ１２３ ﬁle"), list{"abc123", "file"}, nil},
		"invisible marks":  {text("re\u00adfund می\u200cخواهم"), list{"re\u00adfund", "می\u200cخواهم"}, nil},
		"emoji separate":   {text("great👍️job"), list{"great", "job"}, list{"👍️", "greatjob"}},
		"long words":       {text(long + "a"), list{strings.Repeat("E", 80) + "a"}, list{long, long + "b"}},

		"a typed word is a phrase":   {text("INV-40122 and INV-7 or 99"), list{"INV-40122", "inv/40122", "40122 inv"}, list{"40122-INV", "INV-99"}},
		"apostrophes":                {text("I can’t, t can"), list{"can't", "canʼt", "can"}, list{"cant", "i't"}},
		"a phrase that starts twice": {text("a a a b"), list{"a-a-b"}, list{"a-a-a-a", "b-a"}},
		"a phrase is in one value":   {`["INV","40122"]`, list{"INV 40122"}, list{"INV-40122"}},
		"wordless words are dropped": {text("refund * --"), list{"refund *", "-- refund"}, list{"*", "* --"}},

		"Chinese":        {text("你好，我的退款还没到"), list{"你好", "退款", "款", "我的退款还没到", "你好，我的", "到 你"}, list{"款退", "好我", "退到"}},
		"Japanese":       {text("返金はまだですか。サーバーがダウン"), list{"返金", "まだ", "サーバー", "ｻｰﾊﾞｰ", "タ\u3099ウン"}, list{"タウン", "また"}},
		"Thai":           {text("ฉันต้องการเงินคืนทำไม"), list{"เงินคืน", "ต้องการ", "ทำ"}, list{"คืนเงิน", "ทา"}},
		"Korean":         {text("환불이 늦어요"), list{"환불", "환불이", "\u1112\u116a\u11ab\u1107\u116e\u11af"}, list{"화", "불환"}},
		"mixed scripts":  {text("订单INV40122已退款"), list{"inv40122", "订单INV40122", "INV40122已"}, list{"单已", "40122"}},
		"pairs apart":    {text("退款 款还"), list{"退款", "款还"}, list{"退款还"}},
		"control bytes":  {text("before\x00after\xffend"), list{"before", "after", "end"}, list{"beforeafter"}},
		"escaped spaces": {`"one\ntwo\tthree"`, list{"two", "three"}, list{"ntwo", "tthree"}},

		"keys are not words": {`{"role":"user","n":40122,"ok":true,"x":null}`, list{"user", "40122"}, list{"role", "true", "null", "ok"}},
		"large numbers":      {`[123456789012345678901234567890]`, list{"123456789012345678901234567890"}, nil},
		"escapes":            {`{"q":"\u5185\u90e8 r\u00e9sum\u00e9"}`, list{"内部", "resume"}, list{"u5185"}},
		"JSON in a string":   {`{"arguments":` + text(`{"q":"\u5185\u90e8 r\u00e9sum\u00e9"}`) + `}`, list{"内部", "resume"}, list{"u5185", "q"}},
		"JSON quoted thrice": {text(text(text(`{"city":"Leeds\nnorth"}`))), list{"leeds north"}, list{"city", "nnorth"}},
		"broken JSON":        {text(`{"score": NaN, "note": "parcel lost"}`), list{"parcel", "nan"}, nil},

		"a data URL":         {text("see data:image/png;base64,iVBORw0KGgo= cracked hinge"), list{"see hinge"}, list{"iVBORw0KGgo", "png", "image"}},
		"the word data":      {text("data: none, metadata:x,y"), list{"data none", "metadata y"}, nil},
		"256 base64":         {text("a " + blob + " z"), list{"a z", "a " + blob}, list{blob, "a-z"}},
		"255 base64":         {text(blob[1:]), list{blob[1:]}, list{blob[2:]}},
		"base64 with signs":  {text(strings.Repeat("abc/def+", 32) + " end"), list{"end"}, list{"abc", "def"}},
		"a named embedding":  {`{"embedding":[17,0.25],"dims":2}`, list{"2"}, list{"17", "25"}},
		"a bare embedding":   {`{"v":` + vector + `,"n":9}`, list{"9"}, list{"125", "0.75"}},
		"prices are numbers": {`[` + strings.Repeat("19.99,", 40) + `5.25]`, list{"19.99", "5.25"}, nil},
		"a long embedding":   {many("7.125,-3.875"), nil, list{"7.125"}},
		"many order numbers": {many("48213,48214"), list{"48214"}, nil},
		"many prices":        {many("19.99,5.25"), list{"19.99"}, nil},
		"many transfers":     {many("19.99,-5.25"), list{"5.25"}, nil},
		"many readings":      {many("21.375,0.125"), list{"21.375"}, nil},
		"many shares":        {many("0.91,0.075"), list{"0.075"}, nil},
		"redaction markers":  {text("mail [redacted email] today"), list{"mail today", "mail [redacted email] today"}, list{"redacted", "email", "mail-today"}},
		"the word redacted":  {text("it was redacted [redacted]"), list{"redacted"}, nil},
		"a long tail":        {text(strings.Repeat("filler ", 30_000) + "ending"), list{"ending"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			for _, q := range c.found {
				require.True(t, finds(t, q, c.doc), "%q should be found", q)
			}
			for _, q := range c.missed {
				require.False(t, finds(t, q, c.doc), "%q should not be found", q)
			}
		})
	}
}

func TestABlankQueryIsNoFilter(t *testing.T) {
	for _, q := range []string{"", " \t\n", `""`, "\u00a0\u3000"} {
		query, err := words.Parse(q)
		require.NoError(t, err)
		require.Nil(t, query, "%q", q)
	}
	query, err := words.Parse("* --")
	require.NoError(t, err)
	require.Empty(t, query.Words, "a filter that matches nothing")
}

func TestOnlyDifferentWordsCountTowardsTheLimit(t *testing.T) {
	var q strings.Builder
	for i := range limits.QueryWords {
		fmt.Fprintf(&q, "w%d W%d ", i, i)
	}
	require.True(t, finds(t, q.String(), jsonwalk.Quote(q.String())))
	_, err := words.Parse(q.String() + "more")
	require.ErrorIs(t, err, words.ErrTooManyWords)
}

func TestHitsAreRangesOfTheTextAsWritten(t *testing.T) {
	const text = "Mon RÉSUMÉ: inv–40122, 我的退款"
	query, err := words.Parse("退款 resume INV-40122")
	require.NoError(t, err)
	var hits []string
	query.Matcher().Hits(text, func(h words.Hit) {
		hits = append(hits, query.Words[h.Word].Typed+"="+text[h.Start:h.End])
	})
	require.Equal(t, []string{"resume=RÉSUMÉ", "INV-40122=inv–40122", "退款=退款"}, hits)
}
