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

// Poll is a poll's place in the order of arrival.
type Poll struct{ place cursor }

// StartPoll continues from the cursor that the call sent, or else starts at since, inclusive.
func (c *Call) StartPoll(chosen Signal, since core.Time) (*Poll, error) {
	question := hash([]byte(string(chosen) + " " + c.Project))
	text, given := ParamCursor.Lookup(c)
	if !given {
		// Every id is after the empty one, so the instant itself is included.
		return &Poll{cursor{cursorHeader: cursorHeader{Use: forPoll, Question: question, Key: int64(since)}}}, nil
	}
	sent, err := parseCursor(text, forPoll)
	if err == nil && sent.Question != question {
		err = invalidCursor("this cursor comes from a poll of another signal or project")
	}
	return &Poll{sent}, err
}

// After returns the last position that the poll has seen, or nil at the very start.
func (p *Poll) After() *core.Position {
	if p.place.Key == 0 {
		return nil
	}
	return p.place.position()
}

// Advance moves the poll to a row.
func (p *Poll) Advance(to core.Position) { p.place.Key, p.place.id = to.Key, to.ID }

// Cursor is what the next poll sends.
func (p *Poll) Cursor() string { return p.place.String() }
