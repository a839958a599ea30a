package codec

// commonWords are stored as their place in this list, which may only grow at its end. Any other word is
// stored whole, so the list need not follow what core defines.
var commonWords = [...]string{
	"", "unset", "ok", "error", "cancelled",
	"agent_run", "model_generation", "model_step", "model_inference", "tool_call", "mcp_tool_call", "workflow_run",
	"workflow_step", "rag_embedding", "retrieval", "http_request", "generic",
	"agent", "workflow", "tool", "model", "service",
	"billed_model", "entity_kind", "entity_name", "environment", "feedback", "mentions", "provider", "scorer_id",
	"service_name", "subject", "tag",
}

var commonWordPlaces = func() map[string]uint64 {
	places := make(map[string]uint64, len(commonWords))
	for place, word := range commonWords {
		places[word] = uint64(place)
	}
	return places
}()

// word codes a string that is usually one of commonWords. A number says which, or else its length.
func word[T ~string](c *Codec, field *T) {
	if c.Reading {
		*field = T(c.readWord())
	} else if place, isCommon := commonWordPlaces[string(*field)]; isCommon {
		c.Number(place << 1)
	} else {
		c.Number(uint64(len(*field))<<1 | 1)
		c.Out = append(c.Out, *field...)
	}
}

func (c *Codec) readWord() string {
	n := c.Number(0)
	switch {
	case n&1 == 1:
		return c.take(n >> 1)
	case n>>1 < uint64(len(commonWords)):
		return commonWords[n>>1]
	}
	c.Failed, c.In = true, ""
	return ""
}

// sparse codes strings of which many are empty: a bit for each that is not, and then those.
func (c *Codec) sparse(fields ...*string) {
	var present uint64
	for i, field := range fields {
		if *field != "" {
			present |= 1 << i
		}
	}
	present = c.Number(present)
	for i, field := range fields {
		if present>>i&1 == 1 {
			Text(c, field)
		}
	}
}
