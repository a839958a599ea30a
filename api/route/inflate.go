package route

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Encodings are the compressions that a body may come in.
const Encodings = "gzip,deflate,zstd,snappy"

// usualRatio is a guess at how much a body grows when it is inflated.
const usualRatio = 4

var (
	gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}
	zstdReaders = sync.Pool{New: func() any {
		// With these options, which are valid, it starts no goroutine and needs no Close.
		reader, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1),
			zstd.WithDecoderMaxWindow(limits.ZstdWindowBytes))
		return reader
	}}
)

func (s *Router) errBodyTooLarge() error {
	return core.Errorf(core.ErrTooLarge,
		"the body is over the limit of %d bytes (%s), before or after inflating: send smaller batches",
		s.MaxBodyBytes, humanize.IBytes(uint64(s.MaxBodyBytes)))
}

// Receive returns the request's body, inflated. The caller releases it.
func (c *Call) Receive() (*Buffer, error) {
	return c.Inflate(c.Request.Body, c.Request.ContentLength, c.Request.Header.Get("Content-Encoding"))
}

// ReadBody is receive for the routes where a copy does not matter.
func (c *Call) ReadBody() ([]byte, error) {
	body, err := c.Receive()
	if err != nil {
		return nil, err
	}
	defer body.Release()
	return slices.Clone(body.Bytes), nil
}

// Inflate reads a body of size bytes on the wire, or of unknown size if that is negative.
func (c *Call) Inflate(wire io.Reader, size int64, encoding string) (body *Buffer, err error) {
	limit := c.server.MaxBodyBytes
	if size > int64(limit) {
		// A sender that is cut off sees a broken connection, and would send the same again.
		_, _ = io.CopyN(io.Discard, wire, limits.DrainBytes)
		return nil, c.server.errBodyTooLarge()
	}
	limited := &io.LimitedReader{R: wire, N: int64(limit) + 1}
	if encoding = strings.ToLower(strings.TrimSpace(encoding)); encoding == "" || encoding == "identity" {
		encoding = "plain"
		body, err = c.fill(limited, int(size), size == c.Request.ContentLength)
	} else {
		err = c.withInflater(encoding, limited, func(inflater io.Reader) (err error) {
			body, err = c.fill(overload.Reader(c, inflater), usualRatio*int(size), false)
			return err
		})
	}
	_, worded := errors.AsType[*core.Error](err)
	switch {
	case limited.N == 0 || errors.Is(err, core.ErrTooLarge):
		_, _ = io.CopyN(io.Discard, wire, limits.DrainBytes) // as above
		return nil, c.server.errBodyTooLarge()
	case err == nil || worded:
		return body, err
	case c.Err() != nil:
		return nil, c.Err()
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, core.Errorf(core.ErrInvalid, "the %s body is cut short", encoding)
	}
	return nil, core.Errorf(core.ErrInvalid, "the %s body cannot be read: %v", encoding, err)
}

func (c *Call) withInflater(encoding string, wire io.Reader, use func(io.Reader) error) error {
	switch encoding {
	case "gzip", "x-gzip":
		reader := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(reader)
		if err := reader.Reset(wire); err != nil {
			return err
		}
		return use(reader)
	case "zstd":
		reader := zstdReaders.Get().(*zstd.Decoder)
		defer zstdReaders.Put(reader)
		if err := reader.Reset(wire); err != nil {
			return err
		}
		return use(reader)
	case "snappy", "x-snappy-framed":
		// Under the one name, gRPC and older collectors send snappy's frames, and newer ones over HTTP a block.
		buffered := bufio.NewReader(wire)
		if header, _ := buffered.Peek(len(snappyFrames)); string(header) == snappyFrames {
			return use(snappy.NewReader(buffered))
		}
		return c.withSnappyBlock(buffered, use)
	case "deflate", "zlib":
		// HTTP's deflate is zlib, but many senders leave zlib's header out.
		buffered := bufio.NewReader(wire)
		if header, _ := buffered.Peek(2); len(header) < 2 || header[0]&0x0f != 8 ||
			binary.BigEndian.Uint16(header)%31 != 0 {
			return use(flate.NewReader(buffered))
		}
		reader, err := zlib.NewReader(buffered)
		if err != nil {
			return err
		}
		return use(reader)
	}
	return core.Errorf(core.ErrInvalid, "the encoding %s is not supported: use one of %s, or none",
		Quote(encoding), Encodings)
}

const snappyFrames = "\xff\x06\x00\x00sNaPpY"

// withSnappyBlock checks the size that a block states before it makes room for it.
func (c *Call) withSnappyBlock(wire io.Reader, use func(io.Reader) error) error {
	block, err := io.ReadAll(wire)
	if err != nil {
		return err
	}
	size, err := snappy.DecodedLen(block)
	if err != nil {
		return err
	}
	if size > c.server.MaxBodyBytes {
		return core.ErrTooLarge
	}
	if err := overload.Charge(c, int64(size)); err != nil {
		return err
	}
	plain, err := snappy.Decode(nil, block)
	if err != nil {
		return err
	}
	return use(bytes.NewReader(plain))
}

// fill reads all of r. A Content-Length is charged to the server's budget whole by the first read,
// and then gets its room at once. Other bytes are charged as they come, so their room grows with them.
func (c *Call) fill(r io.Reader, expected int, prepaid bool) (*Buffer, error) {
	b, limit := TakeBuffer(0), c.server.MaxBodyBytes
	for {
		n, err := r.Read(b.Bytes[len(b.Bytes):cap(b.Bytes)])
		b.Bytes = b.Bytes[:len(b.Bytes)+n]
		switch {
		case len(b.Bytes) > limit:
			return nil, core.ErrTooLarge
		case err == io.EOF:
			return b, nil
		case err != nil:
			b.Release()
			return nil, err
		case len(b.Bytes) == cap(b.Bytes):
			size := expected + 1 // the spare byte lets the read that finds the end fit
			if size <= len(b.Bytes) {
				size = 2 * len(b.Bytes)
			} else if !prepaid {
				size = min(size, 4*len(b.Bytes))
			}
			larger := TakeBuffer(min(size, limit+1))
			larger.Bytes = append(larger.Bytes, b.Bytes...)
			b.Release()
			b = larger
		}
	}
}
