package badgerstore

import (
	"encoding/binary"
	"iter"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// summary is the part of an entry whose size varies: the labels that charts group by and discovery
// lists, and a line for each call and each score, as on a bill. Both are packed into bytes, which
// the garbage collector does not read.
type summary struct {
	// packed has the labels, and then the lines of each kind from its place in linesAt on.
	packed string
	// moreLabels are those that the writer has set aside: see mostHeadLabels.
	moreLabels string
	linesAt    [lineKinds]uint32
	// epoch is the lineEpoch that the lines were made with.
	epoch core.Time
	// hasLines is false for a partition with more than mostLines, whose lines are read when they are needed.
	hasLines bool
}

func (s *summary) packedLines(kind lineKind) string {
	if kind == callLines {
		return s.packed[s.linesAt[callLines]:s.linesAt[scoreLines]]
	}
	return s.packed[s.linesAt[scoreLines]:]
}

// mostLines keeps the cost of a commit from growing with the run, since each copies the lines.
const mostLines = 512

const (
	// projectKey labels every partition with its project.
	projectKey = ""
	// recordKeyPrefix marks the labels that only records other than spans have, and that are not the run's.
	recordKeyPrefix = "+"
)

type lineKind uint8

const (
	callLines lineKind = iota
	scoreLines
	lineKinds
)

// line is one call or one score.
type line struct {
	// names packs a call's model, provider and agent, or a score's scorer, experiment and source.
	names   string
	numbers [lineNumbers]int64
}

const (
	// lineOffset is the line's time less its partition's lineEpoch.
	lineOffset = iota
	// lineAmount is a call's cost or a score's value, as a core.FloatKey.
	lineAmount
	lineDuration
	lineInputTokens
	lineOutputTokens
	lineFlags
	lineNumbers
)

const (
	lineIsCall = 1 << iota
	lineFailed
	lineUnpriced
)

func lineEpoch(start int64) core.Time { return core.Time(max(start, 0)) }

func (l *line) has(flag int64) bool { return l.numbers[lineFlags]&flag != 0 }

func (l *line) splitNames() (names [3]string) {
	rest := l.names
	for i := range names {
		names[i], rest = cutText(rest)
	}
	return names
}

func appendText(out []byte, texts ...string) []byte {
	for _, text := range texts {
		out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
	}
	return out
}

// cutNumber reads an unsigned varint that the catalog wrote itself.
func cutNumber(in string) (n uint64, rest string) {
	for i := 0; ; i++ {
		n |= uint64(in[i]&0x7F) << (7 * i)
		if in[i] < 0x80 {
			return n, in[i+1:]
		}
	}
}

func cutText(in string) (text, rest string) {
	length, rest := cutNumber(in)
	return rest[:length], rest[length:]
}

// summarizer makes summaries. The zero value is ready, and serves one goroutine.
type summarizer struct{ packed, names []byte }

// of summarizes a partition, with its lines if it has no more than most. last is the summary that was last
// made of the same rollup, or zero.
func (z *summarizer) of(h *head, run *rollup.Run, most int, last summary) (s summary) {
	z.packed = appendText(z.packed[:0], projectKey, h.project)
	for _, label := range h.runLabels() {
		if label.Key != core.LabelSubject {
			z.packed = appendText(z.packed, label.Key, label.Value)
		}
	}
	for label := range missingFrom(h.recordLabels, h.runLabels()) {
		if label.Discoverable() {
			z.packed = appendText(z.packed, recordKeyPrefix+label.Key, label.Value)
		}
	}
	if h.run != nil {
		s.epoch = lineEpoch(int64(h.run.StartTime))
	}
	s.hasLines = run.Lines() <= most
	s.linesAt[callLines] = uint32(len(z.packed))
	if s.hasLines {
		calls, areAll := run.TakeNewCalls(!last.hasLines || last.epoch != s.epoch)
		if !areAll {
			z.packed = append(z.packed, last.packedLines(callLines)...)
		}
		z.addCalls(calls, s.epoch)
	}
	s.linesAt[scoreLines] = uint32(len(z.packed))
	if s.hasLines {
		z.addScores(run, s.epoch)
	}
	s.packed = string(z.packed)
	return s
}

func (z *summarizer) addCalls(calls iter.Seq[rollup.Call], epoch core.Time) {
	for call := range calls {
		numbers := [lineNumbers]int64{lineAmount: core.NoKey, lineDuration: core.NoKey}
		numbers[lineOffset] = int64(call.Start - epoch)
		if dollars, isPriced := call.Cost.Dollars(); isPriced {
			numbers[lineAmount] = core.FloatKey(dollars)
		}
		if call.End != 0 {
			numbers[lineDuration] = int64(max(call.End-call.Start, 0))
		}
		numbers[lineInputTokens], numbers[lineOutputTokens] = call.Usage.Tokens()
		if call.IsCall {
			numbers[lineFlags] |= lineIsCall
		}
		if call.Status == core.StatusError {
			numbers[lineFlags] |= lineFailed
		}
		if call.Unpriced() {
			numbers[lineFlags] |= lineUnpriced
		}
		z.addLine(&numbers, call.Model, call.Provider, call.Agent)
	}
}

func (z *summarizer) addScores(run *rollup.Run, epoch core.Time) {
	for score := range run.Scores {
		numbers := [lineNumbers]int64{lineOffset: int64(score.At - epoch), lineAmount: core.FloatKey(score.Value)}
		z.addLine(&numbers, score.Scorer, score.Experiment, string(score.Source))
	}
}

func (z *summarizer) addLine(numbers *[lineNumbers]int64, names ...string) {
	z.names = appendText(z.names[:0], names...)
	z.packed = appendText(z.packed, reuse.String(z.names))
	for _, n := range numbers {
		z.packed = binary.AppendUvarint(z.packed, uint64(n))
	}
}

func (s *summary) eachLabel(yield func(core.Label) bool) {
	for _, packed := range [...]string{s.packed[:s.linesAt[callLines]], s.moreLabels} {
		for rest := packed; rest != ""; {
			var label core.Label
			label.Key, rest = cutText(rest)
			label.Value, rest = cutText(rest)
			if !yield(label) {
				return
			}
		}
	}
}

func (s *summary) appendLines(lines []line, kind lineKind) []line {
	for rest := s.packedLines(kind); rest != ""; {
		var l line
		l.names, rest = cutText(rest)
		for i := range l.numbers {
			var n uint64
			n, rest = cutNumber(rest)
			l.numbers[i] = int64(n)
		}
		lines = append(lines, l)
	}
	return lines
}

// appendLines adds the lines that the catalog has.
func (e entry) appendLines(lines []line, kind lineKind) []line {
	if e.recent != nil {
		return e.recent.appendLines(lines, kind)
	}
	return e.file.lines[kind].appendAt(lines, e.place)
}

// lines returns all of a partition's lines of one kind, in the memory of room.
func (v *snapshot) lines(c candidate, kind lineKind, room []line) ([]line, error) {
	if c.key(colHasLines) == 1 {
		return c.appendLines(room[:0], kind), nil
	}
	h, run, err := v.rollUp(c.number)
	if err != nil {
		return nil, err
	}
	s := new(summarizer).of(h, run, run.Lines(), summary{})
	return s.appendLines(room[:0], kind), nil
}

// rollUp reads as much of a partition as its lines need, which is none of its spans' text.
func (v *snapshot) rollUp(number uint32) (*head, *rollup.Run, error) {
	h, _, err := v.storedHead(number, codeHead)
	if err != nil {
		return nil, nil, err
	}
	list := new(spanList)
	if err := v.readSentSpans(list, h); err != nil {
		return nil, nil, err
	}
	run := rollup.Of(h.project, h.trace, list.spans)
	scores, err := v.records(h, scoreStream)
	for i := range scores {
		run.Note(scores[i].value)
	}
	return h, run, err
}
