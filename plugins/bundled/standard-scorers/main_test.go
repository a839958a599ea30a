package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func scorers(t *testing.T, settings string) []sdk.Scorer {
	t.Helper()
	var plugin sdk.Plugin
	require.NoError(t, configure(&plugin, []byte(settings)))
	return plugin.Scorers
}

func score(all []sdk.Scorer, id, config string, run sdk.Run) sdk.Score {
	return all[slices.IndexFunc(all, func(s sdk.Scorer) bool { return s.ID == id })].Score(&run, []byte(config))
}

func TestEachCheckPassesFailsAndSkips(t *testing.T) {
	all, seen := scorers(t, `{}`), map[string]bool{}
	const skip = ""
	is := func(want, id, config string, run sdk.Run) {
		t.Helper()
		got := score(all, id, config, run)
		require.Equal(t, want, got.Label, got.Reason)
		require.Equal(t, want == skip, got.Skipped)
		require.Equal(t, want == "pass", got.Value == 1)
		require.NotEmpty(t, got.Reason)
		seen[id+want] = true
	}
	said := func(answer string) sdk.Run { return sdk.Run{Answer: answer} }
	called := func(calls ...sdk.ToolCall) sdk.Run { return sdk.Run{ToolCalls: calls} }

	is("pass", "answered", `{}`, said("Yes"))
	is("fail", "answered", `{}`, said(" \n"))
	is("pass", "no_errors", `{}`, sdk.Run{StepCount: 2})
	is("fail", "no_errors", `{}`, sdk.Run{StepCount: 2, ErrorCount: 1})
	is("pass", "exact_match", `{"expected":"ÉTÉ "}`, said(" été"))
	is("fail", "exact_match", `{"expected":"Yes","case_sensitive":true}`, said("yes"))
	is(skip, "exact_match", `{"expected":"Yes"}`, said(""))
	is("pass", "contains", `{"needle":"leeds"}`, said("At the Leeds depot"))
	is("fail", "contains", `{"needle":"York"}`, said("At the Leeds depot"))
	is(skip, "contains", `{"needle":" "}`, said("Anything"))
	is("pass", "json_valid", `{}`, said(` {"a": 1} `))
	is("fail", "json_valid", `{}`, said("```json\n{}\n```"))
	is("pass", "latency_budget", `{"max_ms":1500}`, sdk.Run{Ended: true, DurationMS: 1500})
	is("fail", "latency_budget", `{"max_ms":0}`, sdk.Run{Ended: true, DurationMS: 0.5})
	is(skip, "latency_budget", `{"max_ms":1500}`, sdk.Run{})
	is(skip, "latency_budget", `{"max_ms":"soon"}`, sdk.Run{Ended: true})
	is("pass", "cost_budget", `{"max_cost":0.01}`, sdk.Run{Cost: 0.01})
	is("fail", "cost_budget", `{"max_cost":0.01}`, sdk.Run{Cost: 0.02, UnpricedCalls: 1})
	is(skip, "cost_budget", `{"max_cost":0.01}`, sdk.Run{UnpricedCalls: 1})

	lookup := sdk.ToolCall{Name: "lookup", StepName: "execute_tool lookup", Kind: "tool_call", Status: "ok", Arguments: `{"a":1,"b":9007199254740993}`}
	reordered, other, hosted, failed := lookup, lookup, lookup, lookup
	reordered.Arguments, other.Arguments = `{"b":9007199254740993,"a":1}`, `{"a":1,"b":9007199254740992}`
	hosted.Kind, failed.Status = "provider_tool_call", "error"
	is("pass", "no_tool_loop", `{}`, called(lookup, other, hosted))
	is("fail", "no_tool_loop", `{}`, called(lookup, other, reordered))
	is("pass", "tool_efficiency", `{"max_tool_calls":1}`, called(lookup, hosted))
	is("fail", "tool_efficiency", `{"max_tool_calls":0}`, called(lookup))
	is("pass", "tool_succeeded", `{"tool_name":"lookup"}`, called(failed, hosted))
	is("pass", "tool_succeeded", `{"tool_name":"execute_tool lookup"}`, called(lookup))
	is("fail", "tool_succeeded", `{"tool_name":"lookup"}`, called(failed))

	is("pass", "not_a_refusal", `{}`, said("I can help"))
	is("fail", "not_a_refusal", `{}`, said("Sorry, I can’t help."))
	is("pass", "no_leaked_secret", `{}`, said("Write to [redacted email] about task-management-systems, 4bf92f3577b34da6a3ce929d0e0e4736"))
	is("fail", "no_leaked_secret", `{}`, said(`Use "pk-0123456789abc".`))
	is("fail", "no_leaked_secret", `{}`, said("Use aB3aB3aB3aB3aB3aB3aB3aB3aB3aB3aB"))
	is("fail", "no_leaked_secret", `{}`, said("Use [redacted api-key]"))

	steps := sdk.Run{Steps: []sdk.Step{{Name: "search", Kind: "retrieval"}, {Name: "check", Kind: "guardrail"}}}
	is("pass", "span_present", `{"span_kind":"guardrail"}`, steps)
	is("fail", "span_present", `{"span_kind":"guardrail","span_name":"search"}`, steps)

	require.Len(t, all, 13)
	for _, scorer := range all {
		require.True(t, scorer.OnDemand, "nothing is live by default")
		require.True(t, seen[scorer.ID+"pass"] && seen[scorer.ID+"fail"], scorer.ID)
		require.Equal(t, scorer.NeedsConfig, score(all, scorer.ID, `{}`, said("Yes")).Skipped, scorer.ID)
	}
}

func TestARequestsConfigIsLaidOverTheSettings(t *testing.T) {
	all := scorers(t, `{"live":["latency_budget"],"config":{"max_ms":100}}`)
	run := sdk.Run{Ended: true, DurationMS: 150}
	require.Equal(t, "pass", score(all, "latency_budget", `{"max_ms":200}`, run).Label)
	shared := score(all, "latency_budget", `{"for_another_plugin":1,"max_ms":200}`, run)
	require.Equal(t, "pass", shared.Label)
	require.Contains(t, shared.Reason, `ignored in config: unknown field "for_another_plugin"`)
	require.True(t, score(all, "latency_budget", `{"max_ms":"soon"}`, run).Skipped)
	require.Equal(t, "The run took 150 ms, with a budget of 100.", score(all, "latency_budget", `{}`, run).Reason)
	for _, scorer := range all {
		require.Equal(t, scorer.ID != "latency_budget", scorer.OnDemand)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	for settings, cause := range map[string]string{
		`{"live":["replied"]}`:    "live names replied",
		`{"live":["contains"]}`:   "needs config.needle",
		`{"alive":[]}`:            `"alive"`,
		`{"config":{"max_s":10}}`: `"max_s"`,
	} {
		require.ErrorContains(t, configure(new(sdk.Plugin), []byte(settings)), cause)
	}
}

func TestACheckSaysWhenItMayNotApply(t *testing.T) {
	all := scorers(t, `{}`)
	for answer, applies := range map[string]bool{
		"It is in Leeds.": false, "42": false, "[redacted email] is yours": false, "[1] See the policy": false,
		`{"a": 1`: true, `[1, 2]`: true, `[ {"a": 1},`: true, "```json\n{}\n```": true,
	} {
		require.Equal(t, !applies, score(all, "json_valid", `{}`, sdk.Run{Answer: answer}).IfNamed, answer)
	}
	require.True(t, score(all, "no_tool_loop", `{}`, sdk.Run{}).IfNamed)
	require.True(t, score(all, "answered", `{}`, sdk.Run{}).IfNamed)
	require.False(t, score(all, "answered", `{}`, sdk.Run{Question: "Where?"}).IfNamed)
}

func TestExactMatchPrefersTheRunsOwnExpectedAnswer(t *testing.T) {
	label := func(answer, expected string) string {
		return score(scorers(t, `{}`), "exact_match", `{"expected":"no"}`, sdk.Run{Answer: answer, Expected: expected}).Label
	}
	require.Equal(t, "pass", label("Yes", "yes"))
	require.Equal(t, "fail", label("no", "yes"))
	require.Equal(t, "pass", label(`{"a": [1, 2], "b": true}`, `{"b":true,"a":[1,2]}`))
	require.Equal(t, "fail", label(`{"a": 1}}`, `{"a":1}`))
}
