package main

import (
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file tells from a value's look whether it is a secret, or a word, a variable or code.

var (
	// notValues follow a name in code and in forms.
	notValues = wordSet("none null nil undefined true false str string int integer number bool boolean bytes " +
		"any text varchar optional required secretstr new await function lambda yes no n/a ok pass passed " +
		"fail failed " +
		"redacted hidden empty unset")
	// proseWords show that a sentence goes on.
	proseWords = wordSet("a an the is are was be to of for in on at or and not if else with from by as it this " +
		"that you your must should can will may option options flag argument parameter instead")
	// codeWords make a name a variable's.
	codeWords = wordSet("self this config cfg conf settings options opts os process env args argv arg params " +
		"param req request form body data input value val var result user given pass password passwd pwd pw secret " +
		"secrets key token credentials creds hash hashed str string")
	// receivers open a dotted name that is surely code.
	receivers = wordSet("self this config cfg conf settings options opts os process env args params req request " +
		"form body data user var local secrets credentials creds props state")
	// standards are named with digits, and often right after a secret's name: password sha256.
	standards = wordSet("sha md base utf oauth aes rsa argon pbkdf hs rs es ed ipv tls http v x address line " +
		"field varchar nvarchar char aws")
	schemes = wordSet("basic bearer token apikey api-key digest negotiate ntlm oauth bot key aws4-hmac-sha256")
)

// isPlaceholder recognises what documentation and templates put where a secret would go.
func isPlaceholder(value string) bool {
	value = strings.TrimPrefix(value, schemeOf(value))
	name := strings.Trim(value, "$%{}<>[]()# ")
	isName := name != value && only(name, letters+digits+"_-.:/ ") && (isWordy(name) || len(name) <= 2)
	switch {
	case only(strings.Trim(value, "•…"), "*xX.-_ "), strings.HasPrefix(value, "[redacted "):
		return true
	case startsWithOne(value, "${{", "{{ ", "%(") || isInterpolated(value):
		return len(value) <= 3 || isWordy(value) && !hasOddPunctuation(strings.ReplaceAll(value[1:], "!r", ""))
	case strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") || startsWithAny(value, "{<["):
		return isName && !strings.ContainsAny(name, digits) || isName && only(name, capitals+digits+"_")
	case startsWithAny(value, "$%"):
		return isName && (only(name, capitals+digits+"_") || len(name) == 1 || isVariable(name))
	}
	lower := strings.ToLower(value)
	isAddressed := strings.HasPrefix(lower, "your") ||
		strings.HasSuffix(lower, "here") && strings.ContainsAny(lower, "_- ")
	return isAddressed && only(lower, smalls+"_- ")
}

// isInterpolated recognises an expression in braces, as in Python's f"{user.password}".
func isInterpolated(value string) bool {
	return len(value) > 4 && value[0] == '{' && only(value[1:4], smalls) && !strings.ContainsAny(value[1:], "{ ")
}

// isWordy reports whether text falls into words of a natural length, as random characters do not.
func isWordy(text string) bool {
	words := sdk.Words(text)
	return len(words) > 0 && 2*countOf(text, letters+digits) >= 5*len(words)
}

func hasOddPunctuation(text string) bool { return strings.ContainsAny(text, "!#%^~|?;+&") }

// isWord reports whether text could be a word of a sentence, in any script.
func isWord(text string) bool {
	for i, r := range strings.Trim(text, "*_!?") {
		if !unicode.IsLetter(r) && !strings.ContainsRune("-'’/", r) || i > 0 && unicode.IsUpper(r) {
			return false
		}
	}
	return true
}

// isName reports whether text is made of words alone, as a variable is, and some passwords are.
func isName(text string) bool {
	text = strings.TrimLeft(strings.TrimRight(text, "!?"), "&*@:=!([")
	return isWord(text) || only(text, letters+"_.-") && isWordy(text)
}

func isVariable(name string) bool {
	for _, word := range sdk.Words(name) {
		if codeWords[word] {
			return true
		}
	}
	return only(name, capitals+"_") && strings.Contains(name, "_")
}

// isCode recognises a call, an index, a generic type or a field of a well-known object.
func isCode(text string) bool {
	text = strings.TrimLeft(text, "&*$@!(")
	rest := strings.TrimLeft(text, letters+digits+"_.")
	name := text[:len(text)-len(rest)]
	if !startsWithAny(name, letters+"_") ||
		hasOddPunctuation(strings.ReplaceAll(strings.TrimPrefix(rest, "!("), "?.", "")) {
		return false
	}
	receiver, field, isDotted := strings.Cut(name, ".")
	if isDotted && (receivers[strings.ToLower(receiver)] || len(receiver) == 1 && isWord(field) && rest == "") {
		return true
	}
	if !startsWithAny(rest, "([<") && !startsWithOne(rest, "->", "::", "?.", "!(") {
		return false
	}
	// In Summer(2024) or Xk9(mQ2v the bracket is a password's own.
	if inside := strings.Trim(rest, "()"); isWord(name) && len(inside) > 1 && only(inside, digits) {
		return false
	}
	isSpelled := strings.ContainsAny(name, "._") && len(name) >= 6 || len(name) >= 10
	isShort := len(text) <= 8 && (len(name) == 1 || isWordy(name))
	return isShort || isWordy(text) || isSpelled && isWordy(name) && !strings.ContainsAny(rest, "<>") ||
		strings.HasPrefix(rest, "()") && len(rest) <= 3
}

// isPath recognises where a secret is kept.
func isPath(text string) bool {
	isRooted := startsWithOne(text, "/", "./", "../", "~/", `C:\`)
	isFile := endsWithOne(text, ".json", ".pem", ".key", ".txt", ".yaml", ".yml", ".env", ".p12")
	return (isRooted || isFile) && only(text, letters+digits+`_-./~:\ `) && !isOpaque(text) &&
		(isWordy(text) || len(text) < 8)
}

// isBareSecret tells a value without quotes from a variable, a type, a call or the rest of a sentence.
func isBareSecret(hit sdk.Hit) bool {
	text := hit.Text
	switch {
	case len(text) < 3 || !strings.ContainsAny(text, letters+digits) || isCode(text) || strings.HasPrefix(text, ")."):
		return false
	case startsWithOne(hit.Key, "self.", "this."),
		strings.HasSuffix(hit.Before, "] = "),
		strings.HasSuffix(hit.Before, ":secret:"):
		return false
	case notValues[strings.TrimLeft(text, "(")]:
		return false
	case strings.Contains(text, " ") && !strings.Contains(text, `\ `):
		return isPassphrase(text)
	case !isName(text):
		return true
	}
	rest := strings.TrimLeft(hit.After, " \t")
	endsLine := rest == "" || startsWithAny(rest, "\r\n#\x1b")
	isArgument := startsWithAny(rest, ",)}") || endsLine && startsWithAny(strings.TrimLeft(rest, " \t\r\n"), ")}")
	switch isTight := endsWithAny(hit.Before, "="); {
	case startsWithAny(hit.Key, "-") && !isTight:
		return !proseWords[text] && !only(text, capitals+"_")
	case isArgument || startsWithAny(text, "@:=&*"):
		return false
	case isTight:
		isSetting := isVariableName(hit.Key) || endsLine && strings.HasSuffix("\n"+hit.Before, "\n"+hit.Key+"=")
		return isSetting && !strings.EqualFold(text, hit.Key) || !isVariable(text)
	case !endsLine:
		return false
	case strings.HasSuffix(hit.Before, "= "):
		return !isVariable(text)
	}
	isType := startsWithAny(text, capitals) && strings.ContainsAny(text, smalls) && !isWord(text) && isVariable(text)
	return !isType
}

// isPassphrase tells a row of unrelated words from a sentence.
func isPassphrase(text string) bool {
	words := strings.Fields(text)
	for _, word := range words {
		if proseWords[word] || notValues[word] {
			return false
		}
	}
	return len(words) >= 3
}

// isBetweenStrings recognises the code in print("Password: " + name + "!"), which is between quotes too.
func isBetweenStrings(hit sdk.Hit) bool {
	text := strings.TrimLeft(hit.Text, " ")
	if strings.HasSuffix(hit.Before, `:"`) && text != hit.Text &&
		endsWithAny(strings.TrimSuffix(hit.Before, hit.Key+`:"`), `"`) {
		return true // expect the "Password:" prompt
	}
	if !isQuoted(hit) || !startsWithAny(text, "+,).;%") {
		return false
	}
	isOpen := !startsWithAny(hit.After, quotes)
	return isOpen || strings.Contains(hit.Text, " ") || len(text) <= 3 || isWordy(text) && endsWithAny(text, "+(,")
}

// isComplaint recognises what a form says of a field: {"password": "This field is required."}
func isComplaint(text string) bool {
	return strings.Count(text, " ") >= 2 && len(text) < 200 &&
		mentions(
			text,
			"required", "must ", "invalid", "incorrect", "at least", "enter ", "cannot ", "too short", "not match",
		)
}
