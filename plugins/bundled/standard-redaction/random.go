package main

import (
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file recognises values that look like a secret whatever their name.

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
	if isAside || isName(strings.TrimPrefix(text, "$")) || !strings.ContainsAny(text, letters) ||
		isBetweenStrings(hit) {
		return false
	}
	if name, _, isSetting := strings.Cut(
		text,
		"=",
	); (isSetting || text[0] == '-') && isName(name) && len(name) > 1 &&
		!hasOddPunctuation(text) {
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
