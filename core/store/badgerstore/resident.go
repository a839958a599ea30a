package badgerstore

import (
	"bytes"
	"iter"

	"github.com/google/btree"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

type keyValue struct{ key, value []byte }

// resident is the copy in memory of the keys in residentPrefixes. The writer changes its own, and gives
// each snapshot a clone, which shares all that has not changed. Callers must not change the bytes.
type resident struct{ *btree.BTreeG[keyValue] }

func newResident() resident {
	const degree = 16
	return resident{btree.NewG(degree, func(a, b keyValue) bool { return bytes.Compare(a.key, b.key) < 0 })}
}

// get returns nil for a key that is not there.
func (r resident) get(key []byte) []byte {
	found, _ := r.Get(keyValue{key: key})
	return found.value
}

// keep adds a copy of a key and its value.
func (r resident) keep(key, value []byte) error {
	r.ReplaceOrInsert(keyValue{bytes.Clone(key), append([]byte{}, value...)})
	return nil
}

// withPrefix yields the keys that start with prefix, in order.
func (r resident) withPrefix(prefix ...byte) iter.Seq2[[]byte, []byte] { return r.from(prefix, prefix) }

// from is withPrefix, but leaves out the keys before first.
func (r resident) from(prefix, first []byte) iter.Seq2[[]byte, []byte] {
	if bytes.Compare(first, prefix) < 0 {
		first = prefix
	}
	return func(yield func(key, value []byte) bool) {
		r.AscendGreaterOrEqual(keyValue{key: first}, func(found keyValue) bool {
			return bytes.HasPrefix(found.key, prefix) && yield(found.key, found.value)
		})
	}
}

// removals yields the tombstones and the garbage keys.
func (r resident) removals(yield func(key, value []byte) bool) {
	for _, prefix := range [...]byte{tombstonePrefix, garbagePrefix} {
		for key, value := range r.withPrefix(prefix) {
			if !yield(key, value) {
				return
			}
		}
	}
}

func numberValue[T ~int64](n T) []byte {
	var c codec.Codec
	codec.Integer(&c, &n)
	return c.Out
}

// numberOf returns zero for no value.
func numberOf(value []byte) (n int64) {
	codec.Integer(codec.Reader(reuse.String(value)), &n)
	return n
}

func timeOf(value []byte) core.Time { return core.Time(numberOf(value)) }
