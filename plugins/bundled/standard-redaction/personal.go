package main

import (
	"strconv"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// Scripts without spaces are left out of an address, or it would swallow the sentence around it.
const (
	letter       = `\p{Latin}\p{Cyrillic}\p{Greek}`
	mailbox      = `[\w` + letter + `][\w\x{300}-\x{36f}.%+` + letter + `-]*`
	emailPattern = mailbox + `(?:'` + mailbox + `)?@(?:[\d\x{300}-\x{36f}` + letter + `-]+\.)+` +
		`(?:xn--[a-z\d-]+|[A-Za-z]{2,}|\p{Cyrillic}{2,})`
	// oddAddress is what only a key shows to be an address: ana@localhost, ana at example dot org.
	oddAddress = `^[^\s@{<\[]+(?:@[^\s@]+| ?[ (\[]at[ )\]] ?\S+(?: ?[ (\[]dot[ )\]] ?\S+)+)$`
	// hasNumber leaves out a label's score, as in {"label": "iban", "value": 0.93}, and words.
	hasNumber = `^[^.]*\d\d|\d\.\d+\.`
)

func personalRules() []sdk.Rule {
	return append([]sdk.Rule{
		{Name: "email", Pattern: emailPattern, Check: isEmail},
		{
			Name: "email", Triggers: []string{"[at]", "(at)"},
			Pattern: `\w[\w.+-]* ?(?:\[at\]|\(at\)) ?[\w-]+(?:(?:\.| ?\[dot\] ?| ?\(dot\) ?)[A-Za-z][\w-]+)+`,
			Check:   func(hit sdk.Hit) bool { return !startsWithAny(hit.After, "(") },
		},
		{Name: "email", Keys: []string{"email", "email_address", "email_addresses"}, ValuePattern: oddAddress},
		{Name: "iban", Pattern: ibanPattern(), Check: isIBAN},
		{Name: "iban", Keys: []string{"iban"}, ValuePattern: hasNumber},
		{Name: "card", Pattern: cardPattern, Find: findCards},
		{Name: "card", Pattern: rareCardPattern, Keywords: cardWords, Check: isRareCard},
		{Name: "card", Keys: []string{"credit_card", "card_number", "card_no", "cc_number"}, ValuePattern: hasNumber},
		{
			Name:     "ssn",
			Pattern:  `\b\d{3}[- ]?\d\d[- ]?\d{4}\b`,
			Keywords: []string{"ssn", "ssns", "social security", "itin"},
			Check:    isSSN,
		},
		{Name: "ssn", Keys: []string{"ssn", "social_security_number"}, ValuePattern: hasNumber},
		{
			Name:    "nir",
			Pattern: `\b[1278][ .]?\d\d[ .]?\d\d[ .]?(?:\d\d|2[ABab])[ .]?\d{3}[ .]?\d{3}(?:[ .]?\d\d)?\b`,
			Keywords: []string{
				"nir", "insee", "sécurité sociale", "securite sociale", "sécu", "secu", "carte vitale",
				"social security",
			},
			Check: isNIR,
		},
	}, phoneRules...)
}

// notDomains end names such as logo@2x.png and getty@tty1.service.
var notDomains = wordSet("png jpg jpeg gif svg webp avif ico js mjs ts tsx jsx css json yaml yml html txt tgz " +
	"gz jar service socket timer")

func isEmail(hit sdk.Hit) bool {
	name, _, _ := strings.Cut(hit.Text, "@")
	ending := strings.ToLower(hit.Text[strings.LastIndexByte(hit.Text, '.')+1:])
	domain := hit.Text[len(name)+1:]
	switch {
	case notDomains[ending] && (strings.Count(domain, ".") == 1 || startsWithAny(domain, digits)):
		return false
	case name == "git" && startsWithAny(hit.After, ":/"):
		return false
	case len(name) == 1 && strings.HasSuffix(hit.Before, `\`): // a decorator after an escaped line break
		return false
	case strings.HasPrefix(hit.After, "(") && len(ending) > 3 && ending != "info": // a matrix times np.array(...)
		return false
	}
	return !isURLAuthority(hit.Before)
}

// isURLAuthority reports whether what follows before is the user and host of a URL.
func isURLAuthority(before string) bool {
	if strings.HasSuffix(before, ":") {
		before = strings.TrimRight(before[:len(before)-1], letters+digits+"_-")
	}
	return strings.HasSuffix(before, "://") && !strings.HasSuffix(before, "mailto://")
}

func isSSN(hit sdk.Hit) bool {
	number := digitsOf(hit.Text)
	return number[:3] != "000" && number[:3] != "666" && number[3:5] != "00" && number[5:] != "0000"
}

// isNIR checks the key of a French social security number, if it has one.
func isNIR(hit sdk.Hit) bool {
	compact := strings.ToUpper(strings.NewReplacer(" ", "", ".", "").Replace(hit.Text))
	if len(compact) == 13 {
		return true
	}
	number := strings.NewReplacer("2A", "19", "2B", "18").Replace(compact[:13]) // Corsica
	key, _ := strconv.Atoi(compact[13:])
	return key == 97-remainder97(number)
}
