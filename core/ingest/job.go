package ingest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// job redacts one batch: it collects what is new, asks the rules once, and puts the answers in place.
type job struct {
	pipeline *Pipeline
	rules    core.Rules
	cache    *cache
	splitter splitter

	// fresh are the pieces that the cache did not have. Until finish their parts are unredacted, so
	// no other job may reach them, whether through the cache or through links.
	fresh  []*piece
	pieces map[core.Digest]*piece
	links  [][2]*piece

	texts    []text
	textsAt  map[textKey]int
	uses     []use
	payloads []*core.Payload
	mentions mentions
	// afterwards puts maps back together, since their entries have no address.
	afterwards []func()
}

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
	treatment treatment
	quoted    string
	mentions  []string
}

type use struct {
	field *string
	text  int
	// mentions are those of the field's record, or nil if its kind has none.
	mentions *[]string
}

func newJob(p *Pipeline, rules core.Rules, known *cache) *job {
	j := &job{pipeline: p, rules: rules, cache: known, pieces: map[core.Digest]*piece{}, textsAt: map[textKey]int{}}
	j.splitter.job = j
	return j
}

func (j *job) add(treatment treatment, fields ...*string) {
	for _, field := range fields {
		if *field == "" {
			continue
		}
		key := textKey{*field, treatment}
		at, seen := j.textsAt[key]
		if !seen {
			at, j.texts = len(j.texts), append(j.texts, text{treatment: treatment, quoted: jsonwalk.Quote(*field)})
			j.textsAt[key] = at
		}
		j.uses = append(j.uses, use{field, at, j.mentions.current})
	}
}

// addPayload takes a payload, which is split if it is at least splitFrom bytes long.
func (j *job) addPayload(p *core.Payload, splitFrom int) {
	if p.IsZero() {
		return
	}
	doc := p.Sent()
	if doc == "" {
		doc = p.JSON()
	}
	var parts []*core.Part
	if len(doc) >= splitFrom {
		parts = j.splitter.split(doc)
	}
	if parts != nil {
		j.payloads = append(j.payloads, p)
	} else if whole := j.piece(doc); whole.part.JSON != "null" {
		if closed, wasCut := closeCut(whole, doc); wasCut {
			*p = core.SentPayload(closed)
			j.addPayload(p, splitFrom)
			return
		}
		parts = []*core.Part{j.take(whole)}
	}
	*p = core.PayloadOf(parts...)
}

// closeCut mends JSON that its sender cut short, so that its words and its whole messages are kept.
func closeCut(whole *piece, doc string) (string, bool) {
	if whole.isJSON {
		return "", false
	}
	return jsonwalk.CloseCut(doc)
}

// take returns a piece's part, for use in the current record.
func (j *job) take(p *piece) *core.Part {
	j.mentions.note(p)
	return &p.part
}

func (j *job) piece(sent string) *piece {
	digest := core.DigestOf(sent)
	p := j.pieces[digest]
	if p != nil {
		return p
	}
	if p = j.cache.get(digest); p == nil {
		p = &piece{sent: digest, length: len(sent)}
		if p.part.JSON, p.isJSON = jsonwalk.Compact(sent); p.isJSON {
			p.part.JSON = strings.ReplaceAll(p.part.JSON, placeholder, core.Hole)
		} else {
			p.part.JSON = jsonwalk.Quote(sent)
		}
		j.fresh = append(j.fresh, p)
	}
	j.pieces[digest] = p
	return p
}

func (j *job) finish(ctx context.Context) error {
	docs := make([]string, 0, len(j.fresh)+len(j.texts))
	for _, p := range j.fresh {
		docs = append(docs, p.part.JSON)
	}
	for _, t := range j.texts {
		docs = append(docs, t.quoted)
	}
	masked, err := j.rules.Redact(ctx, docs)
	if err != nil {
		return err
	}
	j.settleMentions(masked)
	stored := docs[len(j.fresh):]
	for i, t := range j.texts {
		if stored[i], err = j.settle(t, stored[i]); err != nil {
			return err
		}
	}
	for _, u := range j.uses {
		*u.field = stored[u.text]
	}
	j.finishPieces(docs)
	for _, restore := range j.afterwards {
		restore()
	}
	return nil
}

// settle returns the stored form of a plain string, given what the rules made of it.
func (j *job) settle(t text, redacted string) (string, error) {
	value, hit := jsonwalk.Unquote(redacted), redacted != t.quoted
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
		return cutName(value), nil
	}
	return value, nil
}

// cutName keeps long names apart by ending each with a hash of the whole.
func cutName(name string) string {
	if len(name) <= limits.NameBytes {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("… %x", sum[:6])
	return core.Cut(name, limits.NameBytes-len(suffix)) + suffix
}

func (j *job) finishPieces(redacted []string) {
	failed := false
	for i, p := range j.fresh {
		failed = failed || redacted[i] != p.part.JSON && strings.Contains(redacted[i], core.RedactionFailed)
		p.part = core.Part{JSON: redacted[i], Digest: core.DigestOf(redacted[i])}
	}
	if failed {
		// A failure may pass, so it is not remembered. It may also have taken a frame's holes with it.
		for _, p := range j.payloads {
			if parts := p.Parts(); strings.Count(parts[0].JSON, "\n") != len(parts)-1 {
				*p = core.PayloadOf(core.NewPart(jsonwalk.Quote(core.RedactionFailed)))
			}
		}
		return
	}
	j.cache.put(j.fresh)
	for _, link := range j.links {
		link[0].next.Store(link[1])
	}
}
