package files

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// payloadOf returns text as it is and all else as compact JSON, however often the export quoted it.
func payloadOf(value string) string {
	text := textOf(value)
	if doc, isJSON := jsonwalk.Compact(text); isJSON && text != value && doc != "null" {
		return textOf(doc)
	}
	return text
}

func unlessEmpty(doc string) string {
	if doc == "{}" {
		return ""
	}
	return doc
}

// ownMetadata leaves out what Langfuse itself puts in the metadata of a span that came as OTLP.
func ownMetadata(metadata string) string {
	if !objectOf(metadata).has("resourceattributes") {
		return unlessEmpty(metadata)
	}
	own := []byte("{")
	for key, value := range jsonwalk.Members(metadata) {
		if key != "attributes" && key != "resourceAttributes" && key != "scope" {
			own = append(jsonwalk.AppendKey(own, key), value...)
		}
	}
	return unlessEmpty(string(own) + "}")
}

func olderUsage(o object) string {
	usage := objectOf(payloadOf(o["usage"]))
	if unit := usage.text("unit"); unit != "" && unit != "TOKENS" {
		return ""
	}
	return amounts(
		cmp.Or(usage["input"], o.text("prompttokens", "inputusage")),
		cmp.Or(usage["output"], o.text("completiontokens", "outputusage")),
		cmp.Or(usage["total"], o.text("totaltokens", "totalusage")))
}

func olderCost(o object) string {
	return amounts(o.text("calculatedinputcost", "inputcost"), o.text("calculatedoutputcost", "outputcost"),
		o.text("calculatedtotalcost", "totalcost"))
}

// amounts leaves out zeros, which Langfuse writes for what it does not know.
func amounts(input, output, total string) string {
	doc := []byte("{")
	for _, member := range [...][2]string{{"input", input}, {"output", output}, {"total", total}} {
		if amount, _ := strconv.ParseFloat(member[1], 64); amount > 0 && amount < 1e18 {
			doc = strconv.AppendFloat(jsonwalk.AppendKey(doc, member[0]), amount, 'f', -1, 64)
		}
	}
	return unlessEmpty(string(doc) + "}")
}

// readTime takes RFC 3339, and the blob export's time, which is in UTC.
func readTime(text string) (int64, error) {
	at, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		at, err = time.Parse(time.DateTime, text)
	}
	if err != nil {
		return 0, errors.New("one of its times is neither RFC 3339 nor such as 2026-01-31 09:30:00.000")
	}
	return at.UnixNano(), nil
}

// fillID keeps an id that is hexadecimal digits or a UUID of the right length, and hashes any other.
func fillID(id []byte, text string) {
	decoded, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if text != "" && (err != nil || len(decoded) != len(id)) {
		sum := sha256.Sum256([]byte(text))
		decoded = sum[:]
	}
	copy(id, decoded)
}

func traceID(text string) (id core.TraceID) {
	fillID(id[:], text)
	return id
}

func spanID(text string) (id core.SpanID) {
	fillID(id[:], text)
	return id
}
