package main

import (
	"slices"
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file is about secrets that have no form of their own, and are known by the name beside them.

const (
	// assigned takes =, :=, => and :, with the stars of Markdown's bold.
	assigned = `\d?\**[ \t]*(?::=|=>|[:=])(?:\*\* )?[ \t]*`
	// A value without quotes runs to the next space, or to the next setting as in a=1&b=2 or a=1;b=2.
	quotedValue = `(?P<secret>"(?:[^"\\\n]|\\.)+"|'(?:[^'\\\n]|\\.)+'|` + "`[^`\\n]+`)"
	bareValue   = `(?P<secret>[^\s=:&;,][^\s&;,]*(?:[&;,][^\s&;,=]*)*)(?:[\s&;,]|$)`
	cookie      = `[\w.-]+=[^\s;"'\\]+`
	value       = `(?:` + quotedValue + `|` + bareValue + `)`
)

func namedSecretRules() []sdk.Rule {
	return slices.Concat(
		keyRules("password", "password", "passwords", "passwd", "passphrase", "db_pass", "db_pwd"),
		keyRules("private-key", "private_key"),
		keyRules("api-key", "api_key", "api_keys", "api_token"),
		keyRules("access-token", "access_token", "refresh_token", "id_token", "auth_token", "session_token", "bearer_token"),
		keyRules("secret", "secret", "secrets", "secret_key", "secret_access_key", "credential", "credentials"),
		[]sdk.Rule{
			{Name: "bearer-token", Keys: []string{"authorization", "bearer"}},
			{Name: "secret", Keys: []string{"set_cookie", "header_cookie"}, ExactKeys: []string{"signature", "cookie"}},
			{Name: "password", Pattern: `(?:;[ ]?(?i:pwd)=|--password[ ]+)` + value, Find: findAssigned},
			{Name: "password", Pattern: `<(?i:password)>(?P<secret>[^<\n]+)</`, Check: isNoPlaceholder},
			{
				Name:    "password",
				Pattern: `(?i:(?:password|passphrase|passcode) (?:is|was)|mot de passe(?: est| ?:)|passwort(?: ist|:)|contraseña(?: es|:)):? +` + value,
				Find:    findSpoken,
			},
			// These names have many innocent uses, so the value must look the part.
			{
				Name:    "access-token",
				Pattern: `(?i:token|signature|\bsig|access_?key|account_?key)` + assigned + `["']?(?P<secret>[\w%+/~-][\w%+/~.-]{18,}[\w%+/~-]=*)`,
				Check:   isOpaque,
			},
			{Name: "access-token", Keys: []string{"token", "access_key", "account_key"}, Check: isOpaque},
			{Name: "secret", Pattern: `\b(?i:cookie):[ \t]*(?P<secret>` + cookie + `(?:; ?` + cookie + `)*)`},
			{Name: "password", Pattern: `\s(?:-u|--user)[ =]["']?[^\s:"']*:(?P<secret>[^\s"'/][^\s"']*)`, Triggers: []string{"curl "}, Check: isLogin},
		},
	)
}

func isNoPlaceholder(hit sdk.Hit) bool { return !isPlaceholder(hit.Text) }

// isLogin turns away the user and group in docker run -u 1000:1000.
func isLogin(hit sdk.Hit) bool { return isNoPlaceholder(hit) && !only(hit.Text, digits) }

// isOpaque tells a long random value from words and names.
func isOpaque(hit sdk.Hit) bool {
	text := hit.Text
	if len(text) < 20 || !only(text, letters+digits+"_%+/~.=:|-") {
		return false
	}
	mixesCases := 5*countOf(text, capitals) >= len(text) && 5*countOf(text, smalls) >= len(text)
	groups := len(digitGroups(text))
	return groups >= 1 && mixesCases || groups >= 3 && strings.ContainsAny(text, letters)
}

// keyRules mask what lies beneath the keys in JSON, and what is assigned to them in other text.
func keyRules(name string, keys ...string) []sdk.Rule {
	spellings := make([]string, len(keys))
	for i, key := range keys {
		words := strings.FieldsFunc(key, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		spellings[i] = strings.Join(words, `[-_. ]?`)
	}
	return []sdk.Rule{
		{Name: name, Keys: keys},
		{Name: name, Pattern: `(?i:` + strings.Join(spellings, "|") + `)` + assigned + value, Find: findAssigned},
	}
}

// valueIn returns the value without its quotes, or without the punctuation around it.
func valueIn(hit sdk.Hit) (part sdk.Range, quoted bool) {
	text := hit.Text
	if last := len(text) - 1; last > 1 && startsWithAny(text, "\"'`") && text[last] == text[0] {
		return sdk.Range{Start: 1, End: last}, true
	}
	if strings.HasPrefix(text, `""`) || strings.HasPrefix(text, "''") {
		return sdk.Range{}, true
	}
	text = strings.TrimRight(text, ".,;:)\"'`\\")
	return sdk.Range{Start: len(text) - len(strings.TrimLeft(text, "\"'`")), End: len(text)}, false
}

// notValues follow a name in code and in forms.
const notValues = "none null nil undefined true false str string int bool boolean bytes any text varchar optional required " +
	"secretstr new await function lambda yes no n/a"

func findAssigned(hit sdk.Hit) []sdk.Range {
	part, quoted := valueIn(hit)
	text, following := hit.Text[part.Start:part.End], hit.Text[part.End:]+hit.After
	if isPlaceholder(text) || strings.HasPrefix(text, "[redacted") {
		return nil
	}
	if quoted && !isBetweenStrings(text) || !quoted && isBareSecret(hit.Before, text, following) {
		return []sdk.Range{part}
	}
	return nil
}

// isBetweenStrings recognises the code in print("Password: " + name + "!"), which is between quotes too.
func isBetweenStrings(text string) bool {
	return startsWithAny(strings.TrimLeft(text, " "), "+,)") && strings.Contains(text, " ") || strings.HasPrefix(text, ").")
}

// isBareSecret tells a value without quotes from a variable, a type, a call or the rest of a sentence.
func isBareSecret(before, text, following string) bool {
	lower := strings.ToLower(text)
	if len(text) < 3 || among(lower, notValues) || isCode(text) || strings.HasPrefix(text, ").") {
		return false
	}
	if !only(text, letters+"_-") {
		return strings.ContainsAny(text, letters+digits) && !isWord(text)
	}
	if startsWithAny(following, ",)") && !endsWithAny(before, " ") || strings.HasSuffix(strings.ToLower(strings.TrimRight(before, " =:")), lower) {
		return false // connect(password=given), or self.password = password
	}
	if endsWithAny(before, "=") {
		return true // as in a URL, a shell or a connection string
	}
	isVariable := strings.Contains(text, "_") || strings.Contains(before[max(0, len(before)-3):], "=") && !isWord(text)
	return !isVariable && (following == "" || startsWithAny(following, "\r\n"))
}

// isCode recognises a call, an index, a structure or a dotted name.
func isCode(text string) bool {
	text = strings.TrimLeft(text, "&*$@")
	rest := strings.TrimLeft(text, letters+digits+"_.")
	name := text[:len(text)-len(rest)]
	if startsWithAny(text, "[{(") {
		return true
	}
	if !startsWithAny(name, letters+"_") {
		return false
	}
	isDotted := strings.Contains(name, ".") && !strings.ContainsAny(name, digits)
	return startsWithAny(rest, "([<") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "::") || isDotted && only(rest, "!?;")
}

// isWord reports whether text could be a word of a sentence, in any script.
func isWord(text string) bool {
	text = strings.Trim(text, "*_!?")
	for i, r := range text {
		if !unicode.IsLetter(r) && !strings.ContainsRune("-'’/", r) || i > 0 && unicode.IsUpper(r) {
			return false
		}
	}
	return true
}

// findSpoken takes "my password is hunter2", and leaves "my password is wrong".
func findSpoken(hit sdk.Hit) []sdk.Range {
	part, quoted := valueIn(hit)
	text := hit.Text[part.Start:part.End]
	if isPlaceholder(text) || strings.HasPrefix(text, "[redacted") || quoted && isBetweenStrings(text) ||
		!quoted && (len(text) < 4 || isWord(text) || only(text, capitals) || isCode(text)) {
		return nil
	}
	return []sdk.Range{part}
}
