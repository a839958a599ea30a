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
	var samples []string
	for _, count := range []int{17, 60} {
		words := strings.Repeat("billing_", count)
		first := "password_" + words + "eu"
		for _, name := range []string{words + "password", first, words + first} {
			for _, form := range []string{
				"NAME=«password:PW»", "{'NAME': '«password:PW»'}", "<NAME>«password:PW»</NAME>",
				"NAME: |\n  «password:PW»", `{"NAME":"«password:PW»"}`,
				`{"name":"NAME","value":"«password:PW»"}`, `[["NAME","«password:PW»"]]`,
				`{"value":"«password:PW»","name":"NAME"}`, `{"columns":["id","NAME"],"rows":[[1,"«password:PW»"]]}`,
			} {
				sample := strings.ReplaceAll(form, "NAME", name)
				samples = append(samples, sample)
				requireMasked(t, pipeline, marked.ReplaceAllString(sample, "$2"))
			}
		}
		encoded := strings.Repeat(noise, count/4)
		samples = append(samples, `{"password_`+words+`policy":"strict2024"}`, `["`+encoded+`_key","HEX"]`)
	}
	expectAll(t, samples...)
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
		`[["I have lost my account password","order12345"]]`, `["Choose a new account password","step2of3"]`,
		`print("Choose a new account password", "step2of3")`,
		`{"name":"Harry Potter and the Chamber of Secrets","value":"A fine book"}`,
	)
}

func TestWhatIsTypedIntoASecretFieldGoes(t *testing.T) {
	css, xpath := strings.Repeat("div.row > ", 30), strings.Repeat("//div[@class='a b']", 30)
	expectAll(t,
		`page.fill("`+css+`input#password", "«password:swordfish»")`,
		`page.fill("`+xpath+`//input[@name='password' and @class='a b']", "«password:PW»")`,
		`page.type('input[name="api_key"]:visible', '«api-key:abc»', {delay: 5})`,
		`page.fill("input[name=\"password\"]", "«password:abc»")`,
		`page.fill("//label[text()='Password']/following::input[1]", "«password:abc»")`,
		`page.locator("`+css+`[type=password]").first.fill("«password:abc»")`,
		"page.getByRole('textbox', { name: 'Password' })\n  .fill('«password:abc»')",
		`find_element(By.XPATH, "//form/input[@id='password']").send_keys(u"«password:abc»", "\n")`,
		`b.click('#login').type('#user', 'ana1990').type('#password', '«password:abc»')`,
		`{"code": "page.getByLabel('Password').fill('«password:abc»')", "cut`,
		`document.querySelector("#login #password").value = "«password:abc»"`,
		`{"selector":"//input[@type='password' and @class='a b']","text":"«password:PW»"}`,

		`page.fill("#password-form input[name=user]", "ana1990")`, `page.fill("#password-hint", "pet1234")`,
		`page.click("#password"); page.locator(user).fill("ana1990")`, `page.fill("#password", "${PASSWORD}")`,
	)
}

func TestAnElementNamesItsTextInProse(t *testing.T) {
	expectAll(t,
		`I call browser_type(element="Password field in the login form", ref="e12", text="«password:PW»")`,
		"Sent {'text': '«password:PW»', 'ref': 'e1', 'element': 'Password textbox'}",
		"element: Name field, text: ana1990, element: Password field, text: «password:PW», then submit",
		"- element: Password field\n  ref: e5\n  text: «password:PW»\n- element: City\n  text: Leeds2024",
		`fill(selector="form [type=password]", value="«password:abc»")`, `- textbox "Password" [ref=e5]: «password:PW»`,
		`Typed "«password:PW»" into the password field`, "Enter «password:PW» in the Password box.",
		`Filled the password field with "«password:PW»"`,

		"element: Password field, text: Enter your password", `element="Forgot password link" text="Step2of3"`,
		"Type anything into the password field", "a password input with Bootstrap5",
	)
}

func TestAnInputIsReadWholeInAnyOrder(t *testing.T) {
	expectAll(t,
		`<input name="password" type="text" class="a" id="b" value="«password:abc»">`,
		`<input type="password" required class="`+strings.Repeat("px-2 ", 90)+`" value='«password:a > b»'/>`,
		"<INPUT\n  value=\"«password:abc»\"\n  data-a=1\n  TYPE=password>",
		`<input type=password id=a class=b size=3 value=«password:PW»>`,
		`<input value=«password:`+strings.Repeat("é"+noise, 9)+`» type=password>`,

		`<input type="password" id="a" class="b" size="3"><input value="Log in">`,
		`<input type="submit" name="password" class="a" id="b" title="c" value="Save">`,
		`<input type="password" id="a" class="b" size="3" value="{{ old_password }}">`,
		`<input type="password" id="a" class="b" size="3" value={password} onChange={(e) => set(e)}>`,
		`<input placeholder="Not your password" id="a" class="b" size="3" value="ana1990">`,
	)
}

func TestAQuotedNameAloneIsLeftAsItIs(t *testing.T) {
	expectAll(t, `"password"`, ` "password"`, "\n\"api_key\"\n")
}
