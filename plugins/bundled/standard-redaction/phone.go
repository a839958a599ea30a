package main

import (
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const (
	phoneGap = `(?:` + gap + `|\.)`
	// americanPhone is written so plainly as a phone number that a weaker word before it will do.
	americanPhone = `(?:\b1` + phoneGap + `)?(?:\(\d{3}\)` + phoneGap + `?|\b\d{3}` + phoneGap + `)\d{3}` + phoneGap + `\d{4}\b`
	localPhone    = americanPhone +
		`|\b[2-9]\d{9}\b|\b\d{3}-\d{4}\b` + // North America and India, bare; without an area code
		`|(?:\(|\b)0\d(?:\)?(?:` + phoneGap + `|/)?\d){7,12}\b` + // wherever a call starts with 0
		`|\b1[3-9]\d[ -]?\d{4}[ -]?\d{4}\b` + // China
		`|\b\d{5}[ -]\d{5}\b` + // India
		`|\b[6-9]\d\d(?: \d{3} \d{3}| \d\d \d\d \d\d)\b` + // Spain, Portugal, Poland
		`|\(\d\d\) ?\d{4,5}-\d{4}\b` // Brazil
)

var phoneWords = []string{
	"phone", "phones", "telephone", "tel", "mobile", "cell", "cellphone", "fax", "whatsapp", "whats app",
	"téléphone", "tél", "portable", "telefon", "telefonnummer", "handy", "teléfono", "telefono", "telefone", "móvil", "celular",
	"телефон", "电话", "手机", "電話", "전화",
}

var phoneRules = []sdk.Rule{
	{Name: "phone", Pattern: `(?:^|[^\w+)\]])(?P<secret>\+[1-9](?:\)?` + phoneGap + `?\(?\d){7,})`, Find: findInternational},
	{Name: "phone", Pattern: localPhone, Keywords: phoneWords, Check: func(hit sdk.Hit) bool { return !startsWithDate(hit) }},
	{Name: "phone", Pattern: americanPhone, Check: func(hit sdk.Hit) bool {
		return mentions(hit.Before, "call", "reach", "contact", "dial", "text me", "my number")
	}},
	{Name: "phone", Keys: []string{"phone", "phone_number", "phone_numbers", "telephone", "mobile_number"}},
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
