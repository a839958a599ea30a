package sdk

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func ask(hits ...wire.Hit) (status byte, rest string) {
	reply := registered.answer(nil, (*Plugin).redact, string(wire.Append(nil, new(wire.Hits(hits)))))
	return reply[0], string(reply[1:])
}

func TestCheckFiltersHitsAndFindNarrowsThem(t *testing.T) {
	isReal := func(hit Hit) bool { return !strings.HasSuffix(hit.Before, "e.g. ") }
	Register(Plugin{Rules: []Rule{
		{Check: isReal},
		{Check: isReal, Find: func(hit Hit) []Range { return []Range{{Start: len("EMP-"), End: len(hit.Text)}} }},
	}})
	status, record := ask(wire.Hit{Text: "EMP-1"}, wire.Hit{Rule: 1, Before: "e.g. ", Text: "EMP-2"}, wire.Hit{Rule: 1, Text: "EMP-34"})
	require.EqualValues(t, wire.StatusOK, status)
	var verdict wire.Verdict
	require.NoError(t, wire.Decode(record, &verdict))
	require.Equal(t, wire.Verdict{Checked: 3, Edits: []wire.Edit{{End: 5}, {Hit: 2, Start: 4, End: 6}}}, verdict)
}

func TestAPanicFailsTheCallAndNotTheModule(t *testing.T) {
	Register(Plugin{Rules: []Rule{{Check: func(hit Hit) bool { return hit.Text[1] == 'x' }}}})
	status, message := ask(wire.Hit{Text: "a"})
	require.EqualValues(t, wire.StatusFailed, status)
	require.Contains(t, message, "panic: runtime error: index out of range")
	status, _ = ask(wire.Hit{Text: "ab"})
	require.EqualValues(t, wire.StatusOK, status)
}
