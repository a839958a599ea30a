package cases_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpd/mcpd/core/decode/cases"
)

const table = "id,input,expected,metadata\n1,\"Où, \"\"ma\"\"\ncommande?\",42,\"{\"\"a\"\":1}\"\n2,$(true),,\n"

func TestFilesAsTheyAreSavedGiveTheSameCases(t *testing.T) {
	const want = `[{"id":"1","input":"Où, \"ma\"\ncommande?","expected":"42","metadata":{"a":1}},{"id":"2","input":"$(true)"}]`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain": table, "UTF-16": wide, "byte order mark": "\uFEFF" + table, "CRLF": strings.ReplaceAll(table, "\n", "\r\n"),
		"CR": strings.ReplaceAll(table, "\n", "\r"), "title and empty rows": "Our cases,,\n,,\n\n" + table + ",,,\n",
		"Markdown fence": "```csv\n" + table + "```\n",
		"semicolons":     "sep=;\nExpected; INPUT ;ID;Metadata;;\n42 ;\"Où, \"\"ma\"\"\ncommande?\";1;\"{\"\"a\"\":1}\";;\n;$(true);2\n",
		"array":          want,
		"lines":          `{"ID":1,"input":"Où, \"ma\"\ncommande?","expected":"42","metadata":{"a":1}}` + "\r\n\r\n" + `{"id":"2","input":"$(true)","expected":null}`,
	} {
		read, err := cases.Read(strings.NewReader(text))
		require.NoError(t, err, name)
		got, err := json.Marshal(read)
		require.NoError(t, err)
		require.JSONEq(t, want, string(got), name)
	}
}

func TestAnUnclearFileIsRefusedByItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "no line has the heading input",
		"input\n":                       "holds no case",
		"question,answer\na,b":          "no line has the heading input",
		"input,expcted\na,b":            `"expcted" is not one of`,
		"input\nyes, please":            "line 2 has text in column 2",
		"id,input\n1,a\n\n1,b":          "line 4 has the same id as line 2",
		"input,expected\n,b":            "line 2 has no input",
		"input,metadata\na,refund":      "line 2: metadata is a JSON object",
		"input\n\"never closed\na":      "line 2",
		"input\ncaf\xe9":                "not UTF-8",
		"{\"input\":1}\n{\"input\":":    "line 2 is not JSON",
		"{\"input\":1}\n{\"output\":1}": `line 2: "output" is not one of`,
	} {
		_, err := cases.Read(strings.NewReader(text))
		require.ErrorContains(t, err, want, "%q", text)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(table)
	f.Add(`[{"input":"a"}] {"input":[1]}`)
	f.Fuzz(func(t *testing.T, text string) {
		read, err := cases.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, c := range read {
			require.False(t, c.Input.IsZero())
		}
	})
}
