package demo

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
)

// session is one playing of a story, and the records that it leaves.
type session struct {
	resource                               object
	spans, logs, metrics, scores, feedback []object

	random *rand.Rand
	story  story
	fill   *strings.Replacer
	// outage is the chance that a turn's first model call times out.
	outage          float64
	id, user, model string
	metadata        object
	history         []object

	clock         time.Time
	trace, parent string
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// play acts a story out from start, which was age ago.
func play(random *rand.Rand, story story, start time.Time, age time.Duration, outage float64) *session {
	customer := pick(random, "amara", "bruno", "chen", "dalia", "emeka", "freya", "goran", "hana", "imran", "jules", "kavya", "lior")
	number := 10 + random.IntN(6)
	s := &session{
		random: random, story: story, outage: outage, clock: start,
		id:    fmt.Sprintf("chat-%06x", random.IntN(1<<24)),
		user:  fmt.Sprintf("%s-%d", customer, number),
		model: pick(random, story.agent.models...),
		fill: strings.NewReplacer(
			"{order}", fmt.Sprintf("LL-%d", 40000+random.IntN(20000)),
			"{amount}", fmt.Sprintf("%d.%d", 18+random.IntN(160), 10+random.IntN(90)),
			"{day}", start.AddDate(0, 0, 2).Weekday().String(),
			"{city}", pick(random, "Bristol", "Glasgow", "Coventry", "Cardiff", "Norwich"),
			"{drawing}", hingeDrawing(), "{receipt}", receipt(),
			"{email}", fmt.Sprintf("%s%d@example.org", customer, number)),
		resource: object{
			"service.name":                story.agent.service,
			"service.version":             fmt.Sprintf("2.%d.0", 14-int(age/(60*time.Hour))),
			"deployment.environment.name": pick(random, "production", "production", "production", "production", "production", "staging"),
		},
	}
	s.metadata = object{
		"plan":           [...]string{"guest", "member", "trade"}[number%3],
		"prompt_version": fmt.Sprintf("v%d", 9-int(age/(84*time.Hour))),
		"flags":          object{"instant_refunds": number%2 == 0},
	}
	if outage == 1 {
		s.model = "gpt-4o-mini"
	}
	s.history = []object{message("system", text(story.agent.prompt))}
	for _, turn := range story.turns {
		if !s.run(turn) {
			break
		}
		s.pass(20*time.Second, 90*time.Second)
	}
	return s
}

func message(role string, parts ...object) object { return object{"role": role, "parts": parts} }
func text(content string) object                  { return object{"type": "text", "content": content} }

// pass moves the clock on, mostly by little more than least.
func (s *session) pass(least, most time.Duration) {
	s.clock = s.clock.Add(least + time.Duration(math.Pow(s.random.Float64(), 3)*float64(most-least)))
}

// step records a span around work, which returns its failure, if any.
func (s *session) step(name string, attributes object, work func() (failure string)) bool {
	id, parent := fmt.Sprintf("%016x", s.random.Uint64()), s.parent
	span := object{"traceId": s.trace, "spanId": id, "parentSpanId": parent, "name": name, "startTimeUnixNano": nanos(s.clock)}
	s.parent = id
	s.pass(time.Millisecond, 6*time.Millisecond)
	failure := work()
	if span["status"] = (object{"code": 1}); failure != "" {
		span["status"] = object{"code": 2, "message": failure}
		s.log(17, name+" failed: "+failure, object{"retryable": "true"})
	}
	s.parent = parent
	span["endTimeUnixNano"], span["attributes"] = nanos(s.clock), keyValues(attributes)
	s.spans = append(s.spans, span)
	return failure == ""
}

func (s *session) log(severity int, body string, fields object) {
	s.logs = append(s.logs, object{
		"timeUnixNano": nanos(s.clock), "severityNumber": severity, "body": anyValue(body),
		"attributes": keyValues(fields), "traceId": s.trace, "spanId": s.parent,
	})
}

// run plays one turn, and reports whether the customer got an answer.
func (s *session) run(turn turn) bool {
	s.trace = fmt.Sprintf("%016x%016x", s.random.Uint64(), s.random.Uint64())
	question, answer := s.fill.Replace(turn.question), s.fill.Replace(turn.answer)
	attributes := object{
		"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": s.story.agent.name, "input.value": question,
		"gen_ai.conversation.id": s.id, "user.id": s.user, "mcpd.tags": s.story.tags,
		"mcpd.metadata": jsonText(s.metadata), "app.topic": s.story.tags[0],
	}
	answered := s.step("invoke_agent "+s.story.agent.name, attributes, func() string {
		s.log(9, "message received", object{"channel": pick(s.random, "web", "web", "app"), "turn": len(s.history) / 2})
		if len(turn.passages) > 0 {
			s.retrieve(question, turn.passages)
		}
		parts := []object{text(question)}
		if turn.photo {
			parts = append(parts, object{"type": "blob", "modality": "image", "mime_type": "image/png", "content": hingePhoto()})
		}
		s.history = append(s.history, message("user", parts...))
		if s.random.Float64() < s.outage {
			s.chat(nil)
			return "the model did not answer in time"
		}
		for _, tool := range turn.tools {
			s.call(tool)
		}
		s.chat(text(answer))
		attributes["output.value"] = answer
		return ""
	})
	if answered {
		s.judge(turn)
	}
	return answered
}

func (s *session) retrieve(question string, passages []passage) {
	attributes := object{"openinference.span.kind": "RETRIEVER", "input.value": question}
	var context []string
	for i, p := range passages {
		prefix := fmt.Sprintf("retrieval.documents.%d.document.", i)
		maps.Copy(attributes, object{prefix + "id": p.id, prefix + "content": p.text, prefix + "score": float64(88-13*i-s.random.IntN(9)) / 100})
		context = append(context, "["+p.id+"] "+p.text)
	}
	s.step("search_knowledge_base", attributes, func() string {
		s.step("embeddings text-embedding-3-small", object{
			"gen_ai.operation.name": "embeddings", "gen_ai.provider.name": "openai", "gen_ai.request.model": "text-embedding-3-small",
			"gen_ai.usage.input_tokens": len(question) / 4, "input.value": question,
		}, func() string { s.pass(40*time.Millisecond, 220*time.Millisecond); return "" })
		s.pass(15*time.Millisecond, 180*time.Millisecond)
		return ""
	})
	s.history = append(s.history, message("system", text("Passages that may help:\n"+strings.Join(context, "\n"))))
}

// call has the model ask for a tool, and runs it.
func (s *session) call(t tool) {
	id := fmt.Sprintf("call_%08x", s.random.Uint32())
	arguments, result := s.fill.Replace(t.arguments), s.fill.Replace(t.result)
	s.chat(object{"type": "tool_call", "id": id, "name": t.name, "arguments": json.RawMessage(arguments)})
	attributes := object{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": t.name, "gen_ai.tool.call.id": id, "gen_ai.tool.call.arguments": arguments}
	s.step("execute_tool "+t.name, attributes, func() string {
		s.pass(60*time.Millisecond, 1200*time.Millisecond)
		if t.failure != "" {
			result = jsonText(object{"error": t.failure})
		} else {
			attributes["gen_ai.tool.call.result"] = result
		}
		return t.failure
	})
	s.history = append(s.history, message("tool", object{"type": "tool_call_response", "id": id, "response": json.RawMessage(result)}))
}

// chat sends the whole history to the model, which says reply, or times out if that is nil.
func (s *session) chat(reply object) {
	family, _, _ := strings.Cut(s.model, "-")
	input := jsonText(s.history)
	attributes := object{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": s.model, "gen_ai.request.temperature": 0.3,
		"gen_ai.provider.name":  map[string]string{"gpt": "openai", "claude": "anthropic", "gemini": "gcp.gemini"}[family],
		"gen_ai.input.messages": input,
	}
	s.step("chat "+s.model, attributes, func() string {
		if reply == nil {
			s.pass(10*time.Second, 10100*time.Millisecond)
			return "request timed out after 10 s"
		}
		said := message("assistant", reply)
		tokens := len(jsonText(reply)) / 4
		s.metrics = append(s.metrics, object{"name": "llm.time_to_first_token", "unit": "ms", "gauge": object{"dataPoints": []object{{
			"timeUnixNano": nanos(s.clock), "asDouble": 140 + s.random.IntN(160), "attributes": keyValues(object{"model": s.model}),
		}}}})
		s.pass(300*time.Millisecond+time.Duration(tokens)*9*time.Millisecond, 3*time.Second)
		maps.Copy(attributes, object{
			"gen_ai.output.messages":    jsonText([]object{said}),
			"gen_ai.usage.input_tokens": 900 + len(input)/4, "gen_ai.usage.output_tokens": tokens,
		})
		if len(s.history) > 3 {
			attributes["gen_ai.usage.cache_read.input_tokens"] = 1024
		}
		s.history = append(s.history, said)
		return ""
	})
}

// judge adds what a scorer and the customer made of the answer.
func (s *session) judge(turn turn) {
	reason := "The answer addresses the question, and agrees with the passages and the tools' results."
	if turn.relevance < 0.5 {
		reason = "Nothing in the passages or the tools' results supports the answer."
	}
	s.scores = append(s.scores, object{
		"trace_id": s.trace, "scorer_id": "answer_relevance", "source": "live", "timestamp": s.clock, "reason": reason,
		"value": math.Round(100*turn.relevance+float64(s.random.IntN(7)-3)) / 100,
	})
	thumb := object{"trace_id": s.trace, "kind": "thumbs", "value": "up", "author_id": s.user, "author_kind": "end_user", "timestamp": s.clock}
	if turn.complaint != "" {
		thumb["value"], thumb["comment"] = "down", turn.complaint
		s.feedback = append(s.feedback, object{
			"trace_id": s.trace, "kind": "tag", "value": "escalated", "author_kind": "reviewer", "timestamp": s.clock,
		})
		s.log(13, "the customer asked for a person", object{"queue": "tier-2"})
	}
	if turn.complaint != "" || turn.relevance > 0.8 && s.random.IntN(4) == 0 {
		s.feedback = append(s.feedback, thumb)
	}
}
