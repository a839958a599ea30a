package usage

import (
	"fmt"

	"github.com/mcpd/mcpd/core"
)

// Counting is what is known of how a sender counts, before looking at its numbers.
type Counting int

const (
	// Unstated leaves it to the numbers. Where they cannot tell, the counts are inclusive.
	Unstated Counting = iota
	// LikelyInclusive is Unstated for a sender whose spelling would suggest something else.
	LikelyInclusive
	// LikelyWithoutCache is a sender whose input leaves out the cache, unless its total says otherwise.
	LikelyWithoutCache
	// LikelyDisjoint is a sender none of whose counts overlap, unless its total says otherwise.
	LikelyDisjoint
	// LikelyWithoutReasoning is a sender whose output leaves out reasoning, unless its total says otherwise.
	LikelyWithoutReasoning
	// WithoutCache is a sender whose input and total both leave out the cache.
	WithoutCache
	// Inclusive is a sender whose input includes the cache and whose output includes reasoning.
	Inclusive
	// Disjoint is a sender whose input leaves out the cache and whose output leaves out reasoning.
	Disjoint
)

var statedCountings = map[string]Counting{"inclusive": Inclusive, "without-cache": WithoutCache, "disjoint": Disjoint}

// String returns the word that an operator states a counting with, if there is one.
func (c Counting) String() string {
	for word, stated := range statedCountings {
		if c == stated {
			return word
		}
	}
	return fmt.Sprint(int(c))
}

// UnmarshalText reads the countings that an operator can state.
func (c *Counting) UnmarshalText(text []byte) error {
	stated, ok := statedCountings[string(text)]
	if !ok {
		return fmt.Errorf("%q is not a way of counting: use inclusive, without-cache or disjoint", text)
	}
	*c = stated
	return nil
}

// The values of core.Usage.Reading.
const (
	ReadInclusive         = "inclusive"
	ReadCacheAdded        = "cache_added"
	ReadReasoningAdded    = "reasoning_added"
	ReadCacheAndReasoning = "cache_and_reasoning_added"
)

// side is the input or the output: the count that was sent, and the details that it may have left out.
type side struct {
	sent, detail int64
	// plain is the tokens that are in no detail, if the sender gave them.
	plain *int64
	// apart says that sent leaves out detail. settled says that the numbers proved it either way.
	apart, settled bool
}

func (s *side) settleAlone() {
	switch {
	case s.detail == 0:
		s.apart, s.settled = false, true
	case s.detail > s.sent, s.plain != nil && *s.plain == s.sent:
		s.apart, s.settled = true, true
	case s.plain != nil && *s.plain+s.detail == s.sent:
		s.apart, s.settled = false, true
	}
}

func (s *side) whole() int64 {
	if s.apart {
		return s.sent + s.detail
	}
	return s.sent
}

// Normalize makes the input include cached tokens and the output include reasoning, and records
// which reading it took. Doing so again changes nothing.
func Normalize(u *core.Usage, counting Counting) {
	if u.InputTokens == nil && u.OutputTokens == nil {
		return
	}
	details := &u.InputDetails
	in := side{sent: core.OrZero(u.InputTokens), plain: details.Text, detail: cached(details)}
	out := side{sent: core.OrZero(u.OutputTokens), plain: u.OutputDetails.Text}
	out.detail = core.OrZero(u.OutputDetails.Reasoning)
	if counting == LikelyDisjoint {
		in.detail += core.OrZero(details.Audio)
		out.detail += core.OrZero(u.OutputDetails.Audio)
	}
	if in.detail == 0 && out.detail == 0 || u.Reading != "" && in.detail <= in.sent && out.detail <= out.sent {
		return
	}
	out.apart = counting == LikelyDisjoint || counting == Disjoint
	in.apart = out.apart || counting == LikelyWithoutCache || counting == WithoutCache
	out.apart = out.apart || counting == LikelyWithoutReasoning
	in.settled = counting >= WithoutCache
	out.settled = counting >= Inclusive
	in.settleAlone()
	out.settleAlone()
	if u.TotalTokens != nil {
		settleByTotal(&in, &out, *u.TotalTokens)
		u.TotalTokens = new(max(*u.TotalTokens, in.whole()+out.whole()))
	}
	u.Reading = ReadInclusive
	if in.apart {
		u.InputTokens, u.Reading = new(in.whole()), ReadCacheAdded
	}
	if out.apart {
		u.OutputTokens, u.Reading = new(out.whole()), ReadReasoningAdded
	}
	if in.apart && out.apart {
		u.Reading = ReadCacheAndReasoning
	}
	separateCachedAudio(details, in.whole())
}

// separateCachedAudio keeps each token on one meter. Audio and cached tokens that are more than the
// whole input overlap by at least the excess.
func separateCachedAudio(d *core.InputDetails, input int64) {
	audio := core.OrZero(d.Audio)
	overlap := min(audio+cached(d)-input, audio, core.OrZero(d.CacheRead)-core.OrZero(d.CacheReadAudio))
	if overlap > 0 {
		d.Audio, d.CacheReadAudio = new(audio-overlap), new(core.OrZero(d.CacheReadAudio)+overlap)
	}
}

// settleByTotal takes the reading nearest to the expected one under which the sides add up.
func settleByTotal(in, out *side, total int64) {
	for _, flip := range [...]struct{ in, out bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		tryIn, tryOut := *in, *out
		tryIn.apart, tryOut.apart = in.apart != (flip.in && !in.settled), out.apart != (flip.out && !out.settled)
		if tryIn.whole()+tryOut.whole() == total {
			*in, *out = tryIn, tryOut
			return
		}
	}
}

func cached(d *core.InputDetails) int64 {
	return core.OrZero(d.CacheRead) + core.OrZero(d.CacheWrite) + core.OrZero(d.CacheWrite5m) +
		core.OrZero(d.CacheWrite1h)
}
