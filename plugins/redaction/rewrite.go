package redaction

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

const (
	markerOpening = "[redacted "
	failedName    = "redaction-failed"
	longestName   = 64
)

var anyMarker = regexp.MustCompile(`\[redacted [\w.-]{1,64}\]`)

// site is a leaf in which something was found: a text with hits, or a string that holds JSON with sites.
type site struct {
	// start and end are its bytes in the document that it is a leaf of.
	start, end int
	inner      []*site

	doc int
	// text is as redacted so far.
	text, sent string
	isKey      bool
	beneath    []*meaning
	member     string
	markers    []patterns.Match
	cuts       []cut
	failed     bool
}

// cut is a stretch of a site's text that is to go.
type cut struct {
	patterns.Match
	rule *rule
}

// markersIn returns the markers of the rules in force. Any other is text that anyone could have typed.
func (e *Engine) markersIn(text string) (markers []patterns.Match) {
	for at := 0; ; {
		skipped := strings.Index(text[at:], markerOpening)
		if skipped < 0 {
			return markers
		}
		start := at + skipped
		at = start + len(markerOpening)
		if name, _, closed := strings.Cut(text[at:min(len(text), at+longestName+1)], "]"); closed && e.names[name] {
			markers = append(markers, patterns.Match{Start: start, End: at + len(name) + 1})
		}
	}
}

// outsideMarkers returns the parts of m that are not redacted already.
func (s *site) outsideMarkers(m patterns.Match) (parts []patterns.Match) {
	first := sort.Search(len(s.markers), func(i int) bool { return s.markers[i].End > m.Start })
	for _, marker := range s.markers[first:] {
		if marker.Start >= m.End {
			break
		}
		if marker.Start > m.Start {
			parts = append(parts, patterns.Match{Start: m.Start, End: marker.Start})
		}
		m.Start = marker.End
	}
	if m.Start < m.End {
		parts = append(parts, m)
	}
	return parts
}

// applyCuts is done with the hits, and returns the sites whose new text deserves another look.
func (j *job) applyCuts() (changed []*site) {
	for _, h := range j.hits {
		if s := h.site; s.failed {
			s.text = core.RedactionFailed
		} else if len(s.cuts) > 0 {
			s.text, s.cuts, changed = j.withMarkers(s.text, s.cuts), nil, append(changed, s)
		}
	}
	j.hits = j.hits[:0]
	return changed
}

func (j *job) withMarkers(text string, cuts []cut) string {
	slices.SortFunc(cuts, func(a, b cut) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	out.Grow(len(text) + len(markerOpening) + longestName)
	copied := 0
	for len(cuts) > 0 {
		out.WriteString(text[copied:cuts[0].Start])
		overlapping := 1
		for copied = cuts[0].End; overlapping < len(cuts) && cuts[overlapping].Start < copied; overlapping++ {
			copied = max(copied, cuts[overlapping].End)
		}
		group := cuts[:overlapping]
		slices.SortFunc(group, func(a, b cut) int { return cmp.Compare(j.order[a.rule], j.order[b.rule]) })
		out.WriteString(markerOpening + group[0].rule.Name + "]")
		j.reportHits(group)
		cuts = cuts[overlapping:]
	}
	out.WriteString(text[copied:])
	return out.String()
}

func (j *job) reportHits(group []cut) {
	first := len(j.report.Hits)
	for _, c := range group {
		if h := (Hit{Rule: c.rule.Name, Plugin: c.rule.redactor.name}); !slices.Contains(j.report.Hits[first:], h) {
			j.report.Hits = append(j.report.Hits, h)
		}
	}
}

// splice writes the sites that changed into their document, and reports whether there were any.
func splice(doc string, sites []*site) (string, bool) {
	var out []byte
	var keys keyNumbers
	copied := 0
	for _, s := range sites {
		text, changed := s.text, s.text != s.sent
		if s.inner != nil {
			text, changed = splice(s.text, s.inner)
		}
		if !changed {
			continue
		}
		if s.isKey {
			text = keys.distinct(s.sent, text)
		}
		if out == nil {
			out = make([]byte, 0, len(doc)+longestName)
		}
		out, copied = jsonwalk.AppendQuote(append(out, doc[copied:s.start]...), text), s.end
	}
	if out == nil {
		return doc, false
	}
	return string(append(out, doc[copied:]...)), true
}

// keyNumbers keeps keys apart that differ only in what was redacted. Most readers of JSON would
// otherwise show just one of their values.
type keyNumbers struct {
	given map[string]string
	uses  map[string]int
}

func (k *keyNumbers) distinct(sent, redacted string) string {
	if k.given == nil {
		k.given, k.uses = map[string]string{}, map[string]int{}
	}
	if k.given[sent] == "" {
		if k.uses[redacted]++; k.uses[redacted] > 1 {
			redacted += " (" + strconv.Itoa(k.uses[redacted]) + ")"
		}
		k.given[sent] = redacted
	}
	return k.given[sent]
}
