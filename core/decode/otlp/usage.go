package otlp

import (
	"math/bits"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

func (d *decoder) setUsage(s *core.Span) {
	a := &d.attrs
	if a.best[inputTokens]|a.best[outputTokens]|a.best[totalTokens] == 0 {
		return
	}
	// One allocation holds the usage and the counts that it points to.
	block := new(struct {
		core.Usage
		counts [len(core.UsageKeys)]int64
	})
	u := &block.Usage
	for i, field := range u.Counts() {
		if count, ok := a.number(inputTokens + slot(i)); ok {
			block.counts[i] = int64(count)
			*field = &block.counts[i]
		}
	}
	// Senders divide the cache writes by lifetime, where mcpd's three counts add up.
	if in := &u.InputDetails; in.CacheWrite != nil {
		*in.CacheWrite = max(*in.CacheWrite-core.OrZero(in.CacheWrite5m)-core.OrZero(in.CacheWrite1h), 0)
	}
	if s.Kind == core.KindRAGEmbedding && u.InputTokens == nil && u.TotalTokens != nil {
		u.InputTokens = new(*u.TotalTokens)
	}
	pricing.Normalize(u, d.counting(s))
	s.Usage = u
}

func (d *decoder) counting(s *core.Span) pricing.Counting {
	if stated, ok := d.Counting[d.group.scopeName]; ok {
		return stated
	}
	for seen := d.attrs.seen; seen != 0; seen &= seen - 1 {
		if declare := conventions[bits.TrailingZeros32(seen)].counting; declare != nil {
			if declared := declare(&d.attrs, s, d.group.scopeName); declared != pricing.Unstated {
				return declared
			}
		}
	}
	return pricing.Unstated
}

// cost returns what the sender says the call cost, or nil.
func (a *attributes) cost() *core.Cost {
	in, hasIn := a.number(inputCost)
	out, hasOut := a.number(outputCost)
	total, hasTotal := a.number(totalCost)
	if !hasIn && !hasOut && !hasTotal {
		return nil
	}
	if !hasTotal {
		total = in + out
	}
	cost := &core.Cost{Currency: core.USD, TotalCost: total, IsEstimated: true}
	if hasIn {
		cost.InputCost = new(in)
	}
	if hasOut {
		cost.OutputCost = new(out)
	}
	return cost
}

// eachNumber calls visit with the numbers, quoted or not, of a JSON document, and their keys joined by dots.
func eachNumber(doc string, visit func(path string, number float64)) {
	if !jsonwalk.IsDocument(doc) {
		return
	}
	var w jsonwalk.Walker
	for w.Reset(doc); w.Next(); {
		if w.Kind == jsonwalk.Key || len(w.Keys) > maxUsageDepth {
			continue
		}
		if number, ok := textValue(w.Text).number(); ok && number >= 0 && finite(number) {
			visit(strings.Join(w.Keys, "."), number)
		}
	}
}

const maxUsageDepth = 4

// providerUsage reads the usage objects of the model providers, which some libraries pass on whole.
var providerUsage = map[string]slot{
	"prompt_tokens": inputTokens, "input_tokens": inputTokens, "promptTokens": inputTokens,
	"completion_tokens": outputTokens, "output_tokens": outputTokens, "completionTokens": outputTokens,
	"total_tokens": totalTokens, "totalTokens": totalTokens,

	"prompt_tokens_details.cached_tokens": cacheReadTokens, "input_tokens_details.cached_tokens": cacheReadTokens,
	"cache_read_input_tokens": cacheReadTokens, "prompt_cache_hit_tokens": cacheReadTokens,
	"cache_creation_input_tokens":              cacheWriteTokens,
	"cache_creation.ephemeral_5m_input_tokens": cacheWrite5mTokens,
	"cache_creation.ephemeral_1h_input_tokens": cacheWrite1hTokens,
	"prompt_tokens_details.audio_tokens":       inputAudioTokens,

	"completion_tokens_details.reasoning_tokens": reasoningTokens, "output_tokens_details.reasoning_tokens": reasoningTokens,
	"completion_tokens_details.audio_tokens": outputAudioTokens,
}
