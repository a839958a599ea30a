package plugins_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// A sample marks what must go as «rule:text». The keys are made up, and joined from parts so that
// secret scanners leave this file alone.
var (
	marked = regexp.MustCompile(`(?s)«([\w-]+):(.*?)»`)
	noise  = "q7Rw2xLk9ZpT4vNc8BmY3sHd6FgJ1aUe5oKi0tXz"
	jwt    = "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbmEifQ." + noise
	pemTop = "-----BEGIN RSA " + "PRIVATE KEY-----"
)

var standardSamples = map[string][]string{
	"email": {
		"Write to «email:ana@example.org».", "<«email:Ana.Lopez+news@mail.example.co.uk»>", "«email:sean.o'brien@example.ie»",
		"«email:josé.núñez@correo.españa.es», «email:иван@пример.рф»", "请联系«email:li@example.cn»谢谢",
		"https://example.com/u?to=«email:ana%40example.org»&x=1", "mailto:«email:ana@example.org»", "'«email:ana@example.org»'",
		"https://example.com,«email:ana@example.org»", "«email:ana@example.org»(work)", "«email:ana@example.org.txt»",
		"logo@2x.png", "git@github.com:acme/site.git", "npm i react@18.2.0 @types/node", "jquery@3.7.1.min.js", "meet @ 5.30pm",
		"y = w@np.array(x)", "@app.route", `code:\n@app.route`, "ssh://deploy@build.example.com/repo", "root@localhost",
	},
	"card": {
		"Pay with «card:4111111111111111».", "«card:4111 1111 1111 1111» 12/27", "«card:5555-5555-5555-4444»", "«card:3782 822463 10005»",
		"in 2024 «card:4242 4242 4242 4242» 123", "«card:4111111111111111» «card:5555555555554444»", "卡号«card:6200000000000005»。",
		"«card:4111\u00a01111\u00a01111\u00a01111»", "card «card:4222222222222»", "No.«card:2223003122003222»", "«card:30569309025904»",
		"4111111111111112", "1715789012348", "1715789012345678903", "0.4111111111111111", "ab4111111111111111", "4111111111111111ff",
		"41111111111111110000", "barcode 4222222222222", "12345678-4111-1111-1111-111111111111", "9111111111111110", "credit_card_4421486",
	},
	"iban": {
		"To «iban:DE89370400440532013000».", "«iban:GB82 WEST 1234 5698 7654 32» and so on", "«iban:fr14 2004 1010 0505 0001 3m02 606»",
		"«iban:BE68 5390 0754 7034» «iban:BE68 5390 0754 7034»",
		"DE89370400440532013001", "DE8937040044053201300", "XX89370400440532013000", "span be68539007547034", "flight AT136 on May 15",
		"at44 or so we left for rom",
	},
	"phone": {
		"Ring «phone:+44 20 7946 0958».", "«phone:+1 (415) 555-2671» 2024", "«phone:+33.6.12.34.56.78»", "«phone:+4915123456789»", "«phone:+1-555-0100»",
		"My phone number is «phone:415-555-2671».", "Tél : «phone:06 12 34 56 78»", "mobile «phone:07911 123456»", "手机号是«phone:13812345678»",
		"call me on «phone:(415) 555-2671»", "phone=«phone:4155552671»",
		"order 415-555-2671", "the hotel's booking 4155552671", "2024-05-15T10:00:00+01:00", "x+12345678901", "+37.77492950", "+1000000000",
		"+2024-05-15 10:00 started", "by phone on 05/15/2024 10:30", "tool call at 1715789012", "5 +12345",
	},
	"ssn": {
		"My SSN is «ssn:123-45-6789».", "social security number: «ssn:123456789»", "user_ssn=«ssn:123 45 6789»",
		"part 123-45-6789", "SSN 000-12-3456", "SSN is asked for on the form, which you will find behind the second door; 123-45-6789",
	},
	"nir": {
		"numéro de sécurité sociale : «nir:2 55 08 14 168 025 38»", "NIR «nir:255081416802538»", "n° de sécu «nir:1 85 05 2A 006 084»",
		"NIR 255081416802539", "colis 255081416802538", "à venir 1715789012345",
	},
	"private-key": {
		"Key: «private-key:" + pemTop + "\n" + noise + "\nab==\n-----END RSA PRIVATE KEY-----» thanks",
		"«private-key:" + pemTop + "\n" + noise + "\n" + noise + "\nMIIE»", "«private-key:" + pemTop + `\n` + noise + `\n` + noise + "»... (cut)",
		"The file starts with " + pemTop + " and so on.", "-----BEGIN PUBLIC KEY-----\n" + noise + "\n-----END PUBLIC KEY-----",
	},
	"jwt": {
		"GET /me «jwt:" + jwt + "».", "Bearer «jwt:" + jwt + "»", "?t%3D«jwt:" + jwt + "»", "«jwt:eyJhbGciOiJub25lIn0.e30.c2ln»",
		"eyJhbGciOiJIUzI1NiJ9.json", "monkeyJumpsOver.fences.daily",
	},
	"aws-key":      {"id «aws-key:AKIA" + "IOSFODNN7EXAMPLE».", "AKIA123", "EURASIAIOSFODNN7EXAMPLE"},
	"github-token": {"«github-token:ghp_" + noise + "»", "«github-token:github_pat_" + noise + "»", "ghp_short"},
	"google-key":   {"key=«google-key:AIza" + noise[:35] + "»&q=1", "AIzaShort"},
	"slack-token": {
		"«slack-token:xoxb-" + "1234-5678-" + noise + "»", "https://hooks.slack.com/services/«slack-token:T01/B02/" + noise + "»",
		"xoxo-love-you-always", "xoxb-your-token",
	},
	"api-key": {
		"Use «api-key:sk-" + noise + "».", "«api-key:sk-ant-api03-" + noise + "_-AA»", "«api-key:sk_live_" + noise + "»", "«api-key:hf_" + noise + "»",
		"«api-key:sk-" + "abcdefghijklmnopqrstuvwxyz»", "X-Api-Key: «api-key:3f9a1c»", "?api_key=«api-key:abcdef»&page=2",
		"sk-learn-compatible-estimators", "task-" + noise, "risk-assessment-2024-final-version", `api_key="YOUR_API_KEY"`,
		"client = Client(api_key=api_key)", `api_key = os.environ["KEY"]`, "Get an API key: go to the settings",
	},
	"bearer-token": {
		"sent Bearer «bearer-token:" + noise + "».", "Authorization: Basic «bearer-token:YW5hOmh1bnRlcjI=»", "authorization: Bearer «bearer-token:abc123»",
		"the bearer responsibilities", "Bearer responsibilities are listed", "Bearer YOUR_ACCESS_TOKEN_HERE", "Authorization: Bearer <token>", "Authorization: Basic authentication is old",
	},
	"url-password": {
		"postgres://«url-password:app:hunter2»@db.example.com:5432/x", "redis://«url-password::p@ss#1»@10.0.0.1",
		"postgres://app:${DB_PASSWORD}@db/x", "https://example.com:8443/a@b", "http://localhost:8080",
	},
	"password": {
		"password=«password:hunter2»", "DB_PASSWORD=«password:swordfish» ./run", "Password: «password:swordfish»\nNext", "**Password:** «password:Tr0ub4dor&3»",
		`password = "«password:correct horse»"`, "Server=db;Pwd=«password:abc»;Port=1", "my password is «password:hunter2», thanks", "--password «password:s3cret» -v",
		"<password>«password:abc»</password>", "?password=«password:a1b»&access_token=«access-token:c2d»&x=1", "User(password='«password:abc»')",
		"password=xxx&" + strings.Repeat("password=«password:a&1»;", 12),
		"my password is wrong", "Reset your password: open the settings", "password: str", `password = input("Password: ")`, "self.password = password",
		"if password == other:", "connect(password=given, port=1)", "password = form.password.data", "password: ********", "password=${PASSWORD}",
		"the password is case-sensitive", `print("Password: " + name + "!")`, `getpass("Passphrase: ").encode('utf-8')`,
		"password = ''.join(letters)", "curl -s -u ana:«password:hunter2» https://example.com", "curl -u ana:$PASSWORD x", "docker run -u app:staff x",
	},
	"access-token": {
		"refresh_token=«access-token:abc.def-1»", "GITLAB_TOKEN=«access-token:" + noise + "»", "&X-Amz-Signature=«access-token:9f86d081884c7d659a2feaa0c55a»",
		"max_tokens=4096", "token = tokenizer.next_token_in_the_stream", "input_tokens: 123456789",
	},
	"secret": {
		"client_secret=«secret:abc123»", "aws_secret_access_key = «secret:wJalr/" + noise + "»",
		"Here is the secret: always salt the water.", "secretary: Ana", "Cookie: «secret:sid=a1b2; theme=dark»\nHost: x", "Best cookie: chocolate chip",
	},
}

func standard(t testing.TB, settings string) *plugins.Host {
	t.Helper()
	return plugintest.Open(t, plugins.Config{Settings: map[string]jsontext.Value{"standard-redaction": []byte(settings)}})
}

// expectRedaction checks a sample, and that its result is left alone.
func expectRedaction(t *testing.T, set *plugins.Set, sample string) {
	t.Helper()
	want := marked.ReplaceAllString(sample, "[redacted $1]")
	for _, text := range []string{marked.ReplaceAllString(sample, "$2"), want} {
		got, _, err := set.DryRun(t.Context(), text)
		require.NoError(t, err)
		if got != want {
			t.Errorf("from %q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestStandardRedaction(t *testing.T) {
	set := standard(t, "{}").Snapshot()
	for _, rule := range set.Named("standard-redaction").Rules {
		samples := standardSamples[rule.Name]
		require.True(t, slices.ContainsFunc(samples, func(s string) bool { return strings.Contains(s, "«"+rule.Name+":") }), "%s has no true sample", rule.Name)
		require.True(t, slices.ContainsFunc(samples, func(s string) bool { return !marked.MatchString(s) }), "%s has no false sample", rule.Name)
	}
	for rule, samples := range standardSamples {
		t.Run(rule, func(t *testing.T) {
			for _, sample := range samples {
				expectRedaction(t, set, sample)
			}
		})
	}

	t.Run("keys", func(t *testing.T) {
		for rule, keys := range map[string]string{
			"password":     "password db_password userPassword PASSWD password2 x.passwords.0",
			"api-key":      "api_key apikey X-API-Key openAIApiKey OPENAI_API_KEY",
			"access-token": "access_token refreshToken id_token auth_token aws_session_token",
			"secret":       "secret clientSecret secret_key",
			"private-key":  "private_key",
		} {
			for key := range strings.FieldsSeq(keys) {
				expectRedaction(t, set, `{"`+key+`":"«`+rule+`:plain words»"}`)
			}
		}
		for rule, keys := range map[string]string{
			"bearer-token": "Authorization http.request.header.authorization bearer",
			"secret":       "credential credentials Cookie",
			"phone":        "phone phone_number homePhone", "ssn": "ssn", "card": "credit_card cardNumber", "iban": "iban",
		} {
			value := "12 34 56"
			if rule == "secret" || rule == "bearer-token" {
				value = "abc-123"
			}
			for key := range strings.FieldsSeq(keys) {
				expectRedaction(t, set, `{"`+key+`":"«`+rule+`:`+value+`»"}`)
				expectRedaction(t, set, `{"`+key+`":"plain words"}`)
			}
		}
		for key := range strings.FieldsSeq("gen_ai.usage.input_tokens max_tokens token valid_token monkey public_key secretary " +
			"function_signature email_subject password_policy microphone caliban user_id credit_card_4421486") {
			expectRedaction(t, set, `{"`+key+`":"plain words"}`)
		}
	})

	for name, samples := range map[string][]string{
		"a name beside its value": {
			`{"name":"password","label":"Type it here","meta":{"name":"x"},"value":"«password:plain words»"}`,
			`{ "value" : "«password:plain words»" , "name" : "DB_PASSWORD" }`,
			`[{"key":"api_key","value":{"stringValue":"«api-key:abc»"}},{"key":"city","value":{"stringValue":"Leeds"}}]`,
			`{"h.0.name":"Cookie","h.0.value":"«secret:a=b»","h.1.name":"Host","h.1.value":"Leeds"}`,
			`[["Host","Leeds"], ["X-Api-Key", "«api-key:abc»"],["Accept","any"]]`, `{"field":"mobile","value":"«phone:415-555-2671»"}`,
			`{'name': 'password', 'value': '«password:abc»'}`, `[{"name":"password","value":"«password:cut sho»`,
			`[(b'host', b'Leeds'), (b'x-api-key', b'«api-key:abc»')]`,
			`[{"name":"password"},{"value":"Leeds"}]`, `{"a":{"name":"password"},"value":"Leeds"}`, `{"name":"password","a":{"value":"Leeds"}}`,
			`{"required":["password","user"]}`, `[["email","name"],["password","user","city"]]`, `form.get("password", "none given")`,
		},
		"a schema": {
			`{"properties":{"email":{"type":"string","maxLength":80,"description":"Like «email:ana@example.org»","default":"«email:ana@work»"}}}`,
			`{"properties":{"credentials":{"properties":{"password":{"anyOf":[{"type":"string"}],"title":"Password"}},"required":["password"]}}}`,
			`{'properties': {'email': {'type': 'string', 'description': 'Where to write'}}}`,
			`{"secret":{"word":"«secret:plain words»"}}`, `{"properties":{"password":"«password:abc»"}}`,
			`{"secret":{"properties":{"email":{"text":"«secret:abc»"}}}}`,
		},
		"a token by its look": {`{"token":"«access-token:` + noise + `»"}`, `{"token":"«access-token:abcDEF123456ghiJKL7890xyz»"}`, `{"token":" parcel"}`, `{"token":"getTokenByIdAndUserKey"}`},
		"glued to base64": {
			noise + noise + "«api-key:sk-proj-" + noise + "»", noise + noise + "«jwt:" + jwt + "»", noise + noise + "«aws-key:AKIA" + "IOSFODNN7EXAMPLE»",
			noise + noise + "«github-token:ghp_" + noise + "»", "task-proj-" + noise,
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, sample := range samples {
				expectRedaction(t, set, sample)
			}
		})
	}

	t.Run("a key is a keyword", func(t *testing.T) {
		expectRedaction(t, set, `{"mobile":"«phone:415-555-2671»","order":"415-555-2671","social_security":{"no":"«ssn:123-45-6789»"}}`)
	})
}

func TestBadSettingsStopTheStartAndSayWhy(t *testing.T) {
	for settings, reason := range map[string]string{
		`{"disable":["emails"]}`:                     "unknown rule emails; the rules are access-token, api-key",
		`{"pattern":[]}`:                             `unknown field "pattern"`,
		`{"patterns":[{"name":"x","pattern":"(a"}]}`: `rule "x" has a bad pattern: error parsing regexp: missing closing )`,
		`{"keys":"iban"}`:                            `the value at "/keys" must be a list`,
		`{"patterns":[{"name":7}]}`:                  `the value at "/patterns/0/name" must be a string`,
		`{"patterns":[{"regex":"a"}]}`:               `unknown field "regex"`,
		`{"patterns":[{"pattern":"a"}]}`:             "needs a name",
		`["email"]`:                                  "must be a JSON object",
	} {
		_, err := plugins.Open(t.Context(), plugins.Config{
			CacheDir: plugintest.CacheDir(), Settings: map[string]jsontext.Value{"standard-redaction": []byte(settings)},
		})
		require.ErrorContains(t, err, reason)
	}
}

func TestTheManualListsEveryRuleAndKeyAndItsSettingsWork(t *testing.T) {
	page, err := os.ReadFile("../docs/redaction.md")
	require.NoError(t, err)
	for _, rule := range standard(t, "{}").Snapshot().Named("standard-redaction").Rules {
		row := regexp.MustCompile("(?m)^\\| `" + rule.Name + "` .*").Find(page)
		for _, word := range slices.Concat([]string{rule.Name}, rule.Keys, rule.ExactKeys, rule.KeysAnywhere) {
			require.Contains(t, string(row), "`"+word+"`")
		}
	}

	var config struct {
		Plugins map[string]jsontext.Value `json:"plugins"`
	}
	require.NoError(t, json.Unmarshal(regexp.MustCompile("(?s)```json\n(.*?)```").FindSubmatch(page)[1], &config))
	set := plugintest.Open(t, plugins.Config{Settings: config.Plugins}).Snapshot()
	for _, sample := range []string{
		`{"phone":"+44 20 7946 0958","employeeNumber":"«custom-key:77»"}`, "employee-number: «custom-key:A77»",
		"«badge:EMP-123456» in 2024 has locker «locker:4711», and the door code is «door-code:x9»", "«email:ana@example.org»",
	} {
		expectRedaction(t, set, sample)
	}
}
