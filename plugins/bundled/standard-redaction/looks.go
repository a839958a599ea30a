package main

import (
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file tells from a value's look whether it is a secret, or a word, a variable or code.

var (
	// notValues follow a name in code and in forms.
	notValues = wordSet("none null nil undefined true false str string int integer number bool boolean bytes any text " +
		"varchar optional required secretstr new await function lambda yes no n/a ok pass passed fail failed " +
		"redacted hidden empty unset")
	// proseWords show that a sentence goes on.
	proseWords = wordSet("a an the is are was be to of for in on at or and not if else with from by as it this that you " +
		"your must should can will may option options flag argument parameter instead")
	// codeWords make a name a variable's.
	codeWords = wordSet("self this config cfg conf settings options opts os process env args argv arg params param req " +
		"request form body data input value val var result user given pass password passwd pwd pw secret secrets key " +
		"token credentials creds hash hashed str string")
	// receivers open a dotted name that is surely code.
	receivers = wordSet("self this config cfg conf settings options opts os process env args params req request form " +
		"body data user var local secrets credentials creds props state")
	// standards are named with digits, and often right after a secret's name: password sha256.
	standards = wordSet("sha md base utf oauth aes rsa argon pbkdf hs rs es ed ipv tls http v x address line field " +
		"varchar nvarchar char aws")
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
	case strings.HasPrefix(value, "${{") || strings.HasPrefix(value, "{{ ") || strings.HasPrefix(value, "%(") || isInterpolated(value):
		return len(value) <= 3 || isWordy(value) && !hasOddPunctuation(strings.ReplaceAll(value[1:], "!r", ""))
	case strings.HasPrefix(value, "${") || strings.HasPrefix(value, "$(") || startsWithAny(value, "{<["):
		return isName && !strings.ContainsAny(name, digits) || isName && only(name, capitals+digits+"_")
	case startsWithAny(value, "$%"):
		return isName && (only(name, capitals+digits+"_") || len(name) == 1 || isVariable(name))
	}
	lower := strings.ToLower(value)
	isAddressed := strings.HasPrefix(lower, "your") || strings.HasSuffix(lower, "here") && strings.ContainsAny(lower, "_- ")
	return isAddressed && only(lower, smalls+"_- ")
}

// isInterpolated recognises an expression in braces, as in Python's f"{user.password}".
func isInterpolated(value string) bool {
	return len(value) > 4 && value[0] == '{' && only(value[1:4], smalls) && strings.IndexAny(value[1:], "{ ") < 0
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
	if !startsWithAny(name, letters+"_") || hasOddPunctuation(strings.ReplaceAll(strings.TrimPrefix(rest, "!("), "?.", "")) {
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
	return isShort || isWordy(text) || isSpelled && isWordy(name) && !strings.ContainsAny(rest, "<>") || strings.HasPrefix(rest, "()") && len(rest) <= 3
}

// isPath recognises where a secret is kept.
func isPath(text string) bool {
	isRooted := startsWithOne(text, "/", "./", "../", "~/", `C:\`)
	isFile := endsWithOne(text, ".json", ".pem", ".key", ".txt", ".yaml", ".yml", ".env", ".p12")
	return (isRooted || isFile) && only(text, letters+digits+`_-./~:\ `) && !isOpaque(text) && (isWordy(text) || len(text) < 8)
}

// isBareSecret tells a value without quotes from a variable, a type, a call or the rest of a sentence.
func isBareSecret(hit sdk.Hit) bool {
	text := hit.Text
	switch {
	case len(text) < 3 || !strings.ContainsAny(text, letters+digits) || isCode(text) || strings.HasPrefix(text, ")."):
		return false
	case startsWithOne(hit.Key, "self.", "this."), strings.HasSuffix(hit.Before, "] = "), strings.HasSuffix(hit.Before, ":secret:"):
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
	if strings.HasSuffix(hit.Before, `:"`) && text != hit.Text && endsWithAny(strings.TrimSuffix(hit.Before, hit.Key+`:"`), `"`) {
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
		mentions(text, "required", "must ", "invalid", "incorrect", "at least", "enter ", "cannot ", "too short", "not match")
}

// looksSecret takes what people and programs choose as a password, and no word, name, date or code.
func looksSecret(hit sdk.Hit) bool {
	text := hit.Text
	if len(text) < 5 || strings.ContainsAny(text, " \n") || strings.Contains(text, "://") || isCode(text) {
		return false
	}
	if only(text, digits) {
		return len(text) >= 6 && mentions(hit.Key, "passw", "passc", "pwd", "密码")
	}
	if isOpaque(text) {
		return !isRecordID(hit)
	}
	words := sdk.Words(text)
	isAside := startsWithOne(text, "(", "0x") || strings.Contains(text, "/") && isWordy(text)
	if isAside || isName(strings.TrimPrefix(text, "$")) || !strings.ContainsAny(text, letters) || isBetweenStrings(hit) {
		return false
	}
	if name, _, isSetting := strings.Cut(text, "="); (isSetting || text[0] == '-') && isName(name) && len(name) > 1 && !hasOddPunctuation(text) {
		return false // the next attribute or option
	}
	isCounted := len(words) == 2 && len(words[1]) == 1 && mentions(hit.Key, words[0]) // password2
	isMeasure := only(words[0], digits) && isWordy(text) && len(words[0]) <= 4 && only(text, digits+smalls+"-+.")
	hasMark := strings.ContainsAny(text, digits+"!#$%&*@^~+") || !isWordy(text)
	return hasMark && !standards[words[0]] && !isCounted && !isMeasure && !isTimestamp(text)
}

func isTimestamp(text string) bool { return only(text, digits+"-:.+TZ") }

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[23] == '-' && only(text, hexDigits+"-")
}

// isOpaque tells a long random value from words and names.
func isOpaque(text string) bool {
	if len(text) < 16 || !only(text, letters+digits+"_%+/~.=:|-") || strings.Contains(text, "://") {
		return false
	}
	if isUUID(text) {
		return true
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("_%/~.=:|-", r) }) {
		mixesCases := 4*countOf(run, capitals) >= len(run) && 4*countOf(run, smalls) >= len(run)
		groups := len(digitGroups(run))
		isRandom := groups >= 3 || mixesCases && (groups > 0 || 3*len(sdk.Words(run)) > len(run)) ||
			only(run, hexDigits) && !only(run, digits) || len(run) >= 24 && 4*countOf(run, "aeiouyAEIOUY") < len(run)
		if len(run) >= 16 && isRandom && strings.ContainsAny(run, letters) {
			return true
		}
	}
	// Base64 has its separators anywhere.
	return 5*countOf(text, capitals) >= len(text) && 5*countOf(text, smalls) >= len(text) && !isWordy(text)
}

// isJumble recognises a short random value by its mix of capitals, small letters and digits.
func isJumble(text string) bool {
	isMixed := countOf(text, capitals) >= 2 && countOf(text, smalls) >= 2 && countOf(text, digits) >= 1
	return len(text) >= 8 && isMixed && only(text, letters+digits) && !isWordy(text)
}

// schemeOf returns the word and space that open a value such as "Bearer abc", or "".
func schemeOf(text string) string {
	if word, _, found := strings.Cut(text[:min(len(text), 20)], " "); found && schemes[strings.ToLower(word)] {
		return text[:len(word)+1]
	}
	return ""
}

// hasScheme recognises the value of an Authorization header, whose scheme may be a vendor's own.
func hasScheme(text string) bool {
	_, credential, _ := strings.Cut(text, " ")
	isSentence := strings.Contains(credential, " ") && !strings.Contains(credential, "=")
	return schemeOf(text) != "" && !isSentence || isOpaque(credential)
}

// isCookies recognises the value of a Cookie or Set-Cookie header.
func isCookies(hit sdk.Hit) bool {
	first, _, _ := strings.Cut(hit.Text, ";")
	return strings.IndexByte(first, '=') > 0 && !strings.Contains(first, " ") && mentions(hit.Key, "cookie")
}
