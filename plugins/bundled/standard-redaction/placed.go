package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// This file is about secrets that are known by their place: in a URL, a header, a command or a statement.

const (
	inQuotes = `"(?P<secret>[^"\n]+)"|'(?P<secret>[^'\n]+)'`
	argument = `(?:` + inQuotes + `|(?P<secret>[^\s"'` + "`" + `-][^\s"'` + "`" + `]*))`
	// options is the rest of a command up to one of its options, over continued lines too.
	options    = `(?:[ \t](?:[^\n|;&]|\\\n)*?)?[ \t]`
	cookie     = `[\w.-]+=[^\s;"'\\]+`
	credential = `[\w.~+/:-]*[\w~+/-]=*`
)

var placedRules = slices.Concat(headerRules, loginRules, commandRules, statementRules, tableRules)

var headerRules = []sdk.Rule{{
	Name: "bearer-token", Check: isBearerToken,
	Pattern: `\b(?i:bearer)[ \t]+(?P<secret>[\w.~+/-]{15}` + credential + `)`,
}, {
	Name: "bearer-token", Check: isCredential,
	Pattern: `(?i:authorization)[ \t]*[:=][ \t]*["']?[A-Za-z-]+[ \t]+(?P<secret>` + credential + `)`,
}, {
	Name: "secret", Triggers: []string{"cookie:", "curl "},
	Pattern: `(?:\b(?i:cookie):[ \t]*|(?: -b|--cookie) ["']?)(?P<secret>` + cookie + `(?:; ?` + cookie + `)*)`,
}}

var loginRules = []sdk.Rule{
	{
		Name: "url-password", Find: findUserAndPassword,
		Pattern: `://(?P<secret>[^\s/:"'?#,\[]*:[^\s"']+@)[\w\[]`,
	},
	{
		Name: "url-password", Check: func(hit sdk.Hit) bool { return isOpaque(hit.Text) },
		Pattern: `://(?P<secret>[\w-]+)@\w`,
	},
	{
		// Go's MySQL driver, Oracle, and PostgreSQL's password file.
		Name:     "url-password",
		Check:    isValue,
		Triggers: []string{"@tcp(", "@unix(", "oracle:thin:", "sqlplus ", ":5432:"},
		Pattern: `\w:(?P<secret>[^\s"'/][^\s"']*)@(?:tcp|unix)\(|` +
			`(?:oracle:thin:|\bsqlplus +)\w+/(?P<secret>[^\s@]+)@|` +
			`(?m:^[\w.*-]+:5432:[\w*-]+:[\w*-]+:(?P<secret>\S+)$)`,
	},
	{
		// Names that mean a key only in these places.
		Name:  "api-key",
		Check: func(hit sdk.Hit) bool { return isOpaque(hit.Text) && !isUUID(hit.Text) },
		Triggers: []string{
			"_SK=", "_PAT=", "appid=",
		},
		Pattern: `(?:[A-Z]_(?:SK|PAT)|[?&]appid)=["']?(?P<secret>[\w+/=-]+)`,
	},
	{
		// A user and a password as a call's arguments.
		Name:     "password",
		Check:    isValue,
		Triggers: []string{"auth=(", "auth = (", "auth(", ".login(", "credential(", "credentials(", "getConnection("},
		Pattern: `(?:\bauth ?= ?|(?:Basic|Digest)Auth|\.login|NetworkCredential|PasswordCredentials)` +
			`\(["'][^"'\n]+["'], ?(?:` + inQuotes + `)\)|getConnection\([^,\n]+, ?"[^"\n]*", ?"(?P<secret>[^"\n]+)"`,
	},
}

var commandRules = []sdk.Rule{{
	Name: "password", Check: isLogin, Triggers: []string{"curl "},
	Pattern: `\s(?:-u|--user|--proxy-user)[ =]?["']?[^\s:"']*:(?P<secret>[^\s"'/][^\s"']*)`,
}, {
	Name: "password", Check: isValue, Triggers: []string{
		"mysql ", "mysqldump ", "mysqladmin ", "mariadb ", "mariadb-dump ", "7z ", "7za ", "sshpass ", " login -",
		" -p ", "redis-cli ", "sqlcmd ", " -w ", "htpasswd ", "-SecureString ",
	},
	Pattern: `\b(?:(?:(?:mysql|mariadb)[a-z-]*|7za?)` + options + `-p|` +
		`(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|` +
		`mongo(?:sh|dump|restore|export|import)?)` + options + `-p ?|` +
		`redis-cli` + options + `-a |(?:sqlcmd|bcp|zip|unzip)` + options + `-P ?|` +
		`ldap[a-z]+` + options + `-w |htpasswd -\w*b\w* \S+ \S+ |ConvertTo-SecureString (?:-String )?)` + argument,
}, {
	Name: "password", Check: isValue, Triggers: []string{" pass:", "sudo -S", "chpasswd", "-stdin", "--with-token"},
	Pattern: ` -pass(?:in|out)? pass:(?P<secret>[^\s"']+)|` +
		`\becho (?:-n )?` + argument + ` *\| *(?:sudo -S|(?:sudo )?chpasswd|[^\n|]*--(?:password-stdin|with-token))`,
}}

var statementRules = []sdk.Rule{{
	Name: "password", Check: isValue, Triggers: []string{"identified by ", "identified with ", "gen_salt"},
	Pattern: `(?i:\bidentified (?:with \S+ )?by )(?:` + inQuotes + `)|IDENTIFIED BY (?P<secret>\w*[a-z\d][\w#$]*)|` +
		`\bcrypt\('(?P<secret>[^'\n]+)', ?gen_salt`,
}, {
	Name: "secret", Find: findManifestValues, Triggers: []string{"kind: Secret"},
	Pattern: `(?m:^)(?:` + secretManifest("") + `|` + secretManifest("  ") + `|` + secretManifest("    ") + `)`,
}, {
	// The server puts the data of a Secret in JSON beneath this key.
	Name: "secret", ExactKeys: []string{"kubernetes_secret_data"},
	Check: func(hit sdk.Hit) bool { return !isPlaceholder(hit.Text) },
}, {
	// A .netrc file.
	Name: "password", Check: isValue, Triggers: []string{"login "},
	Pattern: `\bmachine \S+\s+login \S+\s+password (?P<secret>\S+)`,
}}

// secretManifest matches a Kubernetes Secret in YAML whose keys have some indent, as a list's items do.
func secretManifest(indent string) string {
	opening := indent
	if indent != "" {
		opening = indent[2:] + `[ -] `
	}
	data := `(?:data|stringData):\r?\n(?P<secret>(?:` + indent + `[ \t]+.*(?:\n|$))+)`
	sameObject := `(?:` + indent + `[\w \t].*\n)*?` + indent
	return opening + `(?:kind: Secret\r?\n` + sameObject + data + `|` +
		data + `(?:` + indent + `immutable: .*\n)?` + indent + `kind: Secret\b)`
}

func isValue(hit sdk.Hit) bool {
	return !isPlaceholder(hit.Text) && (isQuoted(hit) || !proseWords[hit.Text])
}

// isLogin turns away the user and group in docker run -u 1000:1000.
func isLogin(hit sdk.Hit) bool { return isValue(hit) && !only(hit.Text, digits) }

func isBearerToken(hit sdk.Hit) bool {
	// A capital may only be the start of a sentence, if that goes on.
	goesOn := len(hit.Text) <= 18 && startsWithAny(hit.After, " ") && startsWithAny(hit.After[1:], smalls)
	inSentence := strings.HasSuffix(hit.Before, "bearer ") || goesOn
	inProse := inSentence && only(hit.Text, smalls+"-") && !mentions(hit.Before, "authorization")
	return !inProse && !isPlaceholder(hit.Text)
}

// isCredential checks what follows the scheme in an Authorization header.
func isCredential(hit sdk.Hit) bool {
	lead := strings.TrimRight(hit.Before, " \t")
	scheme := lead[len(strings.TrimRight(lead, letters+"-")):]
	if !schemes[strings.ToLower(scheme)] {
		return isOpaque(hit.Text)
	}
	return len(hit.Text) >= 6 && !isPlaceholder(hit.Text) && !isWord(hit.Text) && !only(hit.Text, capitals+"_")
}

// findUserAndPassword takes all up to the last @ that can end a password, which may hold an @ or a slash.
func findUserAndPassword(hit sdk.Hit) []sdk.Range {
	_, password, _ := strings.Cut(hit.Text, ":")
	// In https://host:8443/a@b the colon brings a port.
	rest := strings.TrimLeft(password, digits)
	if rest != password && startsWithAny(rest, "?,/") && len(password)-len(rest) <= 5 {
		return nil
	}
	end := strings.IndexByte(password, '@')
	for end < len(password)-1 {
		next := end + 1 + strings.IndexByte(password[end+1:], '@')
		between := password[end+1 : next]
		isQuery := strings.Contains(between, "/") &&
			(strings.Contains(between, "=") || strings.Contains(between, "://"))
		if isQuery || strings.HasSuffix(between, "/") {
			break
		}
		end = next
	}
	if first, _, _ := strings.Cut(password[:end], "/"); isPlaceholder(password[:end]) || first == "port" {
		return nil
	}
	found := []sdk.Range{{End: len(hit.Text) - len(password) + end}}
	// A list of URLs has further logins.
	for at := found[0].End; ; {
		next := strings.Index(hit.Text[at:], "://")
		if next < 0 {
			return found
		}
		at += next + len("://")
		authority, _, _ := strings.Cut(hit.Text[at:], "/")
		if last := strings.LastIndexByte(authority, '@'); last > 0 && strings.Contains(authority[:last], ":") {
			found = append(found, sdk.Range{Start: at, End: at + last})
		}
	}
}

// findManifestValues takes the value of each line in a YAML block, and keeps the names.
func findManifestValues(hit sdk.Hit) (values []sdk.Range) {
	at := 0
	depth := len(hit.Text) - len(strings.TrimLeft(hit.Text, " \t"))
	for line := range strings.Lines(hit.Text) {
		start := len(line) - len(strings.TrimLeft(line, " \t"))
		if name, _, found := strings.Cut(line, ":"); found && start <= depth {
			start = len(name) + 1
		}
		value := strings.TrimSpace(line[start:])
		if len(value) > 2 && !isPlaceholder(strings.Trim(value, quotes)) && !startsWithAny(value, "#") {
			start += strings.Index(line[start:], value)
			values = append(values, sdk.Range{Start: at + start, End: at + start + len(value)})
		}
		at += len(line)
	}
	return values
}
