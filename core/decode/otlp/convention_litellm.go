package otlp

import (
	"strings"

	"github.com/mcpd/mcpd/core"
)

const liteLLMUsage = "metadata.usage_object"

// liteLLM adds to genAI. Its counts are inclusive, and it sends its own cost. The Python text on its
// raw_gen_ai_request spans repeats their parents, and stays among the attributes.
var liteLLM = convention{
	keys: map[slot][]string{
		userID:   {"llm.user", "metadata.user_api_key_end_user_id"},
		telltale: {liteLLMUsage},
	},
	adjust: func(a *attributes, _ *core.Span) {
		eachNumber(pythonToJSON.Replace(a.find(liteLLMUsage).text()), func(path string, count float64) {
			if s := providerUsage[path]; s > totalTokens {
				a.supply(s, numberValue(count))
			}
		})
	},
}

// pythonToJSON is enough for a dict that holds nothing but counts.
var pythonToJSON = strings.NewReplacer("'", `"`, "None", "null", "True", "true", "False", "false")
