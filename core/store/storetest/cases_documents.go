package storetest

import (
	"fmt"
	"strconv"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var documentCases = []func(*harness){
	aDocumentIsSwappedByItsRevision, documentsAreListedInOrder, racingUpdatesOfADocumentAllCount,
	documentsOutliveRetentionAndGoWithErasure,
}

func (h *harness) document(kind, id, body string) core.Document {
	return core.Document{DocumentKey: core.DocumentKey{Project: h.project, Kind: kind, ID: id}, Body: []byte(body)}
}

func (h *harness) swap(documents ...core.Document) []int64 {
	return must(h.store.SwapDocuments(h.Context(), documents))(h)
}

func (h *harness) documents(filter core.DocumentFilter, limit int) []core.Document {
	filter.Project = h.project
	return must(h.store.Documents(h.Context(), filter, limit))(h)
}

func documentIDs(documents []core.Document) []string {
	return each(documents, func(d *core.Document) string { return d.ID })
}

func aDocumentIsSwappedByItsRevision(h *harness) {
	first := h.document("view", "refunds", `{"n":1}`)
	first.TraceID, first.Subjects = traceID(1), []string{"ana"}
	_, err := h.store.Document(h.Context(), first.DocumentKey)
	require.ErrorIs(h, err, core.ErrNotFound)

	first.Revision = h.swap(first)[0]
	require.NotZero(h, first.Revision)
	revisions := h.swap(h.document("view", "refunds", `{"n":2}`), h.document("view", "other", `{}`))
	require.Zero(h, revisions[0], "it exists already")
	require.NotZero(h, revisions[1], "each document stands alone")
	h.restart()
	require.Equal(h, first, must(h.store.Document(h.Context(), first.DocumentKey))(h))

	removal := core.Document{DocumentKey: first.DocumentKey, Revision: first.Revision}
	require.NotZero(h, h.swap(removal)[0])
	_, err = h.store.Document(h.Context(), first.DocumentKey)
	require.ErrorIs(h, err, core.ErrNotFound)

	require.NotZero(h, h.swap(h.document("view", "refunds", `{"n":3}`))[0])
	require.Zero(h, h.swap(first)[0], "a revision from before the removal is not met again")
	require.JSONEq(h, `{"n":3}`, string(must(h.store.Document(h.Context(), first.DocumentKey))(h).Body))
}

func documentsAreListedInOrder(h *harness) {
	for _, id := range []string{"b/2", "a/1", "b/1", "b_1", "é", "B/1"} {
		h.swap(h.document("case", id, `1`))
	}
	h.swap(h.document("cases", "a", `1`), h.neighbour("2").document("case", "b/3", `1`))
	cases := core.DocumentFilter{Kind: "case"}
	require.Equal(h, []string{"B/1", "a/1", "b/1", "b/2", "b_1", "é"}, documentIDs(h.documents(cases, 10)))
	require.Len(h, h.documents(core.DocumentFilter{}, 10), 7)
	require.Equal(h, []string{"b_1"}, documentIDs(h.documents(core.DocumentFilter{IDPrefix: "b_"}, 10)))

	cases.After = &h.documents(cases, 2)[1].DocumentKey
	require.Equal(h, []string{"b/1", "b/2"}, documentIDs(h.documents(cases, 2)))

	shared := core.Document{DocumentKey: core.DocumentKey{Kind: h.project, ID: "shared"}, Body: []byte(`1`)}
	h.swap(shared, h.document(h.project, "own", `1`))
	everywhere := core.DocumentFilter{AnyProject: true, Kind: h.project}
	require.Equal(h, []string{"shared", "own"}, documentIDs(h.documents(everywhere, 10)))
}

func racingUpdatesOfADocumentAllCount(h *harness) {
	const writers, updates = 3, 4
	key := h.document("budget", "judge", "").DocumentKey
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for range updates {
				assert.NoError(h, core.UpdateDocument(h.Context(), h.store, key, func(document *core.Document) error {
					count, _ := strconv.Atoi(string(document.Body))
					document.Body = fmt.Append(nil, count+1)
					return nil
				}))
			}
		})
	}
	running.Wait()
	require.Equal(h, fmt.Sprint(writers*updates), string(must(h.store.Document(h.Context(), key))(h).Body))
}

func documentsOutliveRetentionAndGoWithErasure(h *harness) {
	ofRun := func(id string, trace int, subjects ...string) core.Document {
		document := h.document("case", id, `{}`)
		document.TraceID, document.Subjects = traceID(trace), subjects
		return document
	}
	left := func() []string { return documentIDs(h.documents(core.DocumentFilter{}, 10)) }
	h.write(root(1), root(2))
	h.swap(ofRun("expired", 1), ofRun("hers, expired", 2, "ana"), ofRun("of her run", 3), ofRun("own", 0))
	require.Equal(h, core.Deleted{Traces: 2, Spans: 2}, h.expire(core.Now()))
	require.Len(h, left(), 4)

	require.Equal(h, core.Deleted{Documents: 1}, h.deleteRun(1))
	h.write(root(3, within(core.Correlation{UserID: "ana"})))
	require.Equal(h, core.Deleted{Traces: 1, Spans: 1, Documents: 2}, h.deleteSubject("ana"))
	h.restart()
	require.Equal(h, []string{"own"}, left())
}
