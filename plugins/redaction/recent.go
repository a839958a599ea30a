package redaction

import (
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// What a tool returns comes twice: as its step's output, and as a string in the next prompt. So the
// engine remembers the last documents in which it found nothing, and does not read them again there.

const (
	shortestRemembered = 256
	rememberedSlots    = 1 << 13
)

type quietDocuments struct {
	mu    sync.Mutex
	slots [rememberedSlots]core.Digest
}

func (q *quietDocuments) note(doc string) {
	if len(doc) < shortestRemembered {
		return
	}
	digest := core.DigestOf(doc)
	q.mu.Lock()
	defer q.mu.Unlock()
	q.slots[digest[0]%rememberedSlots] = digest
}

func (q *quietDocuments) has(doc string) bool {
	digest := core.DigestOf(doc)
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.slots[digest[0]%rememberedSlots] == digest
}

// isQuietDocument reports whether a string holds such a document, beneath no key that bears on it.
func (j *job) isQuietDocument(text string) bool {
	if len(text) < shortestRemembered || text[0] != '{' && text[0] != '[' {
		return false
	}
	if j.anyKey((*meaning).addsRules) {
		return false
	}
	compact, isJSON := jsonwalk.Compact(text)
	return isJSON && j.quiet.has(compact)
}
