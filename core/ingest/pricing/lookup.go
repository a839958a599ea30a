package pricing

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// longestModelID has room for a cloud's resource path, and bounds the forms that are tried.
const longestModelID = 256

func (b *Book) find(provider, model string) *entry {
	model = strings.ToLower(strings.TrimSpace(model))
	if len(model) > longestModelID {
		return nil
	}
	provider = strings.ToLower(provider)
	for _, l := range b.layers {
		for _, t := range [...]table{l.providers[cmp.Or(b.aliases[provider], provider)], l.models} {
			if found := t.find(model); found != nil {
				return found
			}
		}
	}
	return nil
}

// find takes a model's id apart from the outside in, so that the most particular entry wins. It
// never goes by resemblance: gpt-5-mini must not be priced as gpt-5.
func (t table) find(model string) *entry {
	for name := model; name != "" && len(t) > 0; name = withoutPrefix(name) {
		for bare := name; bare != ""; bare = withoutSuffix(bare) {
			if found := t[bare]; found != nil {
				return found
			}
			if found := t[dashed(bare)]; found != nil {
				return found
			}
		}
	}
	return nil
}

// withoutPrefix removes a path, or else one region or vendor, as in us.anthropic.claude. It returns
// "" if there is none.
func withoutPrefix(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return name[slash+1:]
	}
	rest := strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz-_")
	// A fine-tuned model has a price of its own.
	if rest == "" || rest[0] != '.' && rest[0] != ':' || strings.HasPrefix(name, "ft:") {
		return ""
	}
	return rest[1:]
}

// withoutSuffix removes one of @VERSION, :N, -vN and a date. It returns "" if there is none.
func withoutSuffix(name string) string {
	if undated := core.Undated(name); undated != name {
		return undated
	}
	if at := strings.LastIndexByte(name, '@'); at >= 0 {
		return name[:at]
	}
	if stem := strings.TrimRight(name, "0123456789"); stem != name {
		for _, mark := range [...]string{":", "-v"} {
			if bare, ok := strings.CutSuffix(stem, mark); ok {
				return bare
			}
		}
	}
	return ""
}

// dashed writes claude-sonnet-4.5 as claude-sonnet-4-5.
func dashed(name string) string {
	isDigit := func(i int) bool { return i >= 0 && i < len(name) && name[i] >= '0' && name[i] <= '9' }
	if dot := strings.LastIndexByte(name, '.'); isDigit(dot-1) && isDigit(dot+1) {
		return name[:dot] + "-" + name[dot+1:]
	}
	return name
}
