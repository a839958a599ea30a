package plugins_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// asStored returns a step's input each time that it is sent: new, known to be clean by itself, and kept.
func asStored(t *testing.T, pipeline *ingest.Pipeline, sent string) (inputs [3]core.Payload) {
	for i := range inputs {
		batch := &core.Batch{Spans: []core.Span{{Input: core.SentPayload(sent)}}}
		require.NoError(t, pipeline.Redact(t.Context(), batch))
		inputs[i] = batch.Spans[0].Input
	}
	return inputs
}

// requireMasked takes a payload in which PW is a secret, LONG a long one, and DIR a long path.
func requireMasked(t *testing.T, pipeline *ingest.Pipeline, sent string) {
	t.Helper()
	const secret = "Tr0ub4dor9x"
	fill := strings.NewReplacer("PW", secret, "LONG", strings.Repeat(secret+"-", 30), "DIR", strings.Repeat("/dir", 70))
	for _, input := range asStored(t, pipeline, fill.Replace(sent)) {
		require.NotContains(t, input.JSON(), secret, sent)
	}
}

func TestCuttingAPayloadPartsNoSecretFromWhatGivesItAway(t *testing.T) {
	pipeline, _ := plugintest.Pipeline(t, standard(t, "{}"))
	for _, sent := range []string{
		`{"data":{"ca.crt":"LONG"},"kind":"Secret"}`,
		`{"rows":[["a","LONG"]],"columns":[{"name":"user","type":"varchar"},{"name":"password","type":"varchar"}]}`,
		`{"schema":{"fields":[{"name":"password"}]},"rows":[{"f":[{"v":"LONG"}]}]}`,
		`[["user","password"],["a","LONG"]]`,
		`[{"columns":["user","password"]},{"rows":[["ana","PW"],["bo","x"]]}]`,
		`[{"header": {"columns": ["user", "password"]}}, {"row": ["ana", "PW"]}]`,
		`[{"metadata":{"rowType":{"fields":[{"name":"user"},{"name":"password"}]}}},{"values":["ana","PW"]}]`,
		`{"tables":[{"name":"users","columns":["user","password"]}],"rows":[["ana","PW"]]}`,
		`{"process.command_args":["docker","login","-u","AWS","-p","LONG","registry.example.org"]}`,
		`["curl","-u","ana:LONG","https://example.org"]`,
		`["mysql","-pLONG"]`,
		`{"command":"mysql","args":["-uroot","-pLONG"]}`,
		`{"command":"DIR/mysql","args":["-uroot","-pPW"]}`,
		`{"selector":"#password","text":"LONG"}`,
		`{"element":"Password field","text":"LONG"}`,
	} {
		requireMasked(t, pipeline, sent)
	}
}

func TestASecretGoesWhateverTheSizeOfWhatIsAroundIt(t *testing.T) {
	pipeline, _ := plugintest.Pipeline(t, standard(t, "{}"))
	for _, sent := range []string{
		"| Host name | db |\n| Password  | PW |",
		" db_password   | PW\n",
		`{"element":"Password field in login form","text":"PW"}`,
		`{"element":"Password field in login form","text":"LONG"}`,
		`{"element":"Password textbox","text":"PW"}`,
		`{"selector":"#login > form > input#password","value":"PW"}`,
		`[["Name","Date of last successful login","Password"],["ana","today","PW"]]`,
		"secrets:\n" + strings.Repeat("  service_db: PW\n", 60),
		"secrets:\n  db: LONGLONGLONGLONG\n",
		"- value: LONG\n  name: DB_PASSWORD",
		`{"args":["-uroot","-pPW"],"cwd":"/home/ana/projects/shop/services/billing/db","command":"mysql"}`,
		`{"args":["-pPW"],"cwd":"DIR","command":"mysql"}`,
		`Tool call: args=['-uroot', '-pPW'], command='mysql'`,
		"args=['-l'], command='ls'\nargs=['-pPW'], command='mysql'",
		"command='ls', args=['-l']\ncommand='mysql', args=['-pPW']\ncommand='pwd'",
		strings.Repeat("n=1 ", 3000) + `args=["-pPW"], command="mysql"`,
		`{"selector":"` + strings.Repeat("div.wrapper > ", 20) + `input#password","value":"PW"}`,
		`{"selector":"` + strings.Repeat("div.wrapper > ", 20) + `input#password","text":"PW"}`,
		`{"args":["-pPW"],"command":"/opt/homebrew/Cellar/mysql-client@8.0/8.0.36_1/bin/mysql"}`,
		"INSERT INTO t (a, aws_secret_access_key) VALUES (1,'PW')",
		"user,db_password\nana,PW\n",
	} {
		requireMasked(t, pipeline, sent)
	}
}

func TestEverySampleIsRedactedAlikeWholeAndCut(t *testing.T) {
	host := standard(t, "{}")
	pipeline, _ := plugintest.Pipeline(t, host)
	compared := 0
	for _, samples := range samplesBySyntax {
		for _, sample := range samples {
			for _, longer := range []string{"", strings.Repeat(noise, 8)} {
				doc, isJSON := jsonwalk.Compact(marked.ReplaceAllString(fillIn.Replace(sample), "${2}"+longer))
				if !isJSON {
					continue
				}
				for _, sent := range []string{doc, `{"result":` + doc + `}`, `[{"content":` + jsonwalk.Quote(doc) + `}]`} {
					whole := []string{sent}
					require.NoError(t, redact(t, host.Rules(), whole))
					for _, input := range asStored(t, pipeline, sent) {
						require.Equal(t, whole[0], input.JSON())
					}
					compared++
				}
			}
		}
	}
	require.Greater(t, compared, 100)
}

func TestAnOrdinaryHistoryIsStillCut(t *testing.T) {
	pipeline, _ := plugintest.Pipeline(t, standard(t, "{}"))
	fill := strings.NewReplacer("LONG", strings.Repeat("be kind ", 40), "SAID", `{"role":"user","content":"where is it?"}`)
	for _, sent := range []string{
		`{"system":"- LONG","messages":[SAID]}`,
		`{"system":"---\nLONG","stop":["---","-- "],"messages":[SAID]}`,
		`{"server":{"command":"npx","args":["-y","files"]},"messages":[SAID]}`,
		`{"listing":"-rw-r--r-- LONG","messages":[SAID]}`,
		`{"command":"LONG","messages":[SAID]}`,
		`{"name":"greeting","text":"LONG","messages":[SAID]}`,
		`[SAID,{"role":"tool","result":{"columns":["user","password"],"rows":[["ana","x"]]}}]`,
		`[SAID,{"role":"tool","result":{"columns":["city","count"]}}]`,
		`[SAID,{"role":"tool","args":{"fields":["name","email"]}}]`,
		`[SAID,{"role":"tool","args":{"columns":["id","phone"]}},{"columns":["id","phone"],"rows":[[1,"x"]]}]`,
	} {
		for _, input := range asStored(t, pipeline, fill.Replace(sent)) {
			require.Greater(t, len(input.Parts()), 1, sent)
		}
	}
}
