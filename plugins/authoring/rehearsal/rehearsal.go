// Package rehearsal answers a plugin's prompts while its author tries it: with a given choice, from
// a file of recorded answers, or by a live model whose answers it records.
package rehearsal

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/wholefile"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// Rehearsal is a plugins.Model, and the plugins.Grants that gives it to every plugin.
type Rehearsal struct {
	// Choices answer every prompt that has one of them, the first that it has.
	Choices []string
	// Live answers the prompts that are not recorded. It may be nil.
	Live plugins.Model

	mu sync.Mutex
	// answers are by a hash of the prompt, so a file of them holds none of a run's text but the reasons.
	answers map[string]models.Answer
	isNew   bool
}

// Load reads recorded answers. A file that does not exist yet has none.
func (r *Rehearsal) Load(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && r.Live != nil {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(jsonwalk.WithoutBOM(text), &r.answers, json.RejectUnknownMembers(true))
	}
	if err != nil {
		return fmt.Errorf("read the recorded answers in %s: %w", path, err)
	}
	return nil
}

// Save writes the answers, if the live model has added to them.
func (r *Rehearsal) Save(path string) error {
	if !r.isNew {
		return nil
	}
	return wholefile.Write(path, func(file io.Writer) error {
		return json.MarshalWrite(file, r.answers, json.Deterministic(true), jsontext.WithIndent("  "))
	})
}

// Model implements plugins.Grants.
func (r *Rehearsal) Model(*plugins.Plugin) (plugins.Model, error) { return r, nil }

// Capacity implements plugins.Model.
func (*Rehearsal) Capacity() int { return 1 }

// Quote implements plugins.Model. Nothing asks a rehearsal for an estimate.
func (*Rehearsal) Quote(context.Context, models.Request) (models.Quote, error) {
	return models.Quote{}, errors.ErrUnsupported
}

// Ask implements plugins.Model.
func (r *Rehearsal) Ask(ctx context.Context, request models.Request) (models.Answer, error) {
	choices := request.Prompt.Choices
	for _, choice := range r.Choices {
		if slices.Contains(choices, choice) {
			return models.Answer{Choice: choice, Reason: "It was given with --answer."}, nil
		}
	}
	sum := sha256.Sum256(wire.Append(nil, &request.Prompt))
	key := hex.EncodeToString(sum[:16])

	r.mu.Lock()
	defer r.mu.Unlock()
	if answer, recorded := r.answers[key]; recorded && slices.Contains(choices, answer.Choice) {
		return answer, nil
	}
	if r.Live == nil {
		return models.Answer{}, core.Errorf(core.ErrUnavailable,
			"%s asks a model %q, and there is no answer: give --answer with one of %s, or --config-file with a model, "+
				"or --answers that were recorded for this very prompt",
			request.Plugin, request.Prompt.Instructions, strings.Join(choices, ", "))
	}
	answer, err := r.Live.Ask(ctx, request)
	if err == nil && answer.Failure == "" {
		if r.answers == nil {
			r.answers = map[string]models.Answer{}
		}
		r.answers[key] = answer
		r.isNew = true
	}
	return answer, err
}
