package sqlstore

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/core"
)

// An entry may reach the inbox after an erasure that it was sent before: its insert was slow, or the
// database showed it late. So an erasure first leaves a row with a hash of what it erases and the
// time, and whatever was sent by then is left out when it is applied.

// erasureLife is how long such a row is kept. It is well above any Database's patience with an insert.
const erasureLife = time.Hour

func traceLabel(trace string) core.Label { return core.Label{Key: "trace", Value: trace} }

func recordLabel(ref core.Ref) core.Label {
	return core.Label{Key: signalTables[ref.Signal].Name, Value: traceKey(ref.TraceID) + ref.ID}
}

func (v *view) erasureID(label core.Label) string {
	return strconv.FormatInt(labelHash(v.project, label), 36)
}

func (c *change) putErasures(at core.Time, labels ...core.Label) {
	for _, hash := range labelHashes(c.project, labels) {
		c.putOutside(Erasures, Key{strconv.FormatInt(hash, 36), c.uniqueID()}, int64(at))
	}
}

// erasures has the time of the last erasure of each thing, by erasureID.
type erasures map[string]core.Time

func (v *view) erasedSince(ctx context.Context, since core.Time) (erasures, error) {
	erased := erasures{}
	var id string
	var at core.Time
	query := v.selectFrom(Erasures, "trace, received_at", Build("received_at >= ?", int64(since)))
	return erased, v.querier.Query(ctx, query, []any{&id, (*int64)(&at)}, func() error {
		erased[id] = max(erased[id], at)
		return nil
	})
}

// leaveOutErased takes out of arrivals, which are in the order of their sending, what has been erased since.
func (c *change) leaveOutErased(ctx context.Context, arrivals []*arrival) error {
	erased, err := c.erasedSince(ctx, arrivals[0].sentAt)
	if err != nil || len(erased) == 0 {
		return err
	}
	if err := c.removeLateSubjects(ctx, erased, arrivals); err != nil {
		return err
	}
	for _, a := range arrivals {
		a.records = slices.DeleteFunc(a.records, func(record core.Record) bool {
			ref := record.Ref()
			labels := append(subjectsOf(record), traceLabel(traceKey(ref.TraceID)), recordLabel(ref))
			return c.lastErasure(erased, labels) >= a.sentAt
		})
	}
	return nil
}

func subjectsOf(record core.Record) []core.Label {
	return slices.DeleteFunc(record.AppendLabels(nil), func(l core.Label) bool { return l.Key != core.LabelSubject })
}

func (v *view) lastErasure(erased erasures, labels []core.Label) (last core.Time) {
	for _, label := range labels {
		last = max(last, erased[v.erasureID(label)])
	}
	return last
}

// removeLateSubjects erases the runs that the arrivals show to have been an erased user's.
func (c *change) removeLateSubjects(ctx context.Context, erased erasures, arrivals []*arrival) error {
	late := map[string]core.Time{}
	for _, a := range arrivals {
		for _, record := range a.records {
			ref := record.Ref()
			if _, isLogged := spanOfLog(record); !isLogged && ref.Signal != core.SignalSpan {
				continue
			}
			trace := traceKey(ref.TraceID)
			at := c.lastErasure(erased, subjectsOf(record))
			if at >= a.sentAt && erased[c.erasureID(traceLabel(trace))] < a.sentAt {
				late[trace] = max(late[trace], at)
			}
		}
	}
	var traces []string
	for trace, at := range late {
		traces = append(traces, trace)
		erased[c.erasureID(traceLabel(trace))] = at
		c.putErasures(at, traceLabel(trace))
	}
	return c.deleteTraces(ctx, traces)
}
