package main

var (
	yesIsGood = map[string]float64{"yes": 1, "no": 0}

	usualScorer = scorerSettings{
		asking:  asking{Reads: []string{"system_prompt", "question", "tool_calls", "documents", "answer"}},
		Choices: yesIsGood,
	}
	usualStepScorer = scorerSettings{asking: asking{Reads: []string{"question"}}, Choices: yesIsGood}
)

// ready holds the questions that a scorer can take by name. In each, 1 is the good outcome.
var ready = map[string]scorerSettings{
	"groundedness": {
		asking: asking{
			Question: "Is every statement of fact in the answer backed by the documents or by the results of the " +
				"tool calls? Greetings, apologies and saying that something is unknown need no backing. " +
				"Do not use what you know yourself: a statement that is true but not backed means no.",
			Reads: []string{"question", "tool_calls", "documents", "answer"},
			needs: []string{"documents", "answer"},
		},
		Choices: yesIsGood,
	},
	"relevance": {
		asking: asking{
			Question: "Does the answer deal with what the question asks? Read the question in the light of the " +
				"history, if there is one. Asking for a detail that is needed counts as dealing with it. " +
				"Leave aside whether the answer is true.",
			Reads: []string{"history", "question", "answer"},
			needs: []string{"question", "answer"},
		},
		Choices: yesIsGood,
	},
	"correctness": {
		asking: asking{
			Question: "Does the answer say what the expected answer says? Wording, order and harmless additions do " +
				"not matter. Leaving out one of its facts, or contradicting one, means no.",
			Reads: []string{"question", "expected", "answer"},
			needs: []string{"answer"},
		},
		Choices:  yesIsGood,
		OnDemand: true, // only a request can bring the expected answer
	},
	"frustration": {
		asking: asking{
			Question: "Is the user frustrated in their latest message, which is the question? Signs are anger, " +
				"sarcasm, having to repeat a request from the history, giving up, and demanding a person. " +
				"Calmly reporting a problem is not frustration.",
			Reads: []string{"history", "question"},
			needs: []string{"question"},
		},
		Choices: map[string]float64{"no": 1, "yes": 0},
	},
}
