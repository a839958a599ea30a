package ingest

import (
	"context"
	"strings"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
)

// job redacts one batch: it collects what is new, asks the rules once, and puts the answers in place.
type job struct {
	pipeline *Pipeline
	rules    core.Rules
	cache    *cache
	splitter splitter

	// fresh are the pieces that the cache knew nothing of.
	fresh  []*piece
	pieces map[core.Digest]*piece
	// recentPieces has short payloads by glance: records share their resource, scope and more.
	recentPieces [glanceSlots]recentPiece
	// split are the payloads that have a frame.
	split []*core.Payload

	texts       []text
	textsAt     map[textKey]int
	recentTexts [glanceSlots]int
	uses        []use

	mentions mentions
	docs     []string
	// afterwards puts maps back together, since their entries have no address.
	afterwards []func()
}

type recentPiece struct {
	sent  string
	piece *piece
}

var jobs = sync.Pool{New: func() any {
	return &job{pieces: map[core.Digest]*piece{}, textsAt: map[textKey]int{}}
}}

// mostReused bounds the pieces, fields and frame of a job whose memory is used again.
const mostReused = 1 << 14

func newJob(p *Pipeline, rules core.Rules, known *cache) *job {
	j := jobs.Get().(*job)
	j.pipeline = p
	j.rules = rules
	j.cache = known
	j.splitter.job = j
	return j
}

// release keeps the job's room for another, and nothing that refers to its batch.
func (j *job) release() {
	if max(len(j.pieces), len(j.uses), cap(j.splitter.frame)) > mostReused {
		return
	}
	clear(j.pieces)
	clear(j.textsAt)
	*j = job{
		splitter: splitter{frame: j.splitter.frame, pieces: reuse.Emptied(j.splitter.pieces[:cap(j.splitter.pieces)])},
		fresh:    reuse.Emptied(j.fresh),
		pieces:   j.pieces,
		split:    reuse.Emptied(j.split),
		texts:    reuse.Emptied(j.texts),
		textsAt:  j.textsAt,
		uses:     reuse.Emptied(j.uses),
		mentions: mentions{held: reuse.Emptied(j.mentions.held)},
		docs:     reuse.Emptied(j.docs),
	}
	jobs.Put(j)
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
	if len(doc) >= splitFrom {
		if parts := j.splitter.split(doc); parts != nil {
			*p = core.PayloadOf(parts...)
			j.split = append(j.split, p)
			return
		}
	}
	recent := &j.recentPieces[glance(doc)]
	if recent.sent != doc {
		*recent = recentPiece{doc, j.piece(doc)}
	}
	whole := recent.piece
	if whole.part.JSON == "null" {
		*p = core.Payload{}
		return
	}
	if closed, wasCut := closeCut(whole, doc); wasCut {
		*p = core.SentPayload(closed)
		j.addPayload(p, splitFrom)
		return
	}
	j.mentions.note(whole)
	*p = core.PayloadOf(whole.alone[:]...)
}

// closeCut mends JSON that its sender cut short, so that its words and its whole messages are kept.
func closeCut(whole *piece, doc string) (string, bool) {
	if whole.isJSON {
		return "", false
	}
	return jsonwalk.CloseCut(doc)
}

// piece keeps no reference to sent.
func (j *job) piece(sent string) *piece { return j.pieceOf(sent, jsonwalk.Compact) }

func (j *job) pieceOf(sent string, compact func(string) (string, bool)) *piece {
	digest := core.DigestOf(sent)
	if p := j.pieces[digest]; p != nil {
		return p
	}
	p, isClean := j.cache.get(digest)
	switch {
	case p != nil:
	case isClean:
		p = newPiece(sent, digest, compact)
		p.settle(p.part.JSON)
		j.cache.keep(p)
	default:
		p = newPiece(sent, digest, compact)
		j.fresh = append(j.fresh, p)
	}
	j.pieces[digest] = p
	return p
}

func newPiece(sent string, digest core.Digest, compact func(string) (string, bool)) *piece {
	p := &piece{sent: digest, length: int32(len(sent)), isFresh: true}
	p.alone[0] = &p.part
	p.part.JSON, p.isJSON = compact(sent)
	if !p.isJSON {
		p.part.JSON = jsonwalk.Quote(sent)
	}
	p.isVerbatim = p.part.JSON == sent
	return p
}

func (j *job) finish(ctx context.Context) error {
	for _, p := range j.fresh {
		j.docs = append(j.docs, p.part.JSON)
	}
	for _, t := range j.texts {
		j.docs = append(j.docs, t.quoted)
	}
	masked, err := j.rules.Redact(ctx, j.docs)
	if err != nil {
		return err
	}
	j.settleMentions(masked)
	if err := j.finishTexts(j.docs[len(j.fresh):]); err != nil {
		return err
	}
	j.finishPieces(j.docs)
	for _, restore := range j.afterwards {
		restore()
	}
	return nil
}

func (j *job) finishPieces(redacted []string) {
	anyFailed := false
	clean := j.fresh[:0]
	for i, p := range j.fresh {
		isClean := redacted[i] == p.part.JSON
		previous := p.follows
		p.settle(redacted[i])
		switch {
		case !isClean && strings.Contains(redacted[i], core.RedactionFailed):
			anyFailed = true // a failure may pass, so it is not remembered
		case isClean && previous == nil:
			clean = append(clean, p)
		default:
			j.cache.keep(p)
			if previous != nil {
				previous.next.Store(p)
			}
		}
	}
	j.cache.noteClean(clean)
	if !anyFailed {
		return
	}
	// A failure may have taken a frame's holes with it.
	for _, p := range j.split {
		if parts := p.Parts(); strings.Count(parts[0].JSON, "\n") != len(parts)-1 {
			*p = core.PayloadOf(core.NewPart(jsonwalk.Quote(core.RedactionFailed)))
		}
	}
}
