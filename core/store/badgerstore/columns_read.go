package badgerstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"os"
	"sort"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
	"github.com/mcpd/mcpd/index/columns"
)

// columnFile is one shard's entries as one commit left them. Its strings lie in the mapping, which
// lasts as long as a snapshot that has the file, so an answer must copy them.
type columnFile struct {
	path   string
	mapped *columns.File
	columnHeader
	bounds bounds

	keys [columnCount]columns.Numbers
	// lows and highs bound each group.
	lows, highs [boundedColumns]columns.Numbers

	// traces has the trace id at each place, and byTrace the places in the order of those.
	traces  []byte
	byTrace columns.Numbers
	// traceFilter lets a trace that is not here, as every new one is, pass the shard with one load.
	traceFilter index.Filter

	labels labelDictionary
	lines  [lineKinds]lineColumns
}

type columnHeader struct {
	at core.Time
	// version is Badger's own number of that commit.
	version    uint64
	live, runs index.Bitmap
}

// labelDictionary has a shard's labels in order, each with the places that hold it.
type labelDictionary struct {
	// keyHolders has the places that hold any value of each key.
	keys, keyHolders columns.Texts
	// firstValues has where each key's values start, and where the last one's end.
	firstValues     columns.Numbers
	values, holders columns.Texts
}

// lineColumns has a shard's lines of one kind, in the order of their places.
type lineColumns struct {
	firstLines columns.Numbers
	// names has the different values of line.names, and nameOf each line's place among them.
	names   []string
	nameOf  columns.Numbers
	numbers [lineNumbers]columns.Numbers
}

// openColumns reads the sections in the order in which writeColumns adds them.
func openColumns(path string) (*columnFile, error) {
	mapped, err := columns.Open(path)
	if err != nil {
		return nil, err
	}
	f := &columnFile{path: path, mapped: mapped}
	stamp := mapped.Numbers()
	f.at, f.version = core.Time(stamp.At(0)), uint64(stamp.At(1))
	for _, set := range [...]*index.Bitmap{&f.live, &f.runs} {
		_, _ = binary.Decode(mapped.Bytes(), binary.LittleEndian, set[:]) // the checksum vouches for its size
	}
	for c := range columnCount {
		f.keys[c] = mapped.Numbers()
		if c < boundedColumns {
			f.lows[c], f.highs[c] = mapped.Numbers(), mapped.Numbers()
			whole := mapped.Numbers()
			f.bounds[c] = extentOf(whole.At(0), whole.At(1))
		}
	}
	f.traces, f.byTrace, f.traceFilter = mapped.Bytes(), mapped.Numbers(), mapped.Bytes()
	f.labels = labelDictionary{mapped.Texts(), mapped.Texts(), mapped.Numbers(), mapped.Texts(), mapped.Texts()}
	for kind := range f.lines {
		f.lines[kind].open(mapped)
	}
	return f, nil
}

// extentOf undoes the way in which noExtent is saved: as two missing numbers, which cost no width.
func extentOf(low, high int64) extent {
	if low == core.NoKey {
		low = noExtent.low
	}
	return extent{low, high}
}

func (l *lineColumns) open(mapped *columns.File) {
	l.firstLines = mapped.Numbers()
	names := mapped.Texts()
	for i := range names.Len() {
		l.names = append(l.names, names.At(i))
	}
	l.nameOf = mapped.Numbers()
	for i := range l.numbers {
		l.numbers[i] = mapped.Numbers()
	}
}

// discard unmaps the file and deletes it.
func (f *columnFile) discard() error { return errors.Join(f.mapped.Close(), os.Remove(f.path)) }

func (f *columnFile) groupExtent(g int, from, to column) extent {
	return extentOf(f.lows[from].At(g), f.highs[to].At(g))
}

const traceBytes = len(core.TraceID{})

func (f *columnFile) trace(place int) core.TraceID { return core.TraceID(f.traces[place*traceBytes:]) }

func hashTrace(trace core.TraceID) uint64 { return xxhash.Sum64(trace[:]) }

// placeOf returns the place, among some, that has a trace of a project.
func (f *columnFile) placeOf(key traceKey, among *index.Bitmap) (place int, found bool) {
	first := sort.Search(f.byTrace.Len(), func(i int) bool {
		trace := f.trace(int(f.byTrace.At(i)))
		return bytes.Compare(trace[:], key.trace[:]) >= 0
	})
	for i := first; i < f.byTrace.Len(); i++ {
		place = int(f.byTrace.At(i))
		if f.trace(place) != key.trace {
			break
		}
		if among.Has(place) && f.keys[colProject].At(place) == key.project {
			return place, true
		}
	}
	return 0, false
}

func (l *lineColumns) appendAt(lines []line, place int) []line {
	for i, end := int(l.firstLines.At(place)), int(l.firstLines.At(place+1)); i < end; i++ {
		lines = append(lines, line{names: l.names[l.nameOf.At(i)]})
		numbers := &lines[len(lines)-1].numbers
		for n := range numbers {
			numbers[n] = l.numbers[n].At(i)
		}
	}
	return lines
}

func (d *labelDictionary) find(key string) (k int, found bool) {
	k = d.keys.Search(0, d.keys.Len(), key)
	return k, k < d.keys.Len() && d.keys.At(k) == key
}

// valuesOf returns where a key's values start and end.
func (d *labelDictionary) valuesOf(key string) (from, to int) {
	k, found := d.find(key)
	if !found {
		return 0, 0
	}
	return int(d.firstValues.At(k)), int(d.firstValues.At(k + 1))
}

// A label's holders are saved as stretches of places, since many labels are on every run. Each is
// twice its distance from the end of the one before, plus one if its length follows.

func packHolders(packed []byte, places []int) []byte {
	for next := 0; len(places) > 0; {
		length := 1
		for length < len(places) && places[length] == places[0]+length {
			length++
		}
		distance := uint64(places[0] - next)
		if length == 1 {
			packed = binary.AppendUvarint(packed, 2*distance)
		} else {
			packed = binary.AppendUvarint(binary.AppendUvarint(packed, 2*distance+1), uint64(length))
		}
		next, places = places[0]+length, places[length:]
	}
	return packed
}

// eachHolder yields the places that packHolders packed.
func eachHolder(packed string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest, place := packed, 0; rest != ""; {
			var start uint64
			start, rest = cutNumber(rest)
			length := uint64(1)
			if start%2 == 1 {
				length, rest = cutNumber(rest)
			}
			place += int(start / 2)
			for end := place + int(length); place < end; place++ {
				if !yield(place) {
					return
				}
			}
		}
	}
}

// appendHolders adds the places, among some, that hold a value.
func (d *labelDictionary) appendHolders(places []int, value int, among *index.Bitmap) []int {
	for place := range eachHolder(d.holders.At(value)) {
		if among.Has(place) {
			places = append(places, place)
		}
	}
	return places
}
