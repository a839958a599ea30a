package main

import (
	"slices"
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
		named("password", certain, "", "*password*", "*passwd*", "*passphrase*", "passcode", "security_answer", "storepass", "keypass",
			"requirepass", "masterauth", "passwort", "kennwort", "de_passe", "contraseña", "senha", "пароль", "密码",
			"パスワード"),
		named("password", likely, `^.{3,}$`, "pass", "pwd", "pw"),
		named("private-key", certain, "", "*private_key*", "priv_key", "seed_phrase", "recovery_phrase"),
		named("api-key", certain, "", "*api_key*", "api_token", "subscription_key"),
		named("access-token", certain, "", "access_token", "refresh_token", "id_token", "auth_token", "session_token",
			"bearer_token"),
		named("secret", certain, "", "*secret*", "encryption_key", "signing_key", "master_key"),
		named("secret", likely, "", "credential", "credentials", "creds", "cookie", "cookies"),
		named("bearer-token", likely, "", "authorization", "bearer"),
		named("access-token", weak, mayBeOpaque, "token", "key", "auth", "sig", "signature", "psk", "jsessionid", "phpsessid"),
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

// secretName is a key, cut at the word that makes it a secret's.
type secretName struct {
	before, word string
	after        []string
}

// readName finds the last of the spellings in a key.
func readName(key string, spellings []string) (n secretName) {
	words := sdk.Words(key)
	joined, start := strings.Join(words, ""), -1
	for _, spelling := range spellings {
		at := strings.LastIndex(joined, spelling)
		if at >= 0 && (start < 0 || at+len(spelling) > start+len(n.word)) {
			start, n.word = at, spelling
		}
	}
	at, end := 0, start+len(n.word)
	for _, word := range words {
		if at < start {
			n.before = word[:min(len(word), start-at)]
		}
		if at+len(word) > end {
			n.after = append(n.after, word[max(0, end-at):])
		}
		at += len(word)
	}
	return n
}

var (
	// describing words, at the end of a name, make it something about a secret: password_policy.
	describing = wordSet("id ids name names type types kind url uri endpoint host domain path file filename dir location " +
		"arn ref env var variable header prefix suffix alias label title description desc hint prompt message msg error " +
		"errors placeholder field selector class format pattern regex length len size count limit min max policy " +
		"rules requirements strength required enabled disabled optional valid status state mode method scheme provider " +
		"manager store backend source version algorithm alg encoding expiry expires expiration expired age ttl timeout " +
		"at date time days in changed updated created reset attempts scope scopes usage budget spend metadata route " +
		"email user username owner region stdin less ary aries ariat arial ion ions ive ly santa question namespace " +
		"address rate consent jar banner encryption authentication")
	// qualifying words say only which one it is: API_KEY_PROD.
	qualifying = wordSet("s value values val string str text plain plaintext raw data base b hex key keys access token " +
		"confirm confirmation again repeat verify new old current prod production dev development test staging " +
		"stage live qa local primary secondary backup default admin root v input hash hashed digest number")
	// acting words, before it, make the name that of an action or a switch: reset_password.
	acting = wordSet("reset forgot forgotten change show hide has is use needs need require requires enter invalid " +
		"valid wrong missing get read load fetch check validate allow include top trade open")
	// harmless words, before it, make it no secret at all: public_key.
	harmless = wordSet("public pub publishable idempotency cache partition sort primary foreign row object bucket dedup " +
		"deduplication routing shard lookup page next continuation pagination sync function method type thought prior pre " +
		"boarding fortune gpio map")
	// recordWords often name a whole record of everyday things: a payment's authorization, a map's pin.
	recordWords = wordSet("authorization pass pin")
	// owners, before pass or key, leave little doubt: smtp_pass.
	owners = wordSet("db database mysql pg postgres redis mongo smtp mail ftp ssh ldap proxy user admin root login auth " +
		"access account app client consumer license shared storage service")
)

func strengthOf(hit sdk.Hit, base strength, n secretName) strength {
	member := sdk.Words(hit.Member)
	if strings.ContainsAny(hit.Key, " #") && slices.Contains(n.after, "field") {
		n.after = nil // what was typed into the "Password field"
	}
	isKeyDigest := strings.HasSuffix(n.word, "key") && slices.Contains(n.after, "hash")
	isLast := len(n.after)+len(member) == 0
	isQualified := !slices.ContainsFunc(n.after, func(word string) bool { return !qualifying[word] && word != "code" && !only(word, digits) })
	switch {
	case n.word == "", isKeyDigest, isDescription(member), isDescription(n.after) && len(member) == 0:
		return none
	case harmless[n.before] && base != certain:
		return none
	case isDescription(n.after), len(member) > 0 && recordWords[n.word] && !qualifying[member[len(member)-1]]:
		return weak
	case isLast && (n.word == "pass" || n.word == "pwd" || n.word == "pw"):
		return strengthOfAbbreviation(hit, n)
	case isLast && base == weak && (owners[n.before] || isVariableName(hit.Key) && n.before != ""):
		return likely
	case n.word == "signature" && isWholeKey(hit, n):
		return likely
	case acting[n.before], !isQualified && !isVariableName(hit.Key):
		return max(base-1, weak)
	}
	return base
}

func isDescription(words []string) bool {
	for _, word := range slices.Backward(words) {
		if !only(word, digits) {
			return describing[word]
		}
	}
	return false
}

// strengthOfAbbreviation tells smtp_pass and ;Pwd= from a test's PASS: and a sentence's pass.
func strengthOfAbbreviation(hit sdk.Hit, n secretName) strength {
	isSetting := endsWithAny(hit.Before, "=") && (isVariableName(hit.Key) || strings.HasSuffix(hit.Before, ";"+hit.Key+"="))
	switch {
	case owners[n.before] && hit.Syntax != sdk.Adjacent, isSetting, isVariableName(hit.Key) && strings.Contains(hit.Key, "_"):
		return certain
	case isWholeKey(hit, n) && !strings.Contains(hit.Text, " "):
		return certain
	case hit.Key == "PASS":
		return weak
	}
	return likely
}

func isWholeKey(hit sdk.Hit, n secretName) bool {
	return hit.Syntax == sdk.Literal && n.before == "" && len(n.after) == 0
}

// isVariableName recognises an environment variable's name.
func isVariableName(key string) bool {
	key = key[strings.LastIndexByte(key, ' ')+1:]
	return !strings.ContainsAny(key, smalls) && strings.ContainsAny(key, capitals)
}

// isSecret reports whether a value looks enough like a secret for a name of that strength.
func isSecret(hit sdk.Hit, s strength) bool {
	text := hit.Text
	if s == none || isPlaceholder(text) || notValues[strings.ToLower(text)] || isPath(text) {
		return false
	}
	isHeader := strings.EqualFold(hit.Key, "authorization") && (hit.Before == "" || isQuoted(hit))
	isBeneath := hit.Member != "" && s == likely
	if hit.Syntax == sdk.Adjacent && s > weak && !isIntroduced(hit) && !isHeader && !isBeneath {
		s--
	}
	switch {
	case s == weak:
		isOwn := hit.Syntax != sdk.Adjacent && hit.Member == "" && endsWithOne(strings.ToLower(hit.Key), "token", "auth")
		return isOpaque(strings.TrimPrefix(text, schemeOf(text))) && !isRecordID(hit) || isOwn && isJumble(text)
	case s == likely:
		return looksSecret(hit) || hit.Syntax != sdk.Bare && (hasScheme(text) || isCookies(hit))
	case hit.Syntax == sdk.Bare:
		return isBareSecret(hit)
	}
	return !isBetweenStrings(hit) && !isComplaint(text) && !namesItself(hit) && (len(text) > 2 || !only(text, digits))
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
