package jsonwalk_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

func TestNormalize(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for sent, want := range map[string]string{
		"{ \"b\": 1.50,\n \"a\": 1e400, \"b\": 18446744073709551617 }": `{"b":1.50,"a":1e400,"b":18446744073709551617}`,

		`"\u00e9\/<\u0000"`:        `"é/<\u0000"`,
		`"half \ud83d"`:            "\"half \ufffd\"",
		"cut \xc3":                 "\"cut \ufffd\"",
		`{"score": NaN}`:           `"{\"score\": NaN}"`,
		`1 2`:                      `"1 2"`,
		`007`:                      `"007"`,
		``:                         `""`,
		nested(limits.Nesting):     nested(limits.Nesting),
		nested(limits.Nesting + 1): `"` + nested(limits.Nesting+1) + `"`,
	} {
		require.Equal(t, want, jsonwalk.Normalize(sent))
	}
}

type leaf struct {
	Kind jsonwalk.Kind
	Text string
	Keys []string
}

// decodeLeaves is the oracle: it reads one value with encoding/json.
func decodeLeaves(t *testing.T, decoder *json.Decoder, keys []string) (leaves []leaf) {
	next := func() json.Token {
		token, err := decoder.Token()
		require.NoError(t, err)
		return token
	}
	switch token := next().(type) {
	case string:
		return []leaf{{jsonwalk.String, token, keys}}
	case json.Number:
		return []leaf{{jsonwalk.Number, string(token), keys}}
	case json.Delim:
		for decoder.More() {
			inner := keys
			if token == '{' {
				key := next().(string)
				leaves, inner = append(leaves, leaf{jsonwalk.Key, key, keys}), append(slices.Clip(keys), key)
			}
			leaves = append(leaves, decodeLeaves(t, decoder, inner)...)
		}
		next()
	}
	return leaves
}

func leavesOf(t *testing.T, doc string) []leaf {
	decoder := json.NewDecoder(strings.NewReader(doc))
	decoder.UseNumber()
	return decodeLeaves(t, decoder, nil)
}

func walk(t *testing.T, doc string) (leaves []leaf) {
	w := jsonwalk.Walker{Borrows: len(doc)%2 == 0}
	for w.Reset(doc); w.Next(); {
		w.Keep()
		require.Equal(t, w.Text, leavesOf(t, doc[w.Start:w.End])[0].Text, "the leaf's range")
		leaves = append(leaves, leaf{w.Kind, w.Text, append([]string(nil), w.Keys...)})
	}
	require.False(t, w.Next(), "a finished walk stays finished")
	return leaves
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":{"b":[1,{"c":"x"},[],{}],"":null},"d":-1.5E+3,"e":true,"a":"again"}`,
		` [ "\\", "\\\"", "\ud83d\ude00", "\ud83d", {"k\n": {}} , false] `,
		`["a longer text \"with\" escapes\\\\", "that lie \/ at\tall\nplaces in a word\\", -0.5e-1]`, `[01]`, `[1.]`, `{"a"}`,
		`"text"`, `12`, `null`, `{"a":1`, `[1,]`, `"open`, `}`, "\"\xff\"", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		if strings.Count(doc, "[")+strings.Count(doc, "{") > limits.Nesting {
			return
		}
		valid, trimmed := json.Valid([]byte(doc)), strings.Trim(doc, " \t\r\n")
		compact, ok := jsonwalk.Compact(doc)
		require.Equal(t, valid, ok)
		require.Equal(t, valid && strings.ContainsAny(trimmed[:1], `{["`), jsonwalk.IsDocument(doc))
		if !valid {
			return
		}
		require.Equal(t, len(trimmed), jsonwalk.End(trimmed+",1", 0, limits.Nesting))
		formatted, err := jsontext.AppendFormat(nil, doc, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		require.NoError(t, err)
		require.Equal(t, string(formatted), compact)
		require.NotContains(t, compact, "\n", "payloads mark their holes with a line break")
		require.Equal(t, leavesOf(t, doc), walk(t, compact))
		if utf8.ValidString(doc) {
			require.Equal(t, leavesOf(t, doc), walk(t, doc))
		}
	})
}

func FuzzQuoteKeepsTheText(f *testing.F) {
	f.Add("a \"b\" \\ \x00\n\u2028 é \xc3")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(jsonwalk.Quote(text)), &decoded))
		require.Equal(t, string([]rune(text)), decoded)
		quoted, _ := jsontext.AppendQuote(nil, text)
		require.Equal(t, string(quoted), jsonwalk.Quote(text))
		require.Equal(t, decoded, jsonwalk.Unquote(jsonwalk.Quote(text)))
	})
}
