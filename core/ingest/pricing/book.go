// Package pricing turns token counts into dollars.
package pricing

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

//go:embed builtin.json
var builtin []byte

const builtinID = "builtin"

// file is a price book as it is written.
type file struct {
	ID       string `json:"id"`
	Currency string `json:"currency"`
	Extends  string `json:"extends"`
	AsOf     string `json:"as_of"`
	Source   string `json:"source"`

	Models          map[string]entry            `json:"models"`
	Providers       map[string]map[string]entry `json:"providers"`
	ProviderAliases map[string]string           `json:"provider_aliases"`
	Multipliers     map[string]float64          `json:"service_tier_multipliers"`
	// ProviderAddresses go by the end of a host's name, or by a port with its colon.
	ProviderAddresses map[string]string `json:"provider_addresses"`
	// Local providers charge nothing. Independent ones do not charge what a model's maker does.
	Local       []string `json:"local_providers"`
	Independent []string `json:"independent_providers"`
}

type table map[string]*entry

// layer is one file's tables.
type layer struct {
	models    table
	providers map[string]table
	// local has the one entry of each local provider.
	local       map[string]*entry
	independent []string
}

// Book prices calls. It never changes, and is safe for concurrent use.
type Book struct {
	// layers has the operator's file first, so that it wins however a model's id is written.
	layers      []layer
	aliases     map[string]string
	addresses   map[string]string
	multipliers map[string]float64
	// ownMultipliers are those of the operator's file, which beat the built-in rates of a service tier.
	ownMultipliers map[string]bool
}

// Load returns the built-in book, with the file at path laid over it unless path is empty.
func Load(path string) (*Book, error) {
	b := &Book{
		aliases: map[string]string{}, addresses: map[string]string{},
		multipliers: map[string]float64{}, ownMultipliers: map[string]bool{},
	}
	if err := b.add(builtin); err != nil || path == "" {
		return b, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the price book: %w", err)
	}
	if err := b.add(jsonwalk.WithoutBOM(text)); err != nil {
		return nil, fmt.Errorf("price book %s: %w", path, err)
	}
	return b, nil
}

func (b *Book) add(text []byte) error {
	var f file
	if err := json.Unmarshal(text, &f, json.RejectUnknownMembers(true)); err != nil {
		return explain(text, err)
	}
	switch {
	case f.Currency != "" && !strings.EqualFold(f.Currency, core.USD):
		return fmt.Errorf("the currency is %q, but every total is in %s: convert the rates", f.Currency, core.USD)
	case f.Extends != "" && f.Extends != builtinID:
		return fmt.Errorf("extends is %q, but only %q can be extended", f.Extends, builtinID)
	}
	id, isBuiltin := cmp.Or(f.ID, "custom"), len(b.layers) == 0
	for address, provider := range f.ProviderAddresses {
		b.addresses[strings.ToLower(address)] = strings.ToLower(provider)
	}
	for alias, provider := range f.ProviderAliases {
		b.aliases[strings.ToLower(alias)] = strings.ToLower(provider)
	}
	for name, multiplier := range f.Multipliers {
		if multiplier < 0 || multiplier > maxRate {
			return fmt.Errorf("the multiplier of %q is not from 0 to %d", name, maxRate)
		}
		b.multipliers[strings.ToLower(name)] = multiplier
		b.ownMultipliers[strings.ToLower(name)] = !isBuiltin
	}
	top := layer{models: table{}, providers: map[string]table{}, local: map[string]*entry{}}
	for _, provider := range f.Independent {
		top.independent = append(top.independent, strings.ToLower(provider))
	}
	for _, provider := range f.Local {
		free := &entry{book: id + "@" + strings.ToLower(provider)}
		free.Input, free.Output = new(0.0), new(0.0)
		top.local[strings.ToLower(provider)] = free
	}
	b.layers = append([]layer{top}, b.layers...)
	for provider, models := range f.Providers {
		provider = strings.ToLower(provider)
		top.providers[provider] = table{}
		if err := top.providers[provider].add(models, id+"@"+provider, isBuiltin); err != nil {
			return err
		}
	}
	return top.models.add(f.Models, id, isBuiltin)
}

func (t table) add(models map[string]entry, book string, isBuiltin bool) error {
	for model, e := range models {
		if err := e.check(); err != nil {
			return fmt.Errorf("model %q: %w", model, err)
		}
		e.book, e.isBuiltin = book, isBuiltin
		for _, name := range append(e.Also, model) {
			t[strings.ToLower(strings.TrimSpace(name))] = &e
		}
	}
	return nil
}

// explain gives a decoding error its line.
func explain(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(wrong.Err, json.ErrUnknownName) {
			return fmt.Errorf("line %d: the key %s is unknown", line(wrong.ByteOffset), wrong.JSONPointer)
		}
		return fmt.Errorf(
			"line %d: %s has the wrong type",
			line(wrong.ByteOffset),
			cmp.Or(wrong.JSONPointer, "the book"),
		)
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", line(broken.ByteOffset), broken.Err)
	}
	return err
}
