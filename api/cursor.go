package api

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"net/http"
	"strings"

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
	problem := Refusal(http.StatusBadRequest, CodeInvalidQuery, "%s", message)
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
