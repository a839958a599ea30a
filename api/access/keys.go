// Package access decides who may do what: keys, their scopes and projects, and which web pages may
// call a server.
package access

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Scope is a kind of request that a key may make.
type Scope string

// The scopes. Admin includes the others.
const (
	Ingest Scope = "ingest"
	Read   Scope = "read"
	Write  Scope = "write"
	Admin  Scope = "admin"
)

// StandIn is what ingest keys hold while no key has Write. It opens the routes that only take a
// score or feedback, and not those that run scorers, whose answers tell of stored runs.
const StandIn Scope = "stand-in"

// Scopes lists every scope that can be granted.
var Scopes = []Scope{Ingest, Read, Write, Admin}

// Grant gives a key one scope.
type Grant struct {
	// Key is the key itself, or what Hash makes of it.
	Key   string
	Scope Scope
	// Project is empty for every project.
	Project string
}

const hashPrefix = "sha256:"

// NewKey makes a random key. Its prefix lets scanners for leaked secrets recognise it.
func NewKey() string { return "mcpd_" + rand.Text() }

// Hash returns the form in which a key can be configured without being given away.
func Hash(key string) string {
	digest := sha256.Sum256([]byte(key))
	return hashPrefix + hex.EncodeToString(digest[:])
}

// Name returns what the audit log calls the holder of a key.
func Name(key string) string {
	digest := sha256.Sum256([]byte(key))
	return nameOf(digest[:])
}

func nameOf(digest []byte) string { return fmt.Sprintf("key:%x", digest[:4]) }

// Keyring holds the keys of a server. The zero value has none, and lets everyone do everything.
type Keyring struct{ holders []*Holder }

// NewKeyring checks the grants.
func NewKeyring(grants []Grant) (*Keyring, error) {
	ring := &Keyring{}
	ingestWrites := !slices.ContainsFunc(grants, func(g Grant) bool { return g.Scope == Write })
	for _, grant := range grants {
		digest, err := digestOf(grant.Key)
		if err != nil {
			return nil, fmt.Errorf("one of the %s keys %w", grant.Scope, err)
		}
		h := ring.find(digest)
		if h == nil {
			h = &Holder{Name: nameOf(digest), digest: digest}
			ring.holders = append(ring.holders, h)
		}
		h.rights = append(h.rights, right{grant.Scope, grant.Project})
		if grant.Scope == Ingest && ingestWrites {
			h.rights = append(h.rights, right{StandIn, grant.Project})
		}
	}
	return ring, nil
}

func digestOf(configured string) ([]byte, error) {
	configured = strings.TrimSpace(configured)
	if configured == "" {
		return nil, errors.New("is empty; `mcpd keys new` makes one")
	}
	if !strings.HasPrefix(configured, hashPrefix) {
		configured = Hash(configured)
	}
	digest, err := hex.DecodeString(configured[len(hashPrefix):])
	if err != nil || len(digest) != sha256.Size {
		return nil, fmt.Errorf("starts with %s but does not go on with 64 hexadecimal digits", hashPrefix)
	}
	return digest, nil
}

// find compares digests, and all of them, so its time says nothing of any key.
func (k *Keyring) find(digest []byte) (found *Holder) {
	for _, h := range k.holders {
		if subtle.ConstantTimeCompare(h.digest, digest) == 1 {
			found = h
		}
	}
	return found
}

// Len counts the keys.
func (k *Keyring) Len() int { return len(k.holders) }

// The reasons why Identify refuses a request.
var (
	ErrNoKey      = errors.New("this server needs a key: send Authorization: Bearer KEY")
	ErrUnknownKey = errors.New("the key is not one of this server's")
)

// Identify returns who sent the request.
func (k *Keyring) Identify(r *http.Request) (*Holder, error) {
	if k.Len() == 0 {
		return &Holder{Name: "anonymous", rights: []right{{scope: Admin}}}, nil
	}
	key := presentedKey(r)
	if key == "" {
		return nil, ErrNoKey
	}
	digest := sha256.Sum256([]byte(key))
	h := k.find(digest[:])
	if h == nil {
		return nil, ErrUnknownKey
	}
	return h, nil
}

func presentedKey(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return password
	}
	if scheme, key, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(key)
	}
	return r.Header.Get("X-Mcpd-Key")
}
