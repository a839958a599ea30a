package route

import (
	"fmt"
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
	return newParam(name, doc, Schema{Type: "string", Format: "moment"}, func(text string) (moment, error) {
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
			return moment{}, fmt.Errorf("%s is not an RFC 3339 timestamp or a relative duration like -1h", Quote(text))
		}
		return moment{at: core.TimeOf(at)}, nil
	})
}

// Duration is a length of time such as 25s, from least to most.
func Duration(name, doc string, least, most time.Duration) Param[time.Duration] {
	return newParam(name, doc, Schema{Type: "string", Format: "duration"}, func(text string) (time.Duration, error) {
		length, ok := parseDuration(strings.TrimSpace(text))
		if !ok {
			return 0, fmt.Errorf("%s is not a duration like 30s, 5m, 1h or 1d", Quote(text))
		}
		if length < least || length > most {
			return 0, fmt.Errorf("%s is not between %s and %s", Quote(text), seconds(least), seconds(most))
		}
		return length, nil
	})
}

// Zone is the IANA name of a time zone.
func Zone(name, doc string) Param[*time.Location] {
	return newParam(name, doc, Schema{Type: "string"}, func(text string) (*time.Location, error) {
		// The + of Etc/GMT+5 arrives as a space when it was not escaped.
		zone, err := time.LoadLocation(strings.ReplaceAll(strings.TrimSpace(text), " ", "+"))
		if err != nil || zone == time.Local {
			return nil, fmt.Errorf("%s is not a time zone like Europe/Paris", Quote(text))
		}
		return zone, nil
	})
}

// Lengths of time.
const (
	Day             = 24 * time.Hour
	LongestDuration = core.LongestPeriod
)

func parseDuration(text string) (time.Duration, bool) {
	var period core.Period
	err := period.UnmarshalText([]byte(text))
	return time.Duration(period), err == nil
}

func seconds(d time.Duration) string { return strconv.FormatInt(int64(d/time.Second), 10) + "s" }

// The parameters of a window.
var (
	ParamFrom = Moment("from", "The window's start, inclusive.")
	ParamTo   = Moment("to", "The window's end, exclusive.")
)

// Window reads from and to. On a paged route, call it after the cursor has been read.
func (c *Call) Window() (w core.Window, err error) {
	if from, given := ParamFrom.Lookup(c); given {
		w.From = from.resolve(c)
	}
	if to, given := ParamTo.Lookup(c); given {
		w.To = to.resolve(c)
	}
	if w.To != 0 && w.To < w.From {
		return w, core.FieldErrorf("to", "to (%s) is before from (%s)", w.To, w.From)
	}
	return w, nil
}

// CloseWindow fills in the open ends of a window: it is of the usual length, and ends now.
func (c *Call) CloseWindow(w core.Window, usual time.Duration) (core.Window, error) {
	if w.To == 0 {
		w.To = c.now
	}
	if w.From == 0 {
		w.From = max(1, w.To.Add(-usual))
	}
	if w.To <= w.From {
		return w, core.FieldErrorf(ParamTo.Name, "to (%s) must be after from (%s)", w.To, w.From)
	}
	return w, nil
}

// MomentInBody reads a field as the from parameter is read. An empty one is zero.
func (c *Call) MomentInBody(field, text string) (core.Time, error) {
	if text == "" {
		return 0, nil
	}
	parsed, err := ParamFrom.parse(text)
	if err != nil {
		return 0, core.FieldErrorf(field, "%v", err)
	}
	return parsed.(moment).resolve(c), nil
}

// TimeOf returns the time that a Moment parameter stands for, and whether it was given.
func (c *Call) TimeOf(param Param[moment]) (core.Time, bool) {
	value, given := param.Lookup(c)
	return value.resolve(c), given
}
