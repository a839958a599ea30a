package core

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
)

// TraceID names a run within its project. The zero value means "none".
type TraceID [16]byte

// SpanID names a span within its run. The zero value means "none".
type SpanID [8]byte

// IsZero reports whether the id is absent.
func (id TraceID) IsZero() bool { return id == TraceID{} }

// IsZero reports whether the id is absent.
func (id SpanID) IsZero() bool { return id == SpanID{} }

func (id TraceID) String() string { return hex.EncodeToString(id[:]) }
func (id SpanID) String() string  { return hex.EncodeToString(id[:]) }

// AppendText writes lower-case hex.
func (id TraceID) AppendText(text []byte) ([]byte, error) { return hex.AppendEncode(text, id[:]), nil }

// AppendText writes lower-case hex.
func (id SpanID) AppendText(text []byte) ([]byte, error) { return hex.AppendEncode(text, id[:]), nil }

// MarshalText is AppendText.
func (id TraceID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// MarshalText is AppendText.
func (id SpanID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// UnmarshalText reads hex in either case. Empty text is the absent id.
func (id *TraceID) UnmarshalText(text []byte) error { return decodeID(id[:], text, "trace") }

// UnmarshalText reads hex in either case. Empty text is the absent id.
func (id *SpanID) UnmarshalText(text []byte) error { return decodeID(id[:], text, "span") }

func decodeID(id, text []byte, what string) error {
	if len(text) == 0 {
		clear(id)
		return nil
	}
	if len(text) == 2*len(id) {
		if _, err := hex.Decode(id, text); err == nil {
			return nil
		}
	}
	return fmt.Errorf("a %s id is %d hexadecimal digits", what, 2*len(id))
}

// NewID returns a random id for a record whose sender gave none.
func NewID() string {
	var id TraceID
	_, _ = rand.Read(id[:]) // documented never to fail
	return id.String()
}
