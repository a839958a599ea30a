package otlp

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"

	"github.com/mcpd/mcpd/core"
)

// identifier derives ids from content, so that a record sent again replaces itself.
type identifier struct {
	secret []byte
	mac    hash.Hash
	buffer []byte
	// repeats counts the records of this request that have each digest.
	repeats map[[16]byte]uint32
}

func (n *identifier) digest(at core.Time, texts ...string) [16]byte {
	if n.mac == nil {
		n.mac, n.repeats = hmac.New(sha256.New, n.secret), map[[16]byte]uint32{}
	}
	n.buffer = binary.BigEndian.AppendUint64(n.buffer[:0], uint64(at))
	for _, text := range texts {
		n.buffer = append(binary.AppendUvarint(n.buffer, uint64(len(text))), text...)
	}
	n.mac.Reset()
	n.mac.Write(n.buffer)
	return [16]byte(n.mac.Sum(n.buffer[:0]))
}

// name is the same whenever the arguments are.
func (n *identifier) name(at core.Time, texts ...string) string {
	digest := n.digest(at, texts...)
	return hex.EncodeToString(digest[:])
}

// next tells apart the records of one request that are alike, such as two turns that both say "yes".
func (n *identifier) next(at core.Time, texts ...string) string {
	id := n.digest(at, texts...)
	repeat := n.repeats[id]
	n.repeats[id]++
	binary.BigEndian.PutUint32(id[12:], binary.BigEndian.Uint32(id[12:])+repeat)
	return hex.EncodeToString(id[:])
}
