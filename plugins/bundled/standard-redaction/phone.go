package main

import (
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const (
	phoneGap = `(?:` + gap + `|\.)`
	// americanPhone is written so plainly as a phone number that a weaker word before it will do.
	americanPhone = `(?:\b1` + phoneGap + `)?(?:\(\d{3}\)` + phoneGap + `?|\b\d{3}` + phoneGap + `)` +
		`\d{3}` + phoneGap + `\d{4}\b`
	localPhone = americanPhone +
		`|\b[2-9]\d{9}\b|\b\d{3}-\d{4}\b` + // North America and India, bare; without an area code
		`|(?:\(|\b)0\d(?:\)?(?:` + phoneGap + `|/)?\d){7,12}\b` + // wherever a call starts with 0
		`|\b1[3-9]\d[ -]?\d{4}[ -]?\d{4}\b` + // China
		`|\b\d{5}[ -]\d{5}\b` + // India
		`|\b[6-9]\d\d(?: \d{3} \d{3}| \d\d \d\d \d\d)\b` + // Spain, Portugal, Poland
		`|\(\d\d\) ?\d{4,5}-\d{4}\b` // Brazil

	// anyPhone is a number of any country, which only the words right beside it can tell from others.
	anyPhone = `(?P<secret>(?:\(\d{1,4}\) ?\d|\b\d\d)(?:` + phoneGap + `?\d){4,13}(?: ?(?:x|ext\.? ?)\d{1,5})?)\b`
	// phoneLabel says outright that a phone number follows, and phoneAction that it is used as one.
	phoneLabel = `(?i:\b(?:(?:tele|cell ?)?phone|tel|mobile|cell|fax|landline|hotline|whatsapp|t[eé]l[eé]phone|tél|` +
		`telefon\w*|tel[eé]fono|móvil|celular|(?:my|his|her|contact|callback) number)` +
		`(?: number| no| nr)?(?: is| at| on)?[\s.:#*=]{1,5})`
	phoneAction = `(?i:\b(?:(?:call|calling|called|ring|text|reach|reached|contact|dial|phoned?)` +
		`(?: me| us| him| her| them| you)?(?: back)?(?: at| on)?|(?:answer|answers|answering|reachable) (?:at|on)|` +
		`(?:messages?|texts?|sms|calls?|voicemails?) (?:to|from|on|at)):? )`
	phoneKind = `[ -]\(?(?i:office|fax|mobile|cell|home|work)\)?(?m:[,;\\]|$)`
)

var phoneWords = []string{
	"phone", "phones", "telephone", "tel", "mobile", "cell", "cellphone", "fax", "whatsapp", "whats app",
	"téléphone", "tél", "portable", "telefon", "telefonnummer", "handy", "teléfono", "telefono", "telefone",
	"móvil", "celular", "телефон", "电话", "手机", "電話", "전화",
}

var phoneRules = []sdk.Rule{
	{
		Name:    "phone",
		Pattern: `(?:^|[^\w+)\]])(?P<secret>\+[1-9](?:\)?` + phoneGap + `?\(?\d){7,})`,
		Find:    findInternational,
	},
	{
		Name:     "phone",
		Pattern:  localPhone,
		Keywords: phoneWords,
		Check:    func(hit sdk.Hit) bool { return !startsWithDate(hit) },
	},
	{Name: "phone", Pattern: americanPhone, Check: func(hit sdk.Hit) bool {
		return mentions(hit.Before, "call", "reach", "contact", "dial", "text me", "my number")
	}},
	{Name: "phone", Pattern: phoneLabel + anyPhone, Check: isPhone},
	{Name: "phone", Pattern: phoneAction + anyPhone + `|` + anyPhone + phoneKind, Check: func(hit sdk.Hit) bool {
		return isPhone(hit) &&
			(!only(hit.Text, digits) || startsWithAny(hit.Text, "0") || len(hit.Text) == 10 && hit.Text[0] != '1')
	}},
	{
		Name: "phone",
		Keys: []string{
			"phone", "phones", "phone_number", "phone_numbers", "phone_no", "telephone", "tel", "mobile_number",
			"msisdn",
		},
		ValuePattern: `^(?:tel:)?[+(]*\d(?:[ ()./-]*\d){5,}(?: ?(?:x|ext\.? ?)\d+)?$`,
		Check: func(hit sdk.Hit) bool {
			isOwn := hit.Member == "" ||
				mentions(hit.Member, "number", "value", "home", "work", "mobile", "cell", "office")
			return isOwn && !isFraction(hit.Text) && !startsWithDate(hit)
		},
	},
}

// isPhone turns away the dates, amounts, ranges of years and network addresses that anyPhone takes.
func isPhone(hit sdk.Hit) bool {
	number, groups := digitsOf(hit.Text), digitGroups(hit.Text)
	isAddress := len(groups) == 4 && strings.Count(hit.Text, ".") == 3
	isYears := len(groups) == 2 && len(number) == 8 && startsWithOne(number, "19", "20") &&
		startsWithOne(number[4:], "19", "20")
	isRound := strings.HasSuffix(number, "00000")
	goesOn := startsWithAny(hit.After, ":,") && startsWithAny(hit.After[1:], digits) || startsWithAny(hit.After, "%")
	return len(number) >= 7 && !isAddress && !isYears && !isRound && !goesOn && !isFraction(hit.Text) &&
		!startsWithDate(hit)
}

// findInternational takes as many whole groups as a number can have.
func findInternational(hit sdk.Hit) []sdk.Range {
	fewest, most := 9, 15
	if country := hit.Text[1]; country == '1' || country == '7' {
		fewest, most = 11, 11
	}
	count, end := 0, 0
	for _, group := range digitGroups(hit.Text) {
		if count+group.End-group.Start > most {
			break
		}
		count, end = count+group.End-group.Start, group.End
	}
	number := hit.Text[:end]
	if mentions(hit.Before, "phone", "tel:", "call") || strings.HasPrefix(digitsOf(number), "1555") {
		fewest = 8
	} else if isFraction(number) || strings.HasSuffix(digitsOf(number), "000000") {
		return nil
	}
	if count < fewest || startsWithDate(hit) {
		return nil
	}
	return []sdk.Range{{End: end}}
}

func isFraction(number string) bool {
	return strings.Count(number, ".") == 1 && only(number, "+."+digits)
}

// startsWithDate recognises 2024-05-15, as on an added line of a diff, and 05/15/2024.
func startsWithDate(hit sdk.Hit) bool {
	groups := digitGroups(hit.Text)
	if len(groups) < 3 || hit.Text[groups[0].End] == ' ' {
		return false
	}
	part := func(i int) string { return hit.Text[groups[i].Start:groups[i].End] }
	isYear := func(i int) bool { return len(part(i)) == 4 && part(i) >= "1900" && part(i) < "2100" }
	isShort := func(i int) bool { return len(part(i)) == 2 && part(i) <= "31" }
	return isShort(1) && (isYear(0) && isShort(2) || isShort(0) && isYear(2))
}
