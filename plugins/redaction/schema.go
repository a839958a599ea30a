package redaction

import (
	"regexp"
	"slices"
	"strings"
)

// A tool's JSON Schema has a parameter's name as a key, but beneath it a description and no value.

var (
	// schemaMaps hold schemas by name.
	schemaMaps = []string{"properties", "parameters", "$defs", "definitions"}
	// schemaWords leave out default, const, enum and examples, which do hold values.
	schemaWords = strings.Fields(
		"type title description format pattern required $ref minLength maxLength minimum maximum minItems maxItems",
	)

	// printedSchema is such a description in text that is nearly JSON.
	printedSchema = regexp.MustCompile(
		`^\{(?:\s*["'](?:type|title|description|format|pattern)["']\s*:\s*(?:"[^"]*"|'[^']*')\s*,?)+\s*\}$`,
	)
)

// described is the meaning of one of schemaWords in a parameter's schema. The keys above do not mask
// the text directly beneath it, though patterns still apply.
var described = &meaning{}

// inSchema reports whether some key masks what lies here, and all that do are names of parameters.
// keys are the innermost of the keys that j.beneath stands for.
func (j *job) inSchema(keys []string) (masked bool) {
	outer := len(j.beneath) - len(keys)
	for i, m := range j.beneath {
		if m == nil || len(m.masks) == 0 {
			continue
		}
		if i <= outer || !slices.Contains(schemaMaps, keys[i-outer-1]) {
			return false
		}
		masked = true
	}
	return masked
}

func (j *job) isDescribed() bool {
	return len(j.beneath) > 0 && j.beneath[len(j.beneath)-1] == described
}
