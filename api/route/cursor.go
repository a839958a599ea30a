package route

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// cursorUse keeps a page's cursor and a poll's from being taken for each other.
type cursorUse byte

const (
	forPage cursorUse = 1 + iota
	forPoll
)

// cursor is a place in a list. It is hex of the header, the row's id and a checksum of both.
type cursor struct {
	cursorHeader
	id string
}

type cursorHeader struct {
	Use cursorUse
	// Question identifies the list that the place is in.
	Question uint64
	// Now is what the first page's relative times counted back from.
	Now core.Time
	Key int64
}

func (c cursor) position() *core.Position { return &core.Position{Key: c.Key, ID: c.id} }

func (c cursor) String() string {
	data, _ := binary.Append(nil, binary.BigEndian, c.cursorHeader) // its size is fixed
	data = append(data, c.id...)
	return hex.EncodeToString(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

func invalidCursor(message string) error {
	problem := Refusal(http.StatusBadRequest, types.CodeInvalidQuery, "%s", message)
	problem.Field = "cursor"
	return problem
}

func parseCursor(text string, use cursorUse) (c cursor, err error) {
	data, err := hex.DecodeString(strings.TrimSpace(text))
	end := len(data) - crc32.Size
	if err != nil || end < binary.Size(c.cursorHeader) ||
		!bytes.Equal(data[end:], binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data[:end]))) {
		return c, invalidCursor("malformed cursor")
	}
	size, _ := binary.Decode(data, binary.BigEndian, &c.cursorHeader) // the length was checked
	switch c.id = string(data[size:end]); {
	case c.Use == use:
		return c, nil
	case use == forPage:
		return c, invalidCursor("this cursor comes from GET /v1/api/deltas. A list takes its own page.next_cursor")
	}
	return c, invalidCursor("this cursor comes from a list's page. A poll takes the cursor of the poll before it")
}

// Poll is a poll's place in the order of arrival: among the rows, and among the deletions.
type Poll struct {
	question      uint64
	row, deletion core.Position
}

// traceDigits is the length of a deletion's id. A poll's cursor has that before the row's id, and
// the deletion's time as Now.
const traceDigits = 2 * len(core.TraceID{})

// StartPoll continues from the cursor that the call sent, or else starts at since, inclusive.
func (c *Call) StartPoll(chosen Signal, since core.Time) (*Poll, error) {
	question := hash([]byte(string(chosen) + " " + c.Project))
	// Every id is after the empty one, so the instant itself is included.
	sent := cursor{cursorHeader: cursorHeader{Question: question, Key: int64(since)}}
	if text, given := ParamCursor.Lookup(c); given {
		var err error
		if sent, err = parseCursor(text, forPoll); err != nil {
			return nil, err
		}
	}
	if sent.Question != question {
		return nil, invalidCursor("this cursor comes from a poll of another signal or project")
	}
	poll := &Poll{
		question, *sent.position(),
		core.Position{Key: max(sent.Key, 1), ID: strings.Repeat("0", traceDigits)},
	}
	if sent.Now != 0 && len(sent.id) >= traceDigits {
		poll.deletion = core.Position{Key: int64(sent.Now), ID: sent.id[:traceDigits]}
		poll.row.ID = sent.id[traceDigits:]
	}
	return poll, nil
}

// After returns the last row's position that the poll has seen, or nil at the very start.
func (p *Poll) After() *core.Position {
	if p.row.Key == 0 {
		return nil
	}
	return new(p.row)
}

// Advance moves the poll to a row.
func (p *Poll) Advance(to core.Position) { p.row = to }

// AfterDeletion is After for deletions.
func (p *Poll) AfterDeletion() *core.Position { return new(p.deletion) }

// AdvanceDeletions moves the poll to a deletion.
func (p *Poll) AdvanceDeletions(to core.Deletion) { p.deletion = to.Position(core.SortArrival) }

// Cursor is what the next poll sends.
func (p *Poll) Cursor() string {
	header := cursorHeader{Use: forPoll, Question: p.question, Now: core.Time(p.deletion.Key), Key: p.row.Key}
	return cursor{header, p.deletion.ID + p.row.ID}.String()
}
