package ingest

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// A masked address is gone, yet it is often all that a complaint gives to search by. So each span
// and log keeps a keyed hash of the addresses that were masked in it.

// mentionBytes is about what one mention takes in memory.
const mentionBytes = 48

// Mention returns what stands for an e-mail address in core.Span.Mentions.
func (p *Pipeline) Mention(address string) string { return mention(p.secret, address) }

func mention(key []byte, address string) string {
	return hash(key, "mention\x00"+strings.ToLower(strings.TrimSpace(address)))
}

// MentionForms returns an address's mention under each key, since imported records have other stores'.
func (p *Pipeline) MentionForms(ctx context.Context, address string) (forms []string, err error) {
	keys, err := p.Keys(ctx)
	for _, key := range keys {
		forms = append(forms, mention(key, address))
	}
	return forms, err
}

// AddressesIn returns the e-mail addresses that redaction would mask in text, each once.
func (p *Pipeline) AddressesIn(ctx context.Context, text string) (addresses []string, err error) {
	masked, err := p.rules().Redact(ctx, []string{jsonwalk.Quote(text)})
	for _, m := range masked {
		addresses = append(addresses, m.Address)
	}
	slices.Sort(addresses)
	return slices.Compact(addresses), err
}

// mentions follows which records hold which pieces, until the rules have said what is in them.
type mentions struct {
	// current is the list of the record that is being added, or nil if its kind has none.
	current *[]string
	held    []heldPiece
}

type heldPiece struct {
	piece    *piece
	mentions *[]string
}

// begin starts on a record. Of the mentions that it comes with, as an exported one does, only hashes stay.
func (m *mentions) begin(list *[]string) {
	m.current = list
	if *list == nil {
		return
	}
	var hashes []string
	for _, sent := range *list {
		if isHex(sent, hashDigits) {
			hashes = append(hashes, strings.Clone(sent))
		}
	}
	slices.Sort(hashes)
	*list = slices.Compact(hashes)
}

// note passes over the usual piece: one that is redacted already and held no address.
func (m *mentions) note(p *piece) {
	if m.current != nil && (p.isFresh || p.mentions != nil) {
		m.held = append(m.held, heldPiece{p, m.current})
	}
}

// settleMentions adds to the records' mentions. Those of an earlier redaction stay.
func (j *job) settleMentions(masked []core.MaskedAddress) {
	for _, m := range masked {
		hashed := j.pipeline.Mention(m.Address)
		if m.Doc < len(j.fresh) {
			j.fresh[m.Doc].mentions = append(j.fresh[m.Doc].mentions, hashed)
		} else {
			t := &j.texts[m.Doc-len(j.fresh)]
			t.mentions = append(t.mentions, hashed)
		}
	}
	added := map[*[]string][]string{}
	for _, h := range j.mentions.held {
		if h.piece.mentions != nil {
			added[h.mentions] = append(added[h.mentions], h.piece.mentions...)
		}
	}
	for _, u := range j.uses {
		if found := j.texts[u.text].mentions; found != nil && u.mentions != nil {
			added[u.mentions] = append(added[u.mentions], found...)
		}
	}
	for list, all := range added {
		all = append(all, *list...)
		slices.Sort(all)
		*list = slices.Compact(all)
	}
}
