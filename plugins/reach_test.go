package plugins_test

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// expectAll checks samples that are written as those of samplesBySyntax are.
func expectAll(t *testing.T, samples ...string) {
	t.Helper()
	set := standard(t, "{}").Snapshot()
	for _, sample := range samples {
		expectRedaction(t, set, fillIn.Replace(sample))
	}
}

func TestUnclosedBracketsHideNothingThatFollowsThem(t *testing.T) {
	var samples []string
	for _, count := range []int{limits.Nesting - 2, limits.Nesting, 250, 3*limits.Nesting/2 - 1, 5000} {
		for _, bracket := range []string{"[", "{", "so :( "} {
			lead := strings.Repeat(bracket, count)
			samples = append(samples,
				lead+`{"columns":["user","password"],"rows":[["ana","«password:abc»"]]}`,
				lead+`{"data":{"url":"«secret:YWJj»"},"kind":"Secret"}`,
				lead+`{"args":["-p«password:PW»"],"command":"mysql"}`,
				lead+`{"columns":["user","city"],"rows":[["ana","Leeds"]]}`,
			)
		}
	}
	expectAll(t, samples...)
}

// nestedBlocks opens blocks of secrets in YAML, each inside the one before.
func nestedBlocks(count int) (yaml string) {
	for depth := range count {
		yaml += strings.Repeat(" ", depth) + "secrets:\n"
	}
	return yaml
}

func TestNestedBlocksAreMaskedAtEveryDepth(t *testing.T) {
	expectAll(t,
		nestedBlocks(20)+strings.Repeat(" ", 20)+"db: «secret:PW»\n  mail: «secret:PW»\nhost: db01x",
		"secrets:\n  a: «secret:PW»\nsecrets:\n  b: «secret:PW»\n",
		"secret_store:\n  secrets:\n    db: «secret:PW»\n  host: db01x\n",
	)
}

func TestALongNameCountsWhereverItsWordStands(t *testing.T) {
	pipeline, _ := plugintest.Pipeline(t, standard(t, "{}"))
	for _, count := range []int{17, 60} {
		words := strings.Repeat("billing_", count)
		for _, name := range []string{words + "password", "password_" + words + "eu", words + "password_" + words + "eu"} {
			for _, form := range []string{
				"NAME=«password:PW»", "{'NAME': '«password:PW»'}", "<NAME>«password:PW»</NAME>", "NAME: |\n  «password:PW»",
				`{"NAME":"«password:PW»"}`, `{"name":"NAME","value":"«password:PW»"}`, `[["NAME","«password:PW»"]]`,
				`{"value":"«password:PW»","name":"NAME"}`, `{"columns":["id","NAME"],"rows":[[1,"«password:PW»"]]}`,
			} {
				sample := strings.ReplaceAll(form, "NAME", name)
				expectAll(t, sample)
				requireMasked(t, pipeline, marked.ReplaceAllString(sample, "$2"))
			}
		}
		expectAll(t, `{"password_`+words+`policy":"strict2024"}`, `["`+strings.Repeat(noise, count/4)+`_key","HEX"]`)
	}
}

func TestALabelOfManyWordsNamesASecret(t *testing.T) {
	const label = "Your new temporary account password"
	expectAll(t,
		label+" is: «password:PW»", label+" is:\n\n  «password:PW»\n", label+":\n\n«password:PW»\n",
		"The password for your new temporary admin account is: «password:PW»",
		"Password for your new temporary admin account: «password:PW»",
		"It's true that the new account password's «password:PW»",
		"Sent {'"+label+"': '«password:PW»'}", "Sent {'label': '"+label+"', 'value': '«password:PW»'}",
		`{"label":"`+label+`","value":"«password:PW»"}`, `{"label":"`+label+` is:","text":"«password:PW»"}`,
		`[["`+label+`","«password:PW»"]]`, `{"columns":["user","`+label+`"],"rows":[["ana","«password:PW»"]]}`,

		label+" is:\n\nsent by post", "{'"+label+"': 'Votre mot de passe'}",
		`{"label":"How to change your account password","value":"faq-12"}`,
		`["I have lost my account password","order12345"]`,
		`{"name":"Harry Potter and the Chamber of Secrets","value":"A fine book"}`,
	)
}
