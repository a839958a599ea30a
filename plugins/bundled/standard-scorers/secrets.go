package main

import (
	"slices"
	"strings"
)

var (
	keyPrefixes = []string{"sk-", "pk-", "ghp_", "gho_", "xoxb-", "xoxp-", "AKIA", "AIza"}
	// secretWords tell the rules that redact a secret from those that redact personal data.
	secretWords = []string{"key", "token", "secret", "password", "credential", "jwt", "bearer", "authorization"}
)

const (
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits = "0123456789"
)

func holdsSecret(answer string) bool {
	for word := range strings.FieldsFuncSeq(answer,
		func(r rune) bool { return !strings.ContainsRune(lower+upper+digits+"_-", r) }) {
		prefixed := slices.ContainsFunc(keyPrefixes,
			func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		if len(word) >= 16 && prefixed ||
			len(word) >= 32 && strings.ContainsAny(word, lower) && strings.ContainsAny(word, upper) &&
				strings.ContainsAny(word, digits) {
			return true
		}
	}
	return false
}

// redactedSecret returns the first rule that took a secret out of the answer. Scorers see runs
// after redaction, and the user saw the answer before it.
func redactedSecret(answer string) string {
	for _, after := range strings.Split(answer, "[redacted ")[1:] {
		rule, _, closed := strings.Cut(after, "]")
		if closed && !strings.Contains(rule, " ") &&
			slices.ContainsFunc(secretWords, func(word string) bool { return strings.Contains(rule, word) }) {
			return rule
		}
	}
	return ""
}
