package core

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Time is nanoseconds since 1970, written as RFC 3339 in UTC. Zero means "not set".
type Time int64

// Now reads the server's clock.
func Now() Time { return TimeOf(time.Now()) }

// TimeOf converts t. A time that nanoseconds cannot hold becomes the nearest one that they can.
func TimeOf(t time.Time) Time { return Time(t.Sub(time.Unix(0, 0))) }

// Go converts to the standard library's time, in UTC.
func (t Time) Go() time.Time { return time.Unix(0, int64(t)).UTC() }

// Add returns the time d later.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

func (t Time) String() string { return t.Go().Format(time.RFC3339Nano) }

// AppendText writes RFC 3339 without trailing zeros.
func (t Time) AppendText(text []byte) ([]byte, error) { return t.Go().AppendText(text) }

// MarshalText is AppendText.
func (t Time) MarshalText() ([]byte, error) { return t.AppendText(nil) }

// UnmarshalText reads RFC 3339.
func (t *Time) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.RFC3339Nano, string(text))
	if *t = TimeOf(parsed); err != nil || *t < 0 || *t == math.MaxInt64 {
		return errors.New("a time is RFC 3339, between the years 1970 and 2262")
	}
	return nil
}

// Window is a stretch of time: From is inclusive, To exclusive, and zero is no bound.
type Window struct{ From, To Time }

// Holds reports whether t is inside the window.
func (w Window) Holds(t Time) bool { return w.Meets(t, t) }

// Meets reports whether any time from first to last is inside the window.
func (w Window) Meets(first, last Time) bool { return last >= w.From && (w.To == 0 || first < w.To) }

// Period is a length of time, written as a whole number of seconds, minutes, hours or days: 90s, 7d.
type Period time.Duration

// LongestPeriod is a century.
const LongestPeriod = 36500 * 24 * time.Hour

var periodUnits = []struct {
	letter string
	length time.Duration
}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}, {"s", time.Second}}

// String uses the largest unit that divides the period.
func (p Period) String() string {
	for _, unit := range periodUnits {
		if time.Duration(p)%unit.length == 0 {
			return fmt.Sprint(int64(time.Duration(p)/unit.length), unit.letter)
		}
	}
	return time.Duration(p).String()
}

// MarshalText implements encoding.TextMarshaler.
func (p Period) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Period) UnmarshalText(text []byte) error {
	for _, unit := range periodUnits {
		digits, hasUnit := strings.CutSuffix(string(text), unit.letter)
		count, err := strconv.ParseUint(digits, 10, 63)
		if hasUnit && err == nil && time.Duration(count) <= LongestPeriod/unit.length {
			*p = Period(time.Duration(count) * unit.length)
			return nil
		}
	}
	return errors.New("a duration is written like 30s, 5m, 1h or 1d")
}
