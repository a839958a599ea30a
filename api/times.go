package api

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
)

// moment is a time as a caller gives it: absolute, or so long before now.
type moment struct {
	at       core.Time
	ago      time.Duration
	relative bool
}

// resolve never returns zero, which a core.Window would read as no bound.
func (m moment) resolve(c *Call) core.Time {
	if m.relative {
		m.at = c.now.Add(-m.ago)
	}
	return max(m.at, 1)
}

// Moment is an RFC 3339 time, or a relative one such as -15m.
func Moment(name, doc string) Param[moment] {
	return newParam(name, doc, schema{Type: "string", Format: "moment"}, func(text string) (moment, error) {
		typed := strings.TrimSpace(text)
		if rest, relative := strings.CutPrefix(typed, "-"); relative {
			if ago, ok := parseDuration(rest); ok {
				return moment{ago: ago, relative: true}, nil
			}
		}
		// The + of a time zone arrives as a space when it was not escaped.
		if zone := len(typed) - len("+00:00"); zone > 0 && typed[zone] == ' ' {
			typed = typed[:zone] + "+" + typed[zone+1:]
		}
		// RFC 3339 allows lower case, and a space in place of the T.
		at, err := time.Parse(time.RFC3339Nano, strings.Replace(strings.ToUpper(typed), " ", "T", 1))
		if err != nil {
			return moment{}, fmt.Errorf("%s is not an RFC 3339 timestamp or a relative duration like -1h", quote(text))
		}
		return moment{at: core.TimeOf(at)}, nil
	})
}

// Duration is a length of time such as 25s, from least to most.
func Duration(name, doc string, least, most time.Duration) Param[time.Duration] {
	return newParam(name, doc, schema{Type: "string", Format: "duration"}, func(text string) (time.Duration, error) {
		length, ok := parseDuration(strings.TrimSpace(text))
		if !ok {
			return 0, fmt.Errorf("%s is not a duration like 30s, 5m, 1h or 1d", quote(text))
		}
		if length < least || length > most {
			return 0, fmt.Errorf("%s is not between %s and %s", quote(text), seconds(least), seconds(most))
		}
		return length, nil
	})
}

const (
	day             = 24 * time.Hour
	longestDuration = 36500 * day
)

var durationUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day}

func parseDuration(text string) (time.Duration, bool) {
	if text == "" {
		return 0, false
	}
	count, err := strconv.ParseUint(text[:len(text)-1], 10, 63)
	unit, known := durationUnits[text[len(text)-1]]
	if err != nil || !known || time.Duration(count) > longestDuration/unit {
		return 0, false
	}
	return time.Duration(count) * unit, true
}

func seconds(d time.Duration) string { return strconv.FormatInt(int64(d/time.Second), 10) + "s" }

// nanoseconds converts milliseconds. Too many become the most that can be held.
func nanoseconds(ms int64) int64 {
	return min(ms, math.MaxInt64/int64(time.Millisecond)) * int64(time.Millisecond)
}

var (
	paramFrom = Moment("from", "The window's start, inclusive.")
	paramTo   = Moment("to", "The window's end, exclusive.")
)

// window reads from and to. On a paged route, call it after the cursor has been read.
func (c *Call) window() (w core.Window, err error) {
	if from, given := paramFrom.Lookup(c); given {
		w.From = from.resolve(c)
	}
	if to, given := paramTo.Lookup(c); given {
		w.To = to.resolve(c)
	}
	if w.To != 0 && w.To < w.From {
		return w, core.FieldErrorf("to", "to (%s) is before from (%s)", w.To, w.From)
	}
	return w, nil
}
