package badgerstore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/wholefile"
	"github.com/mcpd/mcpd/index"
	"github.com/mcpd/mcpd/index/columns"
)

// columnName is the name of a shard's file, from its number and its commit.
const columnName = "%d-%d"

// writeColumns saves a shard's entries, old and recent, as of one commit. It reads no record, and
// returns nil for a shard without partitions.
func (v *snapshot) writeColumns(s int, sh *shard, at core.Time) (*columnFile, error) {
	w := columnWriter{shard: sh, places: slices.Collect(sh.live.Places)}
	if len(w.places) == 0 {
		return nil, nil
	}
	w.count = w.places[len(w.places)-1] + 1
	w.Numbers([]int64{int64(at), int64(v.txn.ReadTs())})
	for _, set := range [...]*index.Bitmap{&sh.live, &sh.runs} {
		packed, _ := binary.Append(nil, binary.LittleEndian, set[:]) // its size is fixed
		w.Bytes(packed)
	}
	w.addKeys()
	w.addTraces()
	w.addLabels()
	for kind := range lineKinds {
		w.addLines(kind)
	}
	path := filepath.Join(v.store.columnsDir(), fmt.Sprintf(columnName, s, at))
	if err := wholefile.Write(path, w.Finish); err != nil {
		return nil, err
	}
	return openColumns(path)
}

type columnWriter struct {
	columns.Writer
	shard *shard
	// places are the live ones, and count is one more than the last of them.
	places []int
	count  int
}

func (w *columnWriter) addKeys() {
	keys := make([]int64, w.count)
	for c := range columnCount {
		// An empty place repeats a neighbour, which widens no code.
		next := 0
		for _, place := range w.places {
			for key := w.shard.entry(place).key(c); next <= place; next++ {
				keys[next] = key
			}
		}
		w.Numbers(keys)
		if c < boundedColumns {
			w.addBounds(keys)
		}
	}
}

func (w *columnWriter) addBounds(keys []int64) {
	var lows, highs []int64
	for group := range slices.Chunk(keys, index.GroupSize) {
		low, high := savedExtent(group)
		lows, highs = append(lows, low), append(highs, high)
	}
	w.Numbers(lows)
	w.Numbers(highs)
	low, high := savedExtent(slices.Concat(lows, highs))
	w.Numbers([]int64{low, high})
}

func savedExtent(keys []int64) (low, high int64) {
	e := noExtent
	for _, key := range keys {
		e.include(key)
	}
	return min(e.low, e.high), e.high
}

func (w *columnWriter) addTraces() {
	traces, filter := make([]byte, w.count*traceBytes), index.NewFilter(len(w.places), traceFilterBits)
	var byTrace []int64
	for _, place := range w.places {
		if trace := w.shard.entry(place).trace(); !trace.IsZero() {
			copy(traces[place*traceBytes:], trace[:])
			filter.Add(hashTrace(trace))
			byTrace = append(byTrace, int64(place))
		}
	}
	at := func(place int64) []byte { return traces[int(place)*traceBytes:][:traceBytes] }
	slices.SortFunc(byTrace, func(a, b int64) int { return bytes.Compare(at(a), at(b)) })
	w.Bytes(traces)
	w.Numbers(byTrace)
	w.Bytes(filter)
}

// traceFilterBits is generous, since a new trace is tried on every shard.
const traceFilterBits = 24

// gatherHolders returns the places that hold each label, by key and value.
func (w *columnWriter) gatherHolders() map[string]map[string]*[]uint16 {
	labels := map[string]map[string]*[]uint16{}
	holdersOf := func(label core.Label) *[]uint16 {
		values := labels[label.Key]
		if values == nil {
			values = map[string]*[]uint16{}
			labels[label.Key] = values
		}
		holders := values[label.Value]
		if holders == nil {
			holders = new([]uint16)
			values[label.Value] = holders
		}
		return holders
	}
	for k := 0; w.shard.file != nil && k < w.shard.file.labels.keys.Len(); k++ {
		key := w.shard.file.labels.keys.At(k)
		w.shard.savedValues(key, everyValue, &w.shard.live, func(value string, places []int) {
			holders := holdersOf(core.Label{Key: key, Value: value})
			*holders = slices.Grow(*holders, len(places))
			for _, place := range places {
				*holders = append(*holders, uint16(place))
			}
		})
	}
	// Most of a run's labels are those of the run before, in the same order, and need no looking up.
	var before [32]struct {
		label   core.Label
		holders *[]uint16
	}
	for place, e := range w.shard.recentEntries {
		i := 0
		for label := range e.eachLabel {
			known := &before[i%len(before)]
			if known.holders == nil || known.label != label {
				known.label, known.holders = label, holdersOf(label)
			}
			*known.holders = append(*known.holders, uint16(place))
			i++
		}
	}
	return labels
}

func (w *columnWriter) addLabels() {
	labels := w.gatherHolders()
	keys := slices.Sorted(maps.Keys(labels))
	firstValues := []int64{0}
	var values, holders, keyHolders []string
	var packed []byte
	places := make([]int, 0, w.count)
	for _, key := range keys {
		own := labels[key]
		values, holders = slices.Grow(values, len(own)), slices.Grow(holders, len(own))
		var holdsKey index.Bitmap
		for _, value := range slices.Sorted(maps.Keys(own)) {
			places = places[:0]
			for _, place := range *own[value] {
				holdsKey.Add(int(place))
				places = append(places, int(place))
			}
			slices.Sort(places)
			start := len(packed)
			packed = packHolders(packed, places)
			values, holders = append(values, value), append(holders, reuse.String(packed[start:]))
		}
		firstValues = append(firstValues, int64(len(values)))
		places = slices.AppendSeq(places[:0], holdsKey.Places)
		keyHolders = append(keyHolders, string(packHolders(nil, places)))
	}
	w.Texts(keys)
	w.Texts(keyHolders)
	w.Numbers(firstValues)
	w.Texts(values)
	w.Texts(holders)
}

func (w *columnWriter) addLines(kind lineKind) {
	firstLines := make([]int64, w.count+1)
	lines := make([]line, 0, len(w.places))
	for place := range w.count {
		if w.shard.live.Has(place) {
			lines = w.shard.entry(place).appendLines(lines, kind)
		}
		firstLines[place+1] = int64(len(lines))
	}
	w.Numbers(firstLines)

	var names []string
	known, numbers := map[string]int64{}, make([]int64, len(lines))
	for i := range lines {
		number, isKnown := known[lines[i].names]
		if !isKnown {
			number = int64(len(names))
			known[lines[i].names], names = number, append(names, lines[i].names)
		}
		numbers[i] = number
	}
	w.Texts(names)
	w.Numbers(numbers)
	for n := range lineNumbers {
		for i := range lines {
			numbers[i] = lines[i].numbers[n]
		}
		w.Numbers(numbers)
	}
}
