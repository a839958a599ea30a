package main

import (
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file is about secrets that have no form of their own, and are known by the name beside them.
// The server finds names and values in every syntax. Here the two decide together: the name says how
// strong a sign it is, and the weaker that is, the more the value must look the part.

// strength is how surely a name announces a secret.
type strength int

const (
	none strength = iota
	// weak needs a long random value.
	weak
	// likely needs a value that is no word, sentence or code.
	likely
	// certain takes any value but a placeholder or a variable.
	certain
)

const (
	// mayBeOpaque keeps the values of the commonest weak names from being sent here at all.
	mayBeOpaque = `^(?:\w+ )?(?:\S{16,}|\S{5,}\d\S*|\S*\d\S{5,})$`
	shortCode   = `^\d{4,8}$`
)

func namedSecretRules() []sdk.Rule {
	return []sdk.Rule{
		named(
			"password", certain, "", "*password*", "*passwd*", "*passphrase*", "passcode", "security_answer",
			"storepass", "keypass", "requirepass", "masterauth", "passwort", "kennwort", "de_passe", "contraseña",
			"senha", "пароль", "密码", "パスワード",
		),
		named("password", likely, `^.{3,}$`, "pass", "pwd", "pw"),
		named("private-key", certain, "", "*private_key*", "priv_key", "seed_phrase", "recovery_phrase"),
		named("api-key", certain, "", "*api_key*", "api_token", "subscription_key"),
		named("access-token", certain, "", "access_token", "refresh_token", "id_token", "auth_token", "session_token",
			"bearer_token"),
		named("secret", certain, "", "*secret*", "encryption_key", "signing_key", "master_key"),
		named("secret", likely, "", "credential", "credentials", "creds", "cookie", "cookies"),
		named("bearer-token", likely, "", "authorization", "bearer"),
		named(
			"access-token", weak, mayBeOpaque, "token", "key", "auth", "sig", "signature", "psk", "jsessionid",
			"phpsessid",
		),
		named("password", certain, shortCode, "pin", "otp", "totp", "mfa_code", "verification_code", "one_time_code"),
		named("card", certain, `^\d{3,4}$`, "cvv", "cvc", "security_code"),
		// Google's ADK passes a tool's credential among its arguments, whatever the API calls it.
		{Name: "secret", KeysAnywhere: []string{"auth_prefix_vaf"}},
	}
}

// named makes a rule of keys that count anywhere in a name: as whole words, unless between stars.
func named(rule string, base strength, valuePattern string, keys ...string) sdk.Rule {
	r := sdk.Rule{Name: rule, ValuePattern: valuePattern, Assignments: true}
	var spellings []string
	for _, key := range keys {
		spellings = append(spellings, strings.Join(sdk.Words(key), ""))
		if strings.HasPrefix(key, "*") {
			r.Keys = append(r.Keys, key)
		} else {
			r.KeysAnywhere = append(r.KeysAnywhere, key)
		}
	}
	isNumber := strings.HasPrefix(valuePattern, `^\d`)
	r.Check = func(hit sdk.Hit) bool {
		if hit.Syntax != sdk.Literal && isCode(hit.Text) { // most hits end here
			return false
		}
		s := strengthOf(hit, base, readName(hit.Key, spellings))
		if isNumber {
			return s == certain
		}
		return isSecret(hit, s)
	}
	return r
}

// isSecret reports whether a value looks enough like a secret for a name of that strength.
func isSecret(hit sdk.Hit, s strength) bool {
	text := hit.Text
	if s == none || isPlaceholder(text) || notValues[strings.ToLower(text)] || isPath(text) {
		return false
	}
	if isSwitch(hit) || isNextVariable(hit) {
		return false
	}
	isHeader := strings.EqualFold(hit.Key, "authorization") && (hit.Before == "" || isQuoted(hit))
	isBeneath := hit.Member != "" && s == likely
	if hit.Syntax == sdk.Adjacent && s > weak && !isIntroduced(hit) && !isHeader && !isBeneath {
		s--
	}
	switch {
	case s == weak:
		isOwn := hit.Syntax != sdk.Adjacent && hit.Member == "" &&
			endsWithOne(strings.ToLower(hit.Key), "token", "auth")
		return isOpaque(strings.TrimPrefix(text, schemeOf(text))) && !isRecordID(hit) || isOwn && isJumble(text)
	case s == likely:
		return looksSecret(hit) || hit.Syntax != sdk.Bare && (hasScheme(text) || isCookies(hit))
	case hit.Syntax == sdk.Bare:
		return isBareSecret(hit)
	}
	return !isBetweenStrings(hit) && !isComplaint(text) && !namesItself(hit) && (len(text) > 2 || !only(text, digits))
}

// isSwitch recognises an option that takes no value, as in pg_dump --no-password shop.
func isSwitch(hit sdk.Hit) bool {
	return startsWithOne(hit.Key, "--no-", "--skip-") && !strings.HasSuffix(strings.TrimRight(hit.Before, quotes), "=")
}

// isNextVariable recognises a list of names: ["OPENAI_API_KEY", "S3_BUCKET"].
func isNextVariable(hit sdk.Hit) bool {
	last := hit.Text[strings.LastIndexByte(hit.Text, '_')+1:]
	isName := last != hit.Text && only(hit.Text, capitals+digits+"_") && only(last, capitals) && isWordy(hit.Text)
	return hit.Syntax == sdk.Adjacent && isName && isVariableName(hit.Key)
}

// namesItself recognises a constant or a heading: RESET_PASSWORD = "RESET_PASSWORD", "passwords": "Saved passwords".
func namesItself(hit sdk.Hit) bool {
	isPlural := mentions(hit.Key, "passwords") && mentions(hit.Text, "passwords")
	return isPlural || hit.Text == hit.Key && strings.Contains(hit.Key, "_")
}

// isRecordID recognises a UUID under a plain key or token, as lists of records have.
func isRecordID(hit sdk.Hit) bool {
	isPlain := hit.Member != "" || strings.EqualFold(hit.Key, "key") && hit.Syntax != sdk.Bare
	return isUUID(hit.Text) && (isPlain || hit.Syntax == sdk.Adjacent && !mentions(hit.Key, "api", "secret"))
}

func isQuoted(hit sdk.Hit) bool { return endsWithAny(hit.Before, quotes) }

// isIntroduced recognises a quoted value that a statement ties to its name: PASSWORD 'x', secret is "x".
func isIntroduced(hit sdk.Hit) bool {
	lead := strings.TrimRight(hit.Before, quotes+"NE")
	if !isQuoted(hit) || !startsWithAny(hit.After, quotes) || !endsWithAny(lead, " (") {
		return false
	}
	lead = lead[:len(lead)-1]
	isSQL := strings.HasSuffix(lead, "PASSWORD")
	isNamed := strings.HasSuffix(strings.ToLower(lead), "password") && !strings.Contains(hit.Text, " ")
	return isSQL || isNamed || strings.HasSuffix(lead, " is") || strings.HasSuffix(lead, " was")
}

// customKeys masks what the operator's own keys name, with no second guess at the name.
func customKeys(keys []string) sdk.Rule {
	return sdk.Rule{Name: "custom-key", Keys: keys, Assignments: true, Check: func(hit sdk.Hit) bool {
		isJSON := hit.Syntax == sdk.Literal && hit.Before == ""
		return isJSON || isSecret(hit, certain)
	}}
}
