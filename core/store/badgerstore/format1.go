package badgerstore

import (
	"bufio"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// This file reads format 1, for upgrades and salvage. Its partitions have today's keys. Their chunks are
// never compressed, a head has no tail, and the text stream is just the parts in the order of their numbers.

const (
	// format1MemTableBytes is what the log of a store that was killed may hold.
	format1MemTableBytes = 8 << 20
	// format1ValueBytes bounds a value.
	format1ValueBytes = 512 << 10
)

var (
	format1CountersKey  = []byte("mc")
	format1LastPurgeKey = []byte("mp")
	// format1Streams is the order in which a head counts its chunks.
	format1Streams = [...]stream{
		spanStream, textStream, logStream, pointStream, scoreStream, feedbackStream, facetStream, headStream,
	}
)

func (c *copier) copyFormat1() error {
	counters, err := c.from.value(format1CountersKey)
	if err != nil {
		return err
	}
	var old ledger
	in := codec.Reader(reuse.String(counters))
	codec.Integer(in, &old.nextPartition)
	codec.Integer(in, &old.lastCommit)
	c.readPartition = c.from.format1Partition
	steps := []func() error{
		func() error { return c.continueFrom(old) },
		func() error { return c.from.scan([]byte{tombstonePrefix}, c.from.resident.keep) },
		func() error { return c.copyPartitions(old.nextPartition) },
		c.copyKeys,
		func() error {
			return c.from.scan(format1LastPurgeKey, func(_, value []byte) error {
				return c.setResident(lastPurgeKey, value)
			})
		},
		c.flush,
	}
	return inTurn(steps)
}

// inTurn runs steps until one fails.
func inTurn(steps []func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (v *snapshot) format1Stream(number uint32, s stream, chunks chunkRange) (*codec.Codec, error) {
	var out []byte
	for chunk := chunks.from; chunk < chunks.to; chunk++ {
		value, err := v.value(chunkKey(s, number, chunk))
		if err != nil {
			return nil, err
		}
		if value == nil {
			return nil, v.unreadable(number)
		}
		out = append(out, value...)
	}
	return codec.Reader(reuse.String(out)), nil
}

// format1Head reads as much of a head as cannot be worked out again.
func (v *snapshot) format1Head(number uint32) (*head, error) {
	value, err := v.value(partitionKey(headSection, number))
	if err != nil {
		return nil, err
	}
	c := codec.Reader(reuse.String(value))
	if isLong := c.Flag(false); isLong {
		var long chunkRange
		codec.Integer(c, &long.from, &long.to)
		if c, err = v.format1Stream(number, headStream, long); err != nil {
			return nil, err
		}
	}
	h := &head{number: number}
	codec.Text(c, &h.project)
	c.Fixed(h.trace[:])
	c.Number(0) // the flags
	for _, s := range format1Streams {
		codec.Integer(c, &h.streams[s].to)
	}
	codec.Integer(c, &h.created)
	c.After(h.created, &h.changed)
	c.After(h.created, &h.rowAt)
	if c.Failed {
		return nil, v.unreadable(number)
	}
	return h, nil
}

// format1Parts is a text stream that has been read.
type format1Parts []*core.Part

func (format1Parts) NumberOf(*core.Part) uint64 { panic("badgerstore: writing format 1") }

func (p format1Parts) Part(number uint64) *core.Part {
	if number >= uint64(len(p)) {
		return nil
	}
	return p[number]
}

func (v *snapshot) format1Partition(number uint32) (old copiedPartition, err error) {
	if old.head, err = v.format1Head(number); err != nil {
		return old, err
	}
	h := old.head
	var parts format1Parts
	for _, s := range slices.Concat([]stream{textStream, spanStream}, recordStreams[:]) {
		c, err := v.format1Stream(number, s, h.streams[s])
		if err != nil {
			return old, err
		}
		old.bytes += len(c.In)
		for c.In != "" && !c.Failed {
			if s == textStream {
				var doc string
				codec.Text(c, &doc)
				parts = append(parts, core.NewPart(doc))
				continue
			}
			var entry streamEntry
			codeStreamEntry(c, h, &entry)
			c.Failed = !old.addFormat1(s, entry, parts)
		}
		if c.Failed {
			return old, v.unreadable(number)
		}
	}
	return old, nil
}

func (p *copiedPartition) addFormat1(s stream, entry streamEntry, parts format1Parts) (isSound bool) {
	value := core.Signal(s).Blank(p.head.project, p.head.trace, entry.arrival)
	c := codec.Format1{Codec: codec.Reader(entry.body)}
	span, isSpan := value.(*core.Span)
	if isSpan {
		c.Parts = parts
	}
	c.Record(value)
	if !wasDerived(value) {
		p.head.renewedAt = max(p.head.renewedAt, entry.arrival)
	}
	if isSpan {
		span.Derive()
		p.spans = append(p.spans, *span)
	} else {
		r := storedRecord{record: recordOf(value)}
		r.ReceivedAt = entry.arrival
		p.records = append(p.records, r)
	}
	return !c.Failed
}

// wasDerived tells what format 1 did not record. A plugin's scores name it first in their metadata.
func wasDerived(record core.Record) bool {
	ref := record.Ref()
	score, isScore := record.(*core.Score)
	return ref.Signal == core.SignalFacets ||
		isScore && !ref.TraceID.IsZero() && strings.HasPrefix(score.Metadata.JSON(), `{"plugin":`)
}

// takeFormat1PluginFile reads pluginFile off the front of a backup, where format 1 had it in a frame that
// readers of zstd skip.
func takeFormat1PluginFile(backup *bufio.Reader, dir string) error {
	var header zstd.Header
	front, _ := backup.Peek(zstd.HeaderMaxSize) // what is wrong with a shorter file is said later
	if isZstd := header.Decode(front) == nil; !isZstd || !header.Skippable {
		return nil
	}
	frame, err := io.ReadAll(io.LimitReader(backup, int64(header.HeaderSize)+int64(header.SkippableSize)))
	if err != nil {
		return damagedBackup(err)
	}
	return writeWhole(filepath.Join(dir, pluginFile), frame[header.HeaderSize:])
}
