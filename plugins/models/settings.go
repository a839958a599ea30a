package models

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Settings is one entry of the config file's "models".
type Settings struct {
	// URL is what comes before /chat/completions.
	URL   string `json:"url"`
	Model string `json:"model"`
	// APIKeyEnv names the environment variable that holds the key, if one is needed.
	APIKeyEnv string `json:"api_key_env,omitzero"`
	// Plugins may ask the model, and no others.
	Plugins []string `json:"plugins"`

	DollarsPerDay   *float64 `json:"dollars_per_day,omitzero"`
	CallsPerDay     *int64   `json:"calls_per_day,omitzero"`
	ConcurrentCalls int      `json:"concurrent_calls,omitzero"`
	TimeoutSeconds  float64  `json:"timeout_seconds,omitzero"`
	MaxOutputTokens int64    `json:"max_output_tokens,omitzero"`
}

const (
	usualDollarsPerDay   = 1.0
	usualCallsPerDay     = int64(1000)
	usualConcurrentCalls = 16
	usualTimeoutSeconds  = 60
	// usualOutputTokens leaves a reasoning model room to think before its short reply.
	usualOutputTokens = 4096
	mostSeconds       = 3600
)

var (
	modelName    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// Check says what is wrong with the settings of models. It quotes no value, since one may be a key.
func Check(all map[string]Settings) error {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !modelName.MatchString(name) {
			return errors.New("models: a model's name has up to 64 letters, digits, dots, dashes and underscores")
		}
		if err := all[name].check(); err != nil {
			return fmt.Errorf("models.%s.%w", name, err)
		}
	}
	return nil
}

func (s Settings) check() error {
	address, err := url.Parse(s.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("url must be an address like https://api.openai.com/v1")
	case address.User != nil:
		return errors.New("url must not hold a password: name the key's variable in api_key_env")
	case strings.HasSuffix(strings.TrimRight(address.Path, "/"), completionsPath):
		return errors.New("url must end before " + completionsPath)
	case s.Model == "":
		return errors.New("model is required: it is the provider's name for the model")
	case s.APIKeyEnv != "" && !variableName.MatchString(s.APIKeyEnv):
		return errors.New("api_key_env must be the name of an environment variable, not the key itself")
	case s.APIKeyEnv != "" && s.key() == "":
		return errors.New("api_key_env names a variable that is not set in the server's environment")
	case core.OrZero(s.DollarsPerDay) < 0 || core.OrZero(s.DollarsPerDay) > limits.Cost:
		return fmt.Errorf("dollars_per_day is from 0 to %.0f", limits.Cost)
	case core.OrZero(s.CallsPerDay) < 0:
		return errors.New("calls_per_day cannot be negative")
	case s.ConcurrentCalls < 0 || s.ConcurrentCalls > limits.ModelCalls:
		return fmt.Errorf("concurrent_calls is from 1 to %d", limits.ModelCalls)
	case s.TimeoutSeconds < 0 || s.TimeoutSeconds > mostSeconds:
		return fmt.Errorf("timeout_seconds is above 0 and at most %d", mostSeconds)
	case s.MaxOutputTokens < 0 || s.MaxOutputTokens > limits.ModelReplyBytes:
		return fmt.Errorf("max_output_tokens is from 1 to %d", limits.ModelReplyBytes)
	}
	return nil
}

func (s Settings) key() string { return strings.TrimSpace(os.Getenv(s.APIKeyEnv)) }

func (s Settings) withDefaults() Settings {
	s.DollarsPerDay = cmp.Or(s.DollarsPerDay, new(usualDollarsPerDay))
	s.CallsPerDay = cmp.Or(s.CallsPerDay, new(usualCallsPerDay))
	s.ConcurrentCalls = cmp.Or(s.ConcurrentCalls, usualConcurrentCalls)
	s.TimeoutSeconds = cmp.Or(s.TimeoutSeconds, usualTimeoutSeconds)
	s.MaxOutputTokens = cmp.Or(s.MaxOutputTokens, usualOutputTokens)
	return s
}
