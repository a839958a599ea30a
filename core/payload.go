package core

import (
	"hash/maphash"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Hole stands in a payload's frame where one of its parts belongs. It is valid JSON, and cannot
// be mistaken for content because stored JSON is compact and so has no raw line break.
const Hole = "null\n"

// Digest identifies a text within this process. It is keyed at random and never stored.
type Digest [2]uint64

var digestSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// DigestOf hashes text.
func DigestOf(text string) Digest {
	// Comparable hashes the text in one go; String takes it 128 bytes at a time, and three times as long.
	return Digest{maphash.Comparable(digestSeeds[0], text), maphash.Comparable(digestSeeds[1], text)}
}

// Part is a compact JSON value that payloads share, typically one message. It never changes.
type Part struct {
	JSON   string
	Digest Digest
}

// NewPart wraps valid, compact JSON.
func NewPart(doc string) *Part { return &Part{JSON: doc, Digest: DigestOf(doc)} }

// Payload is any JSON value that a sender supplied, with its key order and its numbers as sent.
//
// Decoders make one with SentPayload or TextPayload. The ingest pipeline cuts it into a frame and
// the parts that fill the frame's holes, so that the history which an agent sends with every call
// is redacted, indexed and stored once. The zero value is an absent payload.
type Payload struct {
	sent  string
	parts []*Part
}

// SentPayload is JSON if text is valid JSON, and otherwise the string that holds text. The question
// is settled late, so that known messages are not parsed again. text may alias a request's buffer:
// the pipeline copies what it keeps.
func SentPayload(text string) Payload { return Payload{sent: text} }

// TextPayload is the JSON string that holds text.
func TextPayload(text string) Payload { return Payload{sent: jsonwalk.Quote(text)} }

// PayloadOf puts a payload together again from what Parts returned.
func PayloadOf(parts ...*Part) Payload { return Payload{parts: parts} }

// IsZero reports whether the payload is absent.
func (p Payload) IsZero() bool { return p.sent == "" && len(p.parts) == 0 }

// Sent returns the text of a payload that has not been cut into parts, and otherwise "".
func (p Payload) Sent() string { return p.sent }

// Parts returns the frame, followed by what fills each of its holes. Callers must not change it.
func (p Payload) Parts() []*Part {
	if p.sent != "" {
		return []*Part{NewPart(jsonwalk.Normalize(p.sent))}
	}
	return p.parts
}

// AppendJSON appends the whole value as compact JSON.
func (p Payload) AppendJSON(dst []byte) []byte {
	parts := p.Parts()
	if len(parts) == 0 {
		return append(dst, "null"...)
	}
	frame := parts[0].JSON
	for _, part := range parts[1:] {
		end := strings.IndexByte(frame, '\n') + 1
		dst = append(append(dst, frame[:end-len(Hole)]...), part.JSON...)
		frame = frame[end:]
	}
	return append(dst, frame...)
}

// JSON returns the whole value as compact JSON.
func (p Payload) JSON() string { return string(p.AppendJSON(nil)) }

// MarshalJSON implements json.Marshaler.
func (p Payload) MarshalJSON() ([]byte, error) { return p.AppendJSON(nil), nil }

// UnmarshalJSON implements json.Unmarshaler. null is an absent payload.
func (p *Payload) UnmarshalJSON(doc []byte) error {
	if *p = (Payload{}); string(doc) != "null" {
		p.sent = string(doc)
	}
	return nil
}
