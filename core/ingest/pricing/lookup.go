package pricing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// longestModelID has room for a cloud's resource path, and bounds the forms that are tried.
const longestModelID = 256

// hostOf returns who served a call. A library names the provider whose API it speaks, so the address
// that it called, and a prefix as in groq/llama-3.3-70b, say more.
func (b *Book) hostOf(s *core.Span) string {
	address := strings.ToLower(member(s.Attributes, `"server.address"`))
	if address != "" {
		if host := b.addresses[":"+member(s.Attributes, `"server.port"`)]; host != "" {
			return host
		}
	}
	for ; address != ""; _, address, _ = strings.Cut(address, ".") {
		if host := b.addresses[address]; host != "" {
			return host
		}
	}
	// Google is a maker too, and google/gemma-3 may run anywhere.
	prefix, _, hasPrefix := strings.Cut(s.Model, "/")
	named := b.known(s.Provider)
	if hasPrefix && (named == "" || named == "google") && prefix != "google" {
		return cmp.Or(b.known(prefix), named)
	}
	return named
}

// known returns the name under which the book has something for a provider, or "". In azure.ai.openai
// and groq.chat the provider comes first.
func (b *Book) known(provider string) string {
	provider = strings.ToLower(provider)
	first, _, _ := strings.Cut(provider, ".")
	for _, name := range [...]string{provider, first} {
		name = cmp.Or(b.aliases[name], name)
		hasIt := func(l layer) bool { return l.providers[name] != nil || l.local[name] != nil }
		if slices.ContainsFunc(b.layers, hasIt) {
			return name
		}
	}
	return ""
}

func (b *Book) find(provider, host, model string) *entry {
	model = strings.ToLower(strings.TrimSpace(model))
	if len(model) > longestModelID {
		return nil
	}
	for _, l := range b.layers {
		found := cmp.Or(l.providers[host].find(model), l.local[host])
		// The operator's table may be under a name that the built-in book has as an alias.
		if named := l.providers[strings.ToLower(provider)].find(model); named != nil && !named.isBuiltin {
			found = named
		}
		if found == nil && !slices.Contains(l.independent, host) {
			found = l.models.find(model)
		}
		if found != nil {
			return found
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

// withoutPrefix removes one step of a path, or else one region or vendor, as in us.anthropic.claude. It returns
// "" if there is none.
func withoutPrefix(name string) string {
	if slash := strings.IndexByte(name, '/'); slash >= 0 {
		return name[slash+1:]
	}
	rest := strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz-_")
	// A fine-tuned model has a price of its own.
	if rest == "" || rest[0] != '.' && rest[0] != ':' || strings.HasPrefix(name, "ft:") {
		return ""
	}
	return rest[1:]
}

// withoutSuffix removes one of @VERSION, :N, -vN, -00N, -latest and a date. It returns "" if there is none.
func withoutSuffix(name string) string {
	if undated := core.Undated(name); undated != name {
		return undated
	}
	if bare, ok := strings.CutSuffix(name, "-latest"); ok {
		return bare
	}
	if bare, date, ok := strings.Cut(name, "-preview-"); ok && strings.Trim(date, "0123456789-") == "" {
		return bare + "-preview"
	}
	if at := strings.LastIndexByte(name, '@'); at >= 0 {
		return name[:at]
	}
	if stem := strings.TrimRight(name, "0123456789"); stem != name {
		if len(name)-len(stem) == 3 && strings.HasPrefix(name[len(stem):], "00") {
			return strings.TrimSuffix(stem, "-")
		}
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
