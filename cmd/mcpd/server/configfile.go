package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/models"
)

// ConfigFile holds what does not fit a flag. Its own keys reach every project.
type ConfigFile struct {
	KeyLists
	Projects map[ProjectName]ProjectConfig `json:"projects,omitempty"`
	// MaxBodyBytes and MaxBatchSignals give way to their flags.
	MaxBodyBytes    uint32 `json:"max_body_bytes,omitzero"`
	MaxBatchSignals uint   `json:"max_batch_signals,omitzero"`
	// Channels stand only here, so that no key can aim the server at an address.
	Channels map[string]*alerts.Channel `json:"channels,omitempty"`
	// Attributes maps a sender's keys to fields.
	Attributes map[string]conventions.Target `json:"attributes,omitempty"`
	// Plugins holds each plugin's settings, which the plugin checks.
	Plugins map[string]jsontext.Value `json:"plugins,omitempty"`
	// Models are those that plugins may ask, by name.
	Models map[string]models.Settings `json:"models,omitempty"`
}

// ProjectConfig is one project's settings.
type ProjectConfig struct {
	KeyLists
	RetentionDays days `json:"retention_days,omitzero"`
}

// KeyLists holds keys, or their hashes, by scope.
type KeyLists struct {
	IngestKeys []string `json:"ingest_keys,omitempty"`
	ReadKeys   []string `json:"read_keys,omitempty"`
	WriteKeys  []string `json:"write_keys,omitempty"`
	AdminKeys  []string `json:"admin_keys,omitempty"`
}

// Of returns one scope's list.
func (k *KeyLists) Of(scope access.Scope) *[]string {
	return map[access.Scope]*[]string{
		access.Ingest: &k.IngestKeys, access.Read: &k.ReadKeys, access.Write: &k.WriteKeys, access.Admin: &k.AdminKeys,
	}[scope]
}

// ProjectName cannot be empty, which to a key would mean every project.
type ProjectName string

func (p *ProjectName) UnmarshalText(text []byte) error {
	if len(bytes.TrimSpace(text)) == 0 || len(text) > limits.ProjectBytes {
		return fmt.Errorf("a project's name is 1 to %d bytes", limits.ProjectBytes)
	}
	*p = ProjectName(text)
	return nil
}

// days is a retention. Zero is not one: it could be read as "keep nothing" or as "keep for ever".
type days int

func (d *days) UnmarshalJSON(text []byte) error {
	number, err := strconv.ParseFloat(string(text), 64)
	if string(text) != "null" &&
		(err != nil || number != math.Trunc(number) || number < 1 || number > maxRetentionDays) {
		return fmt.Errorf("it is a whole number from 1 to %d, without quotes", maxRetentionDays)
	}
	*d = days(number)
	return nil
}

// ReadConfigFile refuses what it does not know, and says where. It never quotes a value, which may be a key.
func ReadConfigFile(path string) (config ConfigFile, err error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return config, fmt.Errorf("read the config file: %w", err)
	}
	text := jsonwalk.WithoutBOM(saved)
	err = json.Unmarshal(text, &config, json.RejectUnknownMembers(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return config, fmt.Errorf("%s:%s: %s", path, place(text, wrong.ByteOffset), explain(wrong))
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return config, fmt.Errorf("%s:%s: this is not JSON: %w", path, place(text, broken.ByteOffset), broken.Err)
	}
	return config, err
}

// place turns an offset into line:column.
func place(text []byte, offset int64) string {
	before := text[:min(offset, int64(len(text)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("%d:%d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line)+1)
}

func explain(wrong *json.SemanticError) string {
	name := strings.ReplaceAll(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "/", ".")
	switch {
	case errors.Is(wrong.Err, json.ErrUnknownName):
		return fmt.Sprintf("unknown key %s. The keys here are: %s. Other settings are flags: see `mcpd serve --help`",
			name, strings.Join(keysOf(wrong.GoType), ", "))
	case wrong.Err != nil:
		return fmt.Sprintf("%s: %v", name, wrong.Err)
	case name == "":
		return "the file must hold a JSON object"
	}
	shapes := map[reflect.Kind]string{
		reflect.Slice: "a list", reflect.String: "a string", reflect.Map: "an object", reflect.Struct: "an object",
	}
	return fmt.Sprintf("%s must be %s", name, cmp.Or(shapes[wrong.GoType.Kind()], "a number"))
}

func keysOf(object reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(object) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
