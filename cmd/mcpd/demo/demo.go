// Package demo makes up a week in the life of a shop's assistants, as the requests that they would
// have sent.
package demo

import (
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Query is a search that finds a failed run of the last hour.
const Query = "Leeds depot"

// PluginSettings make a facet of each run's topic.
var PluginSettings = map[string]jsontext.Value{
	"attribute-facets": jsontext.Value(`{"facets":{"topic":"app.topic"}}`),
}

const drawnSessions = 320

// Request is a JSON body to POST.
type Request struct {
	Path string
	Body any
}

// Week returns the requests of the seven days before now. Their texts are the same every time.
func Week(now time.Time) []Request {
	random := rand.New(rand.NewPCG(1, 1))
	var sessions []*session
	add := func(s story, start time.Time, outage float64) {
		sessions = append(sessions, play(random, s, start, now.Sub(start), outage))
	}
	// Every story happened today, whatever is drawn.
	for i, s := range stories {
		add(s, now.Add(-time.Duration(12+41*i)*time.Minute), 0)
	}
	// So did a short outage at a model's provider.
	for i := range 9 {
		add(draw(random), now.Add(-5*time.Hour-time.Duration(i)*3*time.Minute), 1)
	}
	for drawn := 0; drawn < drawnSessions; {
		start := now.Add(-5*time.Minute - time.Duration(random.Int64N(int64(7*24*time.Hour))))
		if random.Float64() < busyness(start) {
			add(draw(random), start, 0.02)
			drawn++
		}
	}
	// A few customers stayed for a long conversation.
	for _, ago := range []time.Duration{26 * time.Minute, 7 * time.Hour, 31 * time.Hour} {
		add(wardrobe, now.Add(-ago), 0)
	}
	return requests(sessions)
}

// Session returns the requests of one more session, which ended just before now.
func Session(now time.Time) []Request {
	random := rand.New(rand.NewPCG(uint64(now.UnixNano()), 1))
	s := draw(random)
	s.turns = s.turns[:1]
	return requests([]*session{play(random, s, now.Add(-15*time.Second), 0, 0.02)})
}

func requests(sessions []*session) []Request {
	var scores, feedback []object
	for _, s := range sessions {
		scores, feedback = append(scores, s.scores...), append(feedback, s.feedback...)
	}
	return []Request{
		traces.request(sessions, func(s *session) []object { return s.spans }),
		logs.request(sessions, func(s *session) []object { return s.logs }),
		metrics.request(sessions, func(s *session) []object { return s.metrics }),
		{"/v1/ingest", object{"scores": scores, "feedback": feedback}},
	}
}

func draw(random *rand.Rand) story {
	var chosen story
	total := 0
	for _, s := range stories {
		if total += s.weight; random.IntN(total) < s.weight {
			chosen = s
		}
	}
	return chosen
}

// busyness is the shop's traffic at a time of day, from 0 to 1.
func busyness(at time.Time) float64 {
	return [...]float64{0.15, 0.1, 0.4, 0.9, 1, 0.85, 0.95, 0.45}[at.Hour()/3]
}
