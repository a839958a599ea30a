package ingest

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Records that were exported from another store hold pseudonyms made with that store's key. To find
// and erase them by the plain id, this store adopts the key. The n-th adopted key is the state
// "secret/n": a slot is set once, so servers that adopt at the same time cannot lose each other's.

// PseudonymPrefix opens every pseudonym.
const PseudonymPrefix = "hmac:"

// mostKeys bounds the forms that every filter on an identifier has to try.
const mostKeys = 32

const (
	hashDigits  = 32
	keyIDDigits = 16
)

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}

func hash(key []byte, text string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:hashDigits/2])
}

// Hash returns 32 hex digits that identify text, and from which it cannot be guessed without the store's secret.
func (p *Pipeline) Hash(text string) string { return hash(p.secret, text) }

// Pseudonym returns what is stored in place of an identifier that a rule hits.
func (p *Pipeline) Pseudonym(id string) string { return PseudonymPrefix + p.Hash(id) }

// IsPseudonym reports whether id has the form that Pseudonym gives.
func IsPseudonym(id string) bool {
	digits, hasPrefix := strings.CutPrefix(id, PseudonymPrefix)
	return hasPrefix && isHex(digits, hashDigits)
}

// Forms returns an identifier as sent and as its pseudonym under each key. Which was stored depends
// on the rules of the day, so filters and erasure look for all. An e-mail address comes in lower case too.
func (p *Pipeline) Forms(ctx context.Context, id string) (forms []string, err error) {
	keys, err := p.Keys(ctx)
	id = jsonwalk.Unquote(jsonwalk.Quote(id))
	for _, spelling := range slices.Compact([]string{id, core.SubjectOf(id)}) {
		forms = append(forms, spelling)
		for _, key := range keys {
			forms = append(forms, PseudonymPrefix+hash(key, spelling))
		}
	}
	return forms, err
}

// Keys returns the store's own key, then those that it adopted. It looks for a new one each time,
// since another server may have adopted it.
func (p *Pipeline) Keys(ctx context.Context) ([][]byte, error) {
	known := p.keys.Load()
	keys := slices.Clone(*known)
	for {
		key, err := p.config.Store.State(ctx, slotOf(len(keys)))
		if err != nil {
			return nil, err
		}
		if key == nil {
			break
		}
		keys = append(keys, key)
	}
	for len(keys) > len(*known) && !p.keys.CompareAndSwap(known, &keys) {
		known = p.keys.Load()
	}
	return keys, nil
}

func slotOf(n int) string { return SecretKey + "/" + strconv.Itoa(n) }

// Adopt adds another store's key, unless this one has it.
func (p *Pipeline) Adopt(ctx context.Context, key []byte) error {
	for {
		keys, err := p.Keys(ctx)
		if err != nil || slices.ContainsFunc(keys, func(known []byte) bool { return bytes.Equal(known, key) }) {
			return err
		}
		if len(keys) == mostKeys {
			return core.Errorf(core.ErrTooLarge, "this store has %d pseudonym keys, and can take no more", mostKeys)
		}
		if _, err := p.config.Store.InitState(ctx, slotOf(len(keys)), key); err != nil {
			return err
		}
	}
}

// KeyIDs names the keys that Keys returns, and gives nothing away about them.
func (p *Pipeline) KeyIDs(ctx context.Context) (ids []string, err error) {
	keys, err := p.Keys(ctx)
	for _, key := range keys {
		ids = append(ids, hash(key, "\x00key id")[:keyIDDigits])
	}
	return ids, err
}

// Lacking returns those of the keys' ids that the store has no key for.
func (p *Pipeline) Lacking(ctx context.Context, ids []string) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	known, err := p.KeyIDs(ctx)
	return slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(known, id) }), err
}

// KeyUse is what a key that the store lacks is needed for. It names the state that has, between
// spaces, the ids that Await was given.
type KeyUse string

// The uses of a key.
const (
	ForUsers    KeyUse = "awaited-keys"
	ForMentions KeyUse = "awaited-mention-keys"
)

// Await notes that the store holds hashes of keys that it lacks.
func (p *Pipeline) Await(ctx context.Context, use KeyUse, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	before, err := p.Awaited(ctx, use)
	if err != nil {
		return err
	}
	all := slices.Clone(before)
	for _, id := range ids {
		if isHex(id, keyIDDigits) && !slices.Contains(all, id) && len(all) < mostKeys {
			all = append(all, id)
		}
	}
	if len(all) == len(before) {
		return nil
	}
	return p.config.Store.SetState(ctx, string(use), []byte(strings.Join(all, " ")))
}

// Awaited returns the ids that Await was given, and whose keys have not been adopted since.
func (p *Pipeline) Awaited(ctx context.Context, use KeyUse) ([]string, error) {
	ids, err := p.config.Store.State(ctx, string(use))
	if err != nil {
		return nil, err
	}
	return p.Lacking(ctx, strings.Fields(string(ids)))
}
