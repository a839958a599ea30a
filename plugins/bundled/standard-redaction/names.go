package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file tells from a name how surely it announces a secret.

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
	describing = wordSet("id ids name names type types kind url uri endpoint host domain path file filename dir " +
		"location arn ref env var variable header prefix suffix alias label title description desc hint prompt " +
		"message msg error errors placeholder field selector class format pattern regex length len size count limit " +
		"min max policy rules requirements strength required enabled disabled optional valid status state " +
		"mode method " +
		"scheme provider manager store backend source version algorithm alg encoding expiry expires expiration " +
		"expired age ttl timeout at date time days in changed updated created reset attempts scope scopes usage " +
		"budget spend metadata route email user username owner region stdin less ary aries ariat arial ion ions ive " +
		"ly santa question namespace address rate consent jar banner encryption authentication")
	// qualifying words say only which one it is: API_KEY_PROD.
	qualifying = wordSet("s value values val string str text plain plaintext raw data base b hex key keys " +
		"access token confirm confirmation again repeat verify new old current prod production dev development test " +
		"staging stage live qa local primary secondary backup default admin root v input hash hashed digest number")
	// acting words, before it, make the name that of an action or a switch: reset_password.
	acting = wordSet("reset forgot forgotten change show hide has is use needs need require requires enter " +
		"invalid valid wrong missing get read load fetch check validate allow include top trade open")
	// harmless words, before it, make it no secret at all: public_key.
	harmless = wordSet("public pub publishable idempotency cache partition sort primary foreign row object " +
		"bucket dedup deduplication routing shard lookup page next continuation pagination sync function method type " +
		"thought prior pre boarding fortune gpio map")
	// recordWords often name a whole record of everyday things: a payment's authorization, a map's pin.
	recordWords = wordSet("authorization pass pin")
	// owners, before pass or key, leave little doubt: smtp_pass.
	owners = wordSet("db database mysql pg postgres redis mongo smtp mail ftp ssh ldap proxy user admin root " +
		"login auth access account app client consumer license shared storage service")
)

func strengthOf(hit sdk.Hit, base strength, n secretName) strength {
	member := sdk.Words(hit.Member)
	if strings.ContainsAny(hit.Key, " #") && (slices.Contains(n.after, "field") || slices.Contains(n.after, "textbox")) {
		n.after = nil // what was typed into the "Password field"
	}
	isKeyDigest := strings.HasSuffix(n.word, "key") && slices.Contains(n.after, "hash")
	isLast := len(n.after)+len(member) == 0
	isQualified := !slices.ContainsFunc(
		n.after,
		func(word string) bool { return !qualifying[word] && word != "code" && !only(word, digits) },
	)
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
	isSetting := endsWithAny(hit.Before, "=") &&
		(isVariableName(hit.Key) || strings.HasSuffix(hit.Before, ";"+hit.Key+"="))
	switch {
	case owners[n.before] && hit.Syntax != sdk.Adjacent,
		isSetting,
		isVariableName(hit.Key) && strings.Contains(hit.Key, "_"):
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
