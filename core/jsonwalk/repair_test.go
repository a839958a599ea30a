package jsonwalk_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

const whole = `[{"role": "user", "n": [12, true], "text": "caf\u00e9\nwhy \"so\" \\"}, {"role": "assistant", "text": "because"}]`

func TestJSONThatIsCutAnywhereKeepsItsWords(t *testing.T) {
	for end := len(`[{`); end < len(whole); end++ {
		for _, mark := range []string{"", "...[truncated]"} {
			closed, ok := jsonwalk.CloseCut(whole[:end] + mark)
			require.True(t, ok, whole[:end]+mark)
			require.True(t, jsonwalk.IsDocument(closed), closed)
			require.Contains(t, closed, strings.Trim(mark, "."))
			for sent, kept := range map[string]string{"user": "user", `\u00e9\nwhy`: `é\nwhy`, "because": "because"} {
				require.True(t, !strings.Contains(whole[:end], sent) || strings.Contains(closed, kept), closed)
			}
		}
	}
	for _, text := range []string{whole, "[INFO] started", `{"score": NaN}`, `{"score": NaN, "a`, "{", "prose"} {
		_, ok := jsonwalk.CloseCut(text)
		require.False(t, ok, text)
	}
}

func TestPythonTextBecomesJSON(t *testing.T) {
	doc, ok := jsonwalk.FromPython(`{'a': "it's", 'b': (1,), 'c': [None, True, False], 'd': 'caf\xe9\n\'x\' "y"'}`)
	require.True(t, ok)
	require.Equal(t, `{"a":"it's","b":[1],"c":[null,true,false],"d":"café\n'x' \"y\""}`, doc)
	for _, text := range []string{"{'a': Usage(n=1)}", "['cut", "[see below]", ""} {
		_, ok := jsonwalk.FromPython(text)
		require.False(t, ok, text)
	}
}

func FuzzRepair(f *testing.F) {
	f.Add(whole[:50])
	f.Add(`{'a': (1,), 'b': None}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, repair := range []func(string) (string, bool){jsonwalk.CloseCut, jsonwalk.FromPython} {
			if doc, ok := repair(text); ok {
				require.True(t, jsonwalk.IsDocument(doc), doc)
			}
		}
	})
}
