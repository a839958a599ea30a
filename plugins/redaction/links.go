package redaction

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// link is what joins a name to its value.
type link struct {
	// end is where the value starts.
	end  int
	form form
	// isAdjacent says that the value only comes next, however it is written.
	isAdjacent bool
}

// form is how the value after a link may be written.
type form uint8

const (
	// anyForm is a string, a list, a YAML block or a bare word.
	anyForm form = iota
	stringForm
	// pairForm is a string that is certainly the value if it closes a pair.
	pairForm
	elementForm
	lineForm
)

const (
	copulas    = `is|was|to|est|ist|es`
	fieldWords = `field|textbox|box|input`
)

// syntax is one way to write a link.
type syntax struct {
	// firsts are the bytes that can open it, which saves trying the pattern on most names.
	firsts string
	// holds, if set, has texts of which every match has one. That saves trying it on most others.
	holds []string
	// lead, if set, must match the text before the name.
	pattern, lead *regexp.Regexp
	form          form
	isAdjacent    bool
	// needsQuotes confines it to a name in quotes.
	needsQuotes bool
	// needsFlag confines it to a command's option.
	needsFlag bool
}

func opens(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

func closes(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?:` + pattern + `)$`) }

// syntaxes are tried in this order. A pattern that needs to see the value has the link as group 1.
var syntaxes = []syntax{
	// A declaration with a type: api_key: str = "…", var apiKey string = "…"
	{
		firsts:  ": ",
		holds:   []string{" = "},
		pattern: opens(`((?::[ ]?| )(?:&(?:'static )?)?[\w.\[\]?]+(?: \| None)? = )\w?["'` + "`]"),
	},
	// A comparison: password == "…"
	{
		firsts:     "=! ]",
		holds:      []string{"==", "!="},
		pattern:    opens(`(\]? ?[=!]==? ?)["']|\]? [=!]==? `),
		form:       stringForm,
		isAdjacent: true,
	},
	// Ruby and PHP: "password"=>"…"
	{firsts: "=:", holds: []string{"=>", ":="}, pattern: opens(`(=>|:=)["'\[]`)},
	// An assignment, in most languages and formats, and with Markdown's stars.
	{
		firsts: "=: \t[]*`\xef",
		pattern: opens(
			"(?:\\]|\\[\\d*\\]|\\*\\*|`)?" + `[ \t]*(?:(?::=|=>|\?=)[ \t]|[:=：])(?:\*\* )?[ \t]*(?:!!\w+ |&[a-z_]+ )?`,
		),
	},
	// A name beside its value, as Kubernetes, Terraform, XML settings and many reprs have it.
	{
		firsts: " \t\r\n,;",
		holds:  []string{"alue", "default"},
		pattern: opens(`[\s,;{]+(?:\w+=["'][^"']*["'],?\s+){0,2}` +
			`(?:--value[ =]|["']?(?:Parameter)?(?:[Vv]alue|default)["']?[ \t]*[:=][ \t]*)`),
	},
	{firsts: "<", pattern: opens(`</\w+>\s*<(?i:value|string)>`), form: elementForm},
	{
		firsts:      "> ",
		holds:       []string{"<value>"},
		pattern:     opens(`[^<>]*>\s*<value>`),
		lead:        closes(`name=["']`),
		form:        elementForm,
		needsQuotes: true,
	},
	// A default: env.JWT_SECRET || "…", getenv("JWT_SECRET") or "…"
	{
		firsts:     " )]",
		holds:      []string{" || ", " ?? ", " or "},
		pattern:    opens(`[)\]]? (?:\|\||\?\?|or) `),
		form:       stringForm,
		isAdjacent: true,
	},
	// XML: <password>…, and <entry key="password">…
	{
		firsts: "> ", holds: []string{">"}, pattern: opens(`(?: [^<>]*)?>`), lead: closes(`<(?:\w+:)?`),
		form: elementForm,
	},
	{firsts: ">", pattern: opens(`>`), lead: closes(`(?:key|name)=["']`), form: elementForm, isAdjacent: true},
	// A part of a multipart form.
	{firsts: "\r\n", pattern: opens(`\r?\n\r?\n`), lead: closes(`; name="`), form: lineForm},
	// A command's arguments as a list in YAML.
	{
		firsts:    "\r\n",
		pattern:   opens(`(\r?\n[ \t]*- )(?:["'][^-]|[^-\s]\S*\r?(?:\n|$))`),
		lead:      closes(`- ["']?`),
		needsFlag: true,
	},
	// A list or a call: ("Authorization", "…")
	{
		firsts:      ",",
		pattern:     opens(`,\s*`),
		lead:        closes(`(?:\[|[)\]],)\s*[(\[]b?["']`),
		form:        pairForm,
		needsQuotes: true,
	},
	{firsts: ",", pattern: opens(`,\s*`), form: stringForm, isAdjacent: true, needsQuotes: true},
	// A browser agent's account, and its snapshot of a page: textbox "Password" [ref=e5]: …
	{
		firsts: " ", holds: []string{" with "}, pattern: opens(` (?:` + fieldWords + `) with `), form: stringForm,
		isAdjacent: true,
	},
	{firsts: " ", holds: []string{"]: "}, pattern: opens(`(?: \[[\w=]+\])+: `), isAdjacent: true, needsQuotes: true},
	// A setter: setPassword("…")
	{firsts: "(", pattern: opens(`\(`), form: stringForm, isAdjacent: true},
	// A label that goes on after the name, or has its value on a later line. Its colon says where it ends.
	{
		firsts:     " ",
		holds:      []string{":"},
		pattern:    opens(`(?: (?:for|of)(?: [\w'-]+){1,9}(?: is)?: +|(?: (?:for|of)(?: \S+){1,9})? is:\s+)`),
		isAdjacent: true,
	},
	// A sentence, a table's row, or a file of names and values.
	{firsts: " '\t\xe6\xe4", isAdjacent: true, pattern: opens(`(?: (?:for|of) \S+(?: \S+){0,3}?| \(\w+\))?` +
		`(?: (?:` + copulas + `)(?: now)?:?|'s| +\|| ->?|:) +|[是为][:：]? *|[ \t]+`)},
}

func (s *syntax) mayOpen(text string) bool {
	return strings.IndexByte(s.firsts, text[0]) >= 0 && (s.holds == nil || containsAny(text, s.holds...))
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// linkAfter reads the link that follows a name.
func linkAfter(text string, n name) (link, bool) {
	rest := text[n.next:min(len(text), n.next+2*wire.Surroundings)]
	if strings.HasPrefix(rest, " = ") && len(rest) > len(" = ") && isLetter(rest[3]) { // the commonest by far
		return link{end: n.next + len(" = "), isAdjacent: n.isCaption}, true
	}
	for i := 0; i < len(syntaxes) && rest != ""; i++ {
		s := &syntaxes[i]
		if n.isCaption && s.isAdjacent { // two guesses make no sign
			continue
		}
		if s.needsQuotes && !n.quoted || s.needsFlag && text[n.Start] != '-' || !s.mayOpen(rest) {
			continue
		}
		found := s.pattern.FindStringSubmatchIndex(rest)
		if found == nil || s.lead != nil && !s.lead.MatchString(before(text, n.Start)) {
			continue
		}
		length := found[1]
		if len(found) > 2 && found[3] >= 0 {
			length = found[3]
		}
		l := link{end: n.next + length, form: s.form, isAdjacent: s.isAdjacent || n.isCaption}
		if s.isAdjacent && strings.Trim(rest[:length], " \t,") == "" && n.isCommanded(text) {
			l.isAdjacent = isFlag(strings.TrimLeft(after(text, l.end), `"'`))
		}
		return l, l.end < len(text)
	}
	return link{}, false
}
