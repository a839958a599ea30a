package main

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

// Every server keeps this plugin compiled in memory, and unmarshalling by reflection would make it
// two fifths larger. So the settings are read token by token.

type settings struct {
	// disable names built-in rules.
	disable, keys []string
	patterns      []sdk.Rule
}

// reader reads one value.
type reader func(*jsontext.Decoder) error

func readSettings(text []byte) (s settings, err error) {
	pattern := func(rule *sdk.Rule) reader {
		return object(map[string]reader{
			"name": word(&rule.Name), "pattern": word(&rule.Pattern),
			"triggers": list(&rule.Triggers, word), "keywords": list(&rule.Keywords, word),
		})
	}
	read := object(map[string]reader{
		"disable": list(&s.disable, word), "keys": list(&s.keys, word), "patterns": list(&s.patterns, pattern),
	})
	err = read(jsontext.NewDecoder(bytes.NewBuffer(text)))
	return s, err
}

// value reads the first token of a value of some kind, and hands it to rest. null stands for any kind.
func value(kind jsontext.Kind, called string, rest func(*jsontext.Decoder, jsontext.Token) error) reader {
	return func(in *jsontext.Decoder) error {
		token, err := in.ReadToken()
		switch {
		case err != nil || token.Kind() == 'n':
			return err
		case token.Kind() != kind:
			return errors.New("the value at " + strconv.Quote(string(in.StackPointer())) + " must be " + called)
		}
		return rest(in, token)
	}
}

func word(into *string) reader {
	return value('"', "a string", func(_ *jsontext.Decoder, token jsontext.Token) error {
		*into = token.String()
		return nil
	})
}

func list[T any](into *[]T, item func(*T) reader) reader {
	return value('[', "a list", func(in *jsontext.Decoder, _ jsontext.Token) error {
		for in.PeekKind() != ']' {
			var next T
			if err := item(&next)(in); err != nil {
				return err
			}
			*into = append(*into, next)
		}
		_, err := in.ReadToken()
		return err
	})
}

func object(fields map[string]reader) reader {
	return value('{', "an object", func(in *jsontext.Decoder, _ jsontext.Token) error {
		for {
			name, err := in.ReadToken()
			if err != nil || name.Kind() == '}' {
				return err
			}
			field := fields[strings.ToLower(name.String())]
			if field == nil {
				return errors.New("unknown field " + strconv.Quote(name.String()))
			}
			if err := field(in); err != nil {
				return err
			}
		}
	})
}
