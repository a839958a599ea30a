package redaction

import (
	"slices"
	"strings"
	"time"
)

// sparing returns the test for a token count, a time or a trace or span id, if a key of these words
// announces one. The value must have the right form too, so the key alone shelters nothing.
func sparing(words []string) func(value string) bool {
	endsWith := func(ending ...string) bool {
		return len(words) >= len(ending) && slices.Equal(words[len(words)-len(ending):], ending)
	}
	switch {
	case slices.Contains(words, "tokens") || slices.Contains(words, "token") && slices.Contains(words, "count"):
		return isCount
	case endsWith("trace", "id") || endsWith("span", "id") || endsWith("traceid") || endsWith("spanid"):
		return isHexID
	case endsWith("timestamp") || endsWith("time") || endsWith("at") || endsWith("created") || endsWith("unix", "nano"):
		return isTime
	}
	return nil
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isCount(value string) bool { return len(value) <= 9 && isDigits(value) }

func isHexID(value string) bool {
	return (len(value) == 16 || len(value) == 32) && strings.Trim(value, "0123456789abcdefABCDEF") == ""
}

// isTime takes ISO 8601, with or without a zone, and seconds, milliseconds, microseconds or
// nanoseconds from 2001 to 2039.
func isTime(value string) bool {
	if whole, fraction, _ := strings.Cut(value, "."); isDigits(whole + fraction) {
		return len(whole) >= 10 && len(whole) <= 19 && len(whole)%3 == 1 && whole >= "10" && whole < "22"
	}
	return len(value) >= len("2006-01-02T15:04:05") && len(value) <= len(time.RFC3339Nano) &&
		value[4] == '-' && value[7] == '-' && value[13] == ':' && value[16] == ':' &&
		strings.Trim(value, "0123456789-:.+TZ ") == ""
}
