package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// token matches any of the forms at the start of a word, or after an underscore.
func token(forms ...string) string {
	return `(?:\b|_)(?P<secret>` + strings.Join(forms, "|") + `)`
}

const (
	keyHeader = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyFooter = `-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	// keyLines is the body of a key that was cut short, with the headers of an encrypted one.
	keyLines = `(?:\s*(?:Proc-Type|DEK-Info|Version|Comment): [^\n]*\n)*` +
		`(?:\s*[A-Za-z0-9+/=]{16,})+(?:\r?\n[A-Za-z0-9+/=]+$)?`
)

// tokenRules find secrets that are known by their form.
var tokenRules = []sdk.Rule{
	{Name: "private-key", Pattern: keyHeader + `(?:(?:-?[^-])*` + keyFooter + `|` + keyLines + `)`},
	{Name: "jwt", Pattern: token(`eyJ[\w-]{5,}(?:(?:\.\.?[\w-]+){2,4}|\.[\w-]{6,})`)},
	{Name: "aws-key", Pattern: token(`(?:AKIA|ASIA)[A-Z0-9]{16}\b`)},
	{Name: "github-token", Pattern: token(`gh[pousr]_[A-Za-z0-9]{30,}`, `github_pat_\w{22,}`)},
	{Name: "google-key", Pattern: token(`AIza[\w-]{35,}`, `GOCSPX-[\w-]{24,}`, `ya29\.[\w-][\w.-]{20,}[\w-]`)},
	{Name: "slack-token", Pattern: token(`(?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,}`), Check: looksRandom},
	{Name: "slack-token", Pattern: `hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[A-Za-z0-9/]{20,})`},
	{Name: "api-key", Check: looksRandom, Pattern: token(
		`sk-[\w-]{20,}`, // OpenAI, Anthropic, OpenRouter, Langfuse and many more
		`[sr]k_(?:live|test|prod)_[A-Za-z0-9]{16,}`, `whsec_[A-Za-z0-9+/]{24,}=*`, // Stripe
		`(?:hf|gsk|r8|npm|shpat|shpss|dop_v1|ntn)_[A-Za-z0-9]{30,}`,
		`(?:lsv2_pt|lsv2_sk|pcsk)_\w{30,}`,
		`(?:xai|pplx)-[A-Za-z0-9]{40,}`,
		`(?:glpat|tvly|nvapi)-[\w-]{20,}`,
		`pypi-AgE[\w-]{40,}`,
		`(?:lin_api|dckr_pat|sb_secret|sbp|glsa|glc|sntry[su]|figd|jina)_[\w+/=-]{24,}`,
		`(?:hvs|dp\.(?:pt|st|sa))\.[\w.-]{24,}[\w-]`, `dapi[a-f\d]{32}`, // Vault, Doppler, Databricks
		`(?:ATATT3|ABSK|PMAK-|AGE-SECRET-KEY-1)[\w+/=-]{40,}`, // Atlassian, Bedrock, Postman, age
		`SG\.[\w-]{20,}\.[\w-]{20,}`,
	)},
	{
		Name:    "api-key",
		Pattern: `(?:discord(?:app)?\.com/api/webhooks/\d+/|(?:\b|/bot)\d{8,10}:)(?P<secret>AA[\w-]{33}\b|[\w-]{60,})`,
	},

	// Straight after base64 no word starts, so only forms that do not come about by chance are taken.
	{
		Name:    "api-key",
		Pattern: `\B(?:sk-(?:proj|ant|svcacct|or-v1|lf)-[\w-]{20,}|[sr]k_live_[A-Za-z0-9]{16,})`,
		Check:   followsBlob,
	},
	{Name: "jwt", Pattern: `\BeyJhbGci[\w-]+\.eyJ[\w-]+\.[\w-]*`, Check: followsBlob},
	{Name: "aws-key", Pattern: `\BAKIA[A-Z0-9]{16}\b`, Check: followsBlob},
	{Name: "github-token", Pattern: `\B(?:gh[pousr]_[A-Za-z0-9]{36,}\b|github_pat_\w{22,})`, Check: followsBlob},
}

func followsBlob(hit sdk.Hit) bool {
	return len(hit.Before) >= 48 && only(hit.Before, letters+digits+"+/")
}

// looksRandom turns away names made of words, such as sk-learn-compatible-estimators.
func looksRandom(hit sdk.Hit) bool {
	parts := strings.FieldsFunc(hit.Text, func(r rune) bool { return r == '-' || r == '_' })
	return strings.ContainsAny(hit.Text, digits+capitals) ||
		slices.ContainsFunc(parts, func(part string) bool { return len(part) >= 16 })
}
