package ingest

import (
	"crypto/sha256"
	"fmt"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// This file is about the fields that are plain strings. The rules see each different one once a batch.

// treatment is what happens to a plain string besides masking.
type treatment uint8

const (
	asProse treatment = iota
	// asName is cut to limits.NameBytes.
	asName
	// asIdentifier becomes a pseudonym where a name would be masked or cut.
	asIdentifier
	// asUser is an identifier whose pseudonym is the same however an e-mail address is typed.
	asUser
	// asProject is refused where a name would be masked, since it could then never be asked for.
	asProject
)

type textKey struct {
	sent      string
	treatment treatment
}

type text struct {
	textKey
	quoted   string
	mentions []string
}

type use struct {
	field *string
	text  int
	// mentions are those of the field's record, or nil if its kind has none.
	mentions *[]string
}

// glanceSlots is the size of the tables that find a recent string without hashing it.
const glanceSlots = 256

// glance tells most of a batch's strings apart by their length and three of their bytes.
func glance(text string) uint {
	last := len(text) - 1
	return (uint(last)*67 + uint(text[0])*31 + uint(text[last/2])*7 + uint(text[last])) % glanceSlots
}

func (j *job) add(treatment treatment, fields ...*string) {
	for _, field := range fields {
		if *field != "" {
			j.uses = append(j.uses, use{field, j.textAt(textKey{*field, treatment}), j.mentions.current})
		}
	}
}

func (j *job) textAt(key textKey) int {
	recent := &j.recentTexts[(glance(key.sent)+uint(key.treatment))%glanceSlots]
	if *recent < len(j.texts) && j.texts[*recent].textKey == key {
		return *recent
	}
	at, seen := j.textsAt[key]
	if !seen {
		at = len(j.texts)
		j.texts = append(j.texts, text{textKey: key, quoted: jsonwalk.Quote(key.sent)})
		j.textsAt[key] = at
	}
	*recent = at
	return at
}

// finishTexts puts in their fields what the rules made of the texts.
func (j *job) finishTexts(redacted []string) (err error) {
	for i, t := range j.texts {
		redacted[i], err = j.settle(t, redacted[i])
		if err != nil {
			return err
		}
	}
	for _, u := range j.uses {
		*u.field = redacted[u.text]
	}
	return nil
}

// settle returns the stored form of a plain string, given what the rules made of it.
func (j *job) settle(t text, redacted string) (string, error) {
	value := jsonwalk.Unquote(redacted)
	hit := redacted != t.quoted
	switch {
	case t.treatment == asProject && value == core.RedactionFailed:
		return "", core.Errorf(core.ErrUnavailable, "a redaction plugin failed on the project's name")
	case t.treatment == asProject && hit:
		return "", core.FieldErrorf(
			"project",
			"the project's name holds something that redaction removes; give the project another name",
		)
	case t.treatment == asIdentifier && (hit || len(value) > limits.NameBytes):
		return j.pipeline.Pseudonym(jsonwalk.Unquote(t.quoted)), nil
	case t.treatment == asUser && (hit || len(value) > limits.NameBytes):
		return j.pipeline.Pseudonym(core.SubjectOf(jsonwalk.Unquote(t.quoted))), nil
	case t.treatment == asName:
		return CutName(value), nil
	}
	return value, nil
}

// CutName keeps long names apart by ending each with a hash of the whole.
func CutName(name string) string {
	if len(name) <= limits.NameBytes {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("… %x", sum[:6])
	return core.Cut(name, limits.NameBytes-len(suffix)) + suffix
}
