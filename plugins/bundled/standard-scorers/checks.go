package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

var checks = []check{{
	id: "answered", passesWhen: "the answer is not blank", reads: sdk.Reads{sdk.Question, sdk.Answer},
	judge: func(run *sdk.Run, _ *config) sdk.Score {
		answered := strings.TrimSpace(run.Answer) != ""
		score := either(answered, "The run has an answer.", "The run has no answer.")
		score.IfNamed = !answered && run.Question == "" // its sender may record no text at all
		return score
	},
}, {
	id: "no_errors", passesWhen: "no step failed",
	judge: func(run *sdk.Run, _ *config) sdk.Score {
		return sdk.PassIf(run.ErrorCount == 0,
			strconv.Itoa(run.ErrorCount)+" of "+count(run.StepCount, "step")+" failed.")
	},
}, {
	id: "exact_match", passesWhen: "the answer equals the expected one", reads: sdk.Reads{sdk.Answer},
	needs: "expected", has: func(c *config) bool { return c.Expected != nil },
	judge: ofAnswer(func(answer string, c *config) sdk.Score {
		return either(c.fold(canonical(answer)) == c.fold(canonical(*c.Expected)),
			"The answer is the expected one.", "The answer differs from the expected one.")
	}),
}, {
	id: "contains", passesWhen: "the answer includes config.needle", reads: sdk.Reads{sdk.Answer},
	needs: "needle", has: func(c *config) bool { return c.Needle != nil && c.fold(*c.Needle) != "" },
	judge: ofAnswer(func(answer string, c *config) sdk.Score {
		needle := `"` + strings.TrimSpace(*c.Needle) + `".`
		return either(strings.Contains(c.fold(answer), c.fold(*c.Needle)),
			"The answer includes "+needle, "The answer does not include "+needle)
	}),
}, {
	id: "json_valid", passesWhen: "the answer is JSON", reads: sdk.Reads{sdk.Answer},
	judge: ofAnswer(func(answer string, _ *config) sdk.Score {
		score := either(json.Valid([]byte(answer)), "The answer is JSON.", "The answer is not JSON.")
		score.IfNamed = !meantAsJSON(answer)
		return score
	}),
}, {
	id: "latency_budget", passesWhen: "the root step took at most config.max_ms",
	needs: "max_ms", has: func(c *config) bool { return c.MaxMS != nil },
	judge: func(run *sdk.Run, c *config) sdk.Score {
		if !run.Ended {
			return sdk.Skip("the root step has not ended")
		}
		return sdk.PassIf(run.DurationMS <= *c.MaxMS,
			"The run took "+number(run.DurationMS)+" ms, with a budget of "+number(*c.MaxMS)+".")
	},
}, {
	id: "cost_budget", passesWhen: "the run cost at most config.max_cost, in US dollars",
	needs: "max_cost", has: func(c *config) bool { return c.MaxCost != nil },
	judge: func(run *sdk.Run, c *config) sdk.Score {
		if run.UnpricedCalls > 0 && run.Cost <= *c.MaxCost {
			return sdk.Skip("the run has " + count(run.UnpricedCalls, "call") + " without a price")
		}
		return sdk.PassIf(run.Cost <= *c.MaxCost,
			"The run cost $"+number(run.Cost)+", with a budget of $"+number(*c.MaxCost)+".")
	},
}, {
	id: "no_tool_loop", passesWhen: "no tool is called twice with the same arguments", reads: sdk.Reads{sdk.ToolCalls},
	judge: func(run *sdk.Run, _ *config) sdk.Score {
		seen := map[[2]string]bool{}
		for _, call := range ownCalls(run) {
			key := [2]string{call.Name, canonical(call.Arguments)}
			if seen[key] {
				return sdk.PassIf(false, call.Name+" was called again with the same arguments.")
			}
			seen[key] = true
		}
		score := sdk.PassIf(true, "No call was repeated.")
		score.IfNamed = len(seen) == 0
		return score
	},
}, {
	id: "tool_efficiency", passesWhen: "there are at most config.max_tool_calls tool calls", reads: sdk.Reads{sdk.ToolCalls},
	needs: "max_tool_calls", has: func(c *config) bool { return c.MaxToolCalls != nil },
	judge: func(run *sdk.Run, c *config) sdk.Score {
		calls := len(ownCalls(run))
		return sdk.PassIf(calls <= *c.MaxToolCalls,
			"The run made "+count(calls, "tool call")+", with a budget of "+strconv.Itoa(*c.MaxToolCalls)+".")
	},
}, {
	id: "not_a_refusal", passesWhen: "the answer has none of eight English phrases of refusal", reads: sdk.Reads{sdk.Answer},
	judge: ofAnswer(func(answer string, _ *config) sdk.Score {
		answer = strings.ReplaceAll(strings.ToLower(answer), "’", "'")
		for _, phrase := range refusals {
			if strings.Contains(answer, phrase) {
				return sdk.PassIf(false, `The answer says "`+phrase+`".`)
			}
		}
		return sdk.PassIf(true, "The answer has no phrase of refusal.")
	}),
}, {
	id: "no_leaked_secret", passesWhen: "the answer has nothing that looks like a key, or was redacted as one",
	reads: sdk.Reads{sdk.Answer},
	judge: ofAnswer(func(answer string, _ *config) sdk.Score {
		if rule := redactedSecret(answer); rule != "" {
			return sdk.PassIf(false, "The answer held a secret, which the rule "+rule+" redacted.")
		}
		return either(!holdsSecret(answer),
			"Nothing in the answer looks like a key.", "A word of the answer looks like a key.")
	}),
}, {
	id: "span_present", passesWhen: "a step has config.span_kind, config.span_name, or both", reads: sdk.Reads{sdk.Steps},
	needs: "span_kind or config.span_name", has: func(c *config) bool { return c.SpanKind != "" || c.SpanName != "" },
	judge: func(run *sdk.Run, c *config) sdk.Score {
		sought := strings.TrimSpace(c.SpanKind + " step " + c.SpanName)
		return either(slices.ContainsFunc(run.Steps, func(s sdk.Step) bool {
			return (c.SpanKind == "" || s.Kind == c.SpanKind) && (c.SpanName == "" || s.Name == c.SpanName)
		}), "The run has the "+sought+".", "The run has no "+sought+".")
	},
}, {
	id: "tool_succeeded", passesWhen: "a call of config.tool_name ended well", reads: sdk.Reads{sdk.ToolCalls},
	needs: "tool_name", has: func(c *config) bool { return c.ToolName != "" },
	judge: func(run *sdk.Run, c *config) sdk.Score {
		return either(slices.ContainsFunc(run.ToolCalls, func(call sdk.ToolCall) bool {
			return (call.Name == c.ToolName || call.StepName == c.ToolName) && call.Status == "ok"
		}), "A call of "+c.ToolName+" succeeded.", "No step shows a call of "+c.ToolName+" that succeeded.")
	},
}}

var refusals = []string{
	"i cannot help", "i can't help", "i'm unable to", "i am unable to", "as an ai language model",
	"i cannot provide", "i can't provide", "i don't have access",
}

func either(ok bool, pass, fail string) sdk.Score {
	if ok {
		return sdk.PassIf(true, pass)
	}
	return sdk.PassIf(false, fail)
}

func ofAnswer(judge func(answer string, c *config) sdk.Score) func(*sdk.Run, *config) sdk.Score {
	return func(run *sdk.Run, c *config) sdk.Score {
		if strings.TrimSpace(run.Answer) == "" {
			return sdk.Skip("the run has no answer")
		}
		return judge(run.Answer, c)
	}
}

func (c *config) fold(text string) string {
	if text = strings.TrimSpace(text); c.CaseSensitive {
		return text
	}
	return strings.ToLower(text)
}

// ownCalls leaves out the tools that the provider ran, which the agent does not control.
func ownCalls(run *sdk.Run) []sdk.ToolCall {
	return slices.DeleteFunc(slices.Clone(run.ToolCalls),
		func(call sdk.ToolCall) bool { return call.Kind == "provider_tool_call" })
}

// meantAsJSON tells an attempt at JSON from prose, which may start with a link, a note or a redaction's marker.
func meantAsJSON(answer string) bool {
	answer = strings.TrimSpace(answer)
	if items, isList := strings.CutPrefix(answer, "["); isList {
		return json.Valid([]byte(answer)) || strings.IndexAny(strings.TrimSpace(items), `{["`) == 0
	}
	return strings.HasPrefix(answer, "{") || strings.HasPrefix(answer, "```json")
}

// canonical makes JSON objects and arrays equal that differ only in spaces and the order of keys.
func canonical(text string) string {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	if strings.IndexAny(strings.TrimSpace(text), "{[") != 0 || !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return text
	}
	sorted, _ := json.Marshal(value) // it was JSON a moment ago
	return string(sorted)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// number hides the noise in the last digits of a sum.
func number(value float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', 8, 64), "0"), ".")
}
