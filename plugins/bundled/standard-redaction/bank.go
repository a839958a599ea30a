package main

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// gap separates the groups of a printed number.
const gap = `[ \x{a0}\x{202f}\x{2011}\x{2013}-]`

// ibanCountries has the countries of the IBAN registry by the length of their numbers.
var ibanCountries = [...]string{
	15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
	25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
	29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}

func ibanPattern() string {
	var forms []string
	for length, countries := range ibanCountries {
		if countries != "" {
			country := `(?i:` + strings.ReplaceAll(countries, " ", "|") + `)`
			forms = append(forms, country+`\d\d(?:`+gap+`?[A-Za-z\d]){`+strconv.Itoa(length-4)+`}`)
		}
	}
	return `\b(?:` + strings.Join(forms, "|") + `)\b`
}

func isIBAN(hit sdk.Hit) bool {
	inUUID := strings.Contains(hit.Text, "-") && strings.HasPrefix(hit.After, "-")
	// Sixteen hexadecimal digits are a span id far more often than a Belgian account in small letters.
	isSpanID := len(hit.Text) == 16 && only(hit.Text, digits+"abcdef") && !mentions(hit.Before, "iban")
	return !inUUID && !isSpanID && !isSentence(hit.Text) && remainder97(hit.Text[4:]+hit.Text[:4]) == 1
}

// isSentence recognises words that start with "at12": an IBAN has few letters, or else capitals or groups of four.
func isSentence(text string) bool {
	groups := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	uneven := slices.ContainsFunc(groups[:len(groups)-1], func(group string) bool { return len(group) != 4 })
	mostlyLetters := 2*len(digitsOf(text)) < len(strings.Join(groups, ""))
	return mostlyLetters && uneven && strings.ContainsAny(text, smalls)
}

// cardPattern takes a number, or a row of groups, that is not the tail of a word or of a fraction.
const (
	cardGap     = `(?:` + gap + `|\.| - |  )`
	cardPattern = `(?:^|[^\dA-Za-z.]|(?:^|\D)\.)(?P<secret>[2-6]\d{12,18}|` +
		`\d{4}` + cardGap + `\d{4,6}` + cardGap + `\d{4,5}(?:` + cardGap + `\d{1,6})*)`
	// rareCardPattern is for after a word such as "card". Of the numbers that start with 1, as times do,
	// only JCB's old ones are cards.
	rareCardPattern = `\b(?:[2-6]\d{3}|1800|0604)(?:\d{8,15}|(?: \d{4}){2,3}(?: \d{1,3})?)\b`
)

// issuers has ranges of the first four digits, with the lengths of the cards in each.
var issuers = []struct {
	from, to int
	lengths  []int
}{
	{2200, 2204, []int{16}},             // Mir
	{2221, 2720, []int{16}},             // Mastercard
	{3000, 3059, []int{14, 16}},         // Diners Club
	{3400, 3499, []int{15}},             // American Express
	{3528, 3589, []int{16}},             // JCB
	{3600, 3699, []int{14, 16}},         // Diners Club
	{3700, 3799, []int{15}},             // American Express
	{3800, 3999, []int{14, 16}},         // Diners Club
	{4000, 4999, []int{13, 16, 19}},     // Visa
	{5000, 5899, []int{16}},             // Maestro, Mastercard, RuPay
	{6000, 6099, []int{16}},             // Discover, RuPay
	{6200, 6599, []int{16, 17, 18, 19}}, // UnionPay, Maestro, Discover
	{6759, 6763, []int{16, 18, 19}},     // Maestro
}

var cardWords = []string{
	"card", "cards", "creditcard", "cc", "visa", "mastercard", "maestro", "amex", "jcb", "carte", "karte",
	"kreditkarte", "tarjeta", "cartão", "карта", "карты", "卡", "カード",
}

// findCards tries each row of whole groups, since a year or an expiry date may stand next to a card.
func findCards(hit sdk.Hit) (cards []sdk.Range) {
	groups := digitGroups(hit.Text)
	if startsWithAny(hit.After, digits+letters) {
		groups = groups[:len(groups)-1]
	}
	var number []byte
	for first, opening := range groups {
		lengths := cardLengths(hit.Text[opening.Start:opening.End])
		number = number[:0]
		for _, group := range groups[first:min(len(groups), first+5)] {
			number = append(number, hit.Text[group.Start:group.End]...)
			// Barcodes and database ids have the rarer lengths, so those must be grouped.
			isUsual := len(number) >= 14 && len(number) <= 16
			isGrouped := group != opening && opening.End-opening.Start == 4
			if slices.Contains(lengths, len(number)) && (isUsual || isGrouped) && passesLuhn(number) {
				cards = append(cards, sdk.Range{Start: opening.Start, End: group.End})
			}
		}
	}
	return cards
}

func isRareCard(hit sdk.Hit) bool {
	return !endsWithAny(hit.Before, ".-") && passesLuhn([]byte(digitsOf(hit.Text)))
}

// cardLengths returns the lengths of the cards that begin with these digits.
func cardLengths(opening string) []int {
	if len(opening) < 4 {
		return nil
	}
	first, _ := strconv.Atoi(opening[:4])
	for i := range issuers {
		if first >= issuers[i].from && first <= issuers[i].to {
			return issuers[i].lengths
		}
	}
	return nil
}

func passesLuhn(number []byte) bool {
	sum := 0
	for i := range number {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0
}
