package route

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"

	"github.com/mcpd/mcpd/core"
)

const (
	// A reply up to this size is sent in one write, with its length. A larger one is streamed.
	replyChunk = 512 << 10
	// Below this size, compressing saves no packet.
	compressFrom = 1400
)

// JSON sends a value as the whole reply.
func (c *Call) JSON(status int, value any) error {
	r := c.BeginReply(status, MediaJSON)
	defer r.Release()
	if err := r.Encode(value); err != nil {
		return err
	}
	return r.Finish()
}

// Stream buffers, compresses and streams one response.
//
// Payloads are most of the bytes, and were checked when they were stored. So a value is marshalled
// with a digit in each payload's place, and the payloads are spliced in on the way out.
type Stream struct {
	call   *Call
	status int
	media  string
	// Filename makes a browser save the reply.
	Filename string
	// Out is what has yet to be sent. Whoever appends to it calls Spill.
	Out []byte
	// sink is set once the header has been sent.
	sink       io.Writer
	compressor *gzip.Writer

	options  json.Options
	skeleton bytes.Buffer
	splices  []splice
}

type splice struct {
	// end is the offset in the skeleton just past the digit.
	end     int
	payload core.Payload
}

var replies = sync.Pool{New: func() any {
	r := new(Stream)
	r.options = json.JoinOptions(
		json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
		json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(r.holdPayload), json.MarshalToFunc(marshalFloat))),
	)
	return r
}}

func (r *Stream) holdPayload(encoder *jsontext.Encoder, payload *core.Payload) error {
	err := encoder.WriteToken(jsontext.Int(0))
	r.splices = append(r.splices, splice{int(encoder.OutputOffset()), *payload})
	return err
}

// marshalFloat writes null for a number that JSON cannot hold, such as a sum that overflowed.
func marshalFloat(encoder *jsontext.Encoder, value *float64) error {
	if math.IsNaN(*value) || math.IsInf(*value, 0) {
		return encoder.WriteToken(jsontext.Null)
	}
	return encoder.WriteToken(jsontext.Float(*value))
}

// BeginReply starts a reply. The caller releases it.
func (c *Call) BeginReply(status int, media string) *Stream {
	r := replies.Get().(*Stream)
	r.call, r.status, r.media = c, status, media
	return r
}

// Release ends the use of the Stream.
func (r *Stream) Release() {
	clear(r.splices)
	r.call, r.sink, r.Filename, r.Out = nil, nil, "", r.Out[:0]
	if cap(r.Out)+r.skeleton.Cap() <= 8*replyChunk {
		replies.Put(r)
	}
}

// Encode adds a value as one line of JSON.
func (r *Stream) Encode(value any) error {
	clear(r.splices)
	r.splices = r.splices[:0]
	r.skeleton.Reset()
	if err := json.MarshalWrite(&r.skeleton, value, r.options); err != nil {
		return fmt.Errorf("encode the reply: %w", err)
	}
	skeleton, done := r.skeleton.Bytes(), 0
	for _, s := range r.splices {
		r.Out, done = s.payload.AppendJSON(append(r.Out, skeleton[done:s.end-1]...)), s.end
		if err := r.Spill(); err != nil {
			return err
		}
	}
	r.Out = append(append(r.Out, skeleton[done:]...), '\n')
	return r.Spill()
}

// Spill sends Out once it is large.
func (r *Stream) Spill() error {
	if len(r.Out) < replyChunk {
		return nil
	}
	return r.send(false)
}

// Finish sends the rest.
func (r *Stream) Finish() error {
	if err := r.send(true); err != nil || r.sink != io.Writer(r.compressor) {
		return err
	}
	return r.compressor.Close()
}

func (r *Stream) send(last bool) error {
	if r.sink == nil {
		r.sendHeader(last)
	}
	_, err := r.sink.Write(r.Out)
	r.Out = r.Out[:0]
	return err
}

func (r *Stream) sendHeader(whole bool) {
	w := r.call.Writer
	header := w.Header()
	header.Set("Content-Type", r.media)
	header.Set("X-Content-Type-Options", "nosniff")
	// Replies hold what customers said, which must not outlive an erasure in someone's cache.
	header.Set("Cache-Control", "no-store")
	if r.Filename != "" {
		header.Set("Content-Disposition", `attachment; filename="`+r.Filename+`"`)
	}
	switch r.sink = w; {
	case len(r.Out) >= compressFrom && gainsFromGzip(r.call.Request):
		header.Set("Content-Encoding", "gzip")
		if r.compressor == nil {
			r.compressor, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		}
		r.compressor.Reset(w)
		r.sink = r.compressor
	case whole:
		header.Set("Content-Length", strconv.Itoa(len(r.Out)))
	}
	w.WriteHeader(r.status)
}

// gainsFromGzip is false on loopback, where copying is faster than compressing.
func gainsFromGzip(r *http.Request) bool {
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || peer.Addr().IsLoopback() {
		return false
	}
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if strings.EqualFold(name, "gzip") {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}
