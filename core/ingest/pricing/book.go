// Package pricing reads token counts one way, whoever sent them, and turns them into dollars.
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
}

// entry is one model's prices.
type entry struct {
	rates
	Tiers []tier `json:"tiers"`
	// book is what a cost names as its price_book.
	book string
}

// tier reprices the whole of a call whose input is above a size, or that starts in one of some hours.
type tier struct {
	rates
	Above int64 `json:"above_input_tokens"`
	Hours []int `json:"utc_hours"`
}

type table map[string]*entry

// layer is one file's tables.
type layer struct {
	models    table
	providers map[string]table
}

// Book prices calls. It never changes, and is safe for concurrent use.
type Book struct {
	// layers has the operator's file first, so that it wins however a model's id is written.
	layers      []layer
	aliases     map[string]string
	multipliers map[string]float64
}

// Load returns the built-in book, with the file at path laid over it unless path is empty.
func Load(path string) (*Book, error) {
	b := &Book{aliases: map[string]string{}, multipliers: map[string]float64{}}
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
	id := cmp.Or(f.ID, "custom")
	for alias, provider := range f.ProviderAliases {
		b.aliases[strings.ToLower(alias)] = strings.ToLower(provider)
	}
	for name, multiplier := range f.Multipliers {
		if multiplier < 0 || multiplier > maxRate {
			return fmt.Errorf("the multiplier of %q is not from 0 to %d", name, maxRate)
		}
		b.multipliers[strings.ToLower(name)] = multiplier
	}
	top := layer{table{}, map[string]table{}}
	b.layers = append([]layer{top}, b.layers...)
	for provider, models := range f.Providers {
		provider = strings.ToLower(provider)
		top.providers[provider] = table{}
		if err := top.providers[provider].add(models, id+"@"+provider); err != nil {
			return err
		}
	}
	return top.models.add(f.Models, id)
}

func (t table) add(models map[string]entry, book string) error {
	for model, e := range models {
		if err := e.check(); err != nil {
			return fmt.Errorf("model %q: %w", model, err)
		}
		e.book = book
		t[strings.ToLower(strings.TrimSpace(model))] = &e
	}
	return nil
}

func (e *entry) check() error {
	if e.Input == nil {
		return errors.New("it has no input rate")
	}
	err := e.rates.check()
	for i := range e.Tiers {
		if e.Tiers[i].Above <= 0 && len(e.Tiers[i].Hours) == 0 {
			return errors.New("a tier needs above_input_tokens or utc_hours")
		}
		err = cmp.Or(err, e.Tiers[i].check())
	}
	return err
}

// explain gives a decoding error its line.
func explain(text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(wrong.Err, json.ErrUnknownName) {
			return fmt.Errorf("line %d: the key %s is unknown", line(wrong.ByteOffset), wrong.JSONPointer)
		}
		return fmt.Errorf("line %d: %s has the wrong type", line(wrong.ByteOffset), cmp.Or(wrong.JSONPointer, "the book"))
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("line %d: %w", line(broken.ByteOffset), broken.Err)
	}
	return err
}
