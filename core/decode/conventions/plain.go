package conventions

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// A key that no table lists is read by its last words, under any prefix and in any spelling:
// acme.session_id, app.sessionId and x.session.id all name a session.

// plainNames are written without the breaks between their words.
var plainNames = index(map[Field]string{
	SessionID: "sessionid conversationid chatid langfusesessionid", ThreadID: "threadid",
	UserID: "userid enduserid langfuseuserid requestuser", OtherUserID: "useremail",
	Release: "release", Environment: "environment",
	Tags: "tags", RunName: "tracename", Metadata: "metadata",
	RequestModel:  "model modelname modelid requestmodel llmmodel",
	ResponseModel: "responsemodel", ResponseID: "responseid", Provider: "provider providername modelprovider",
	AgentName: "agentname lcagentname", ToolName: "toolname", CacheHit: "cachehit",
	Kind: "spantype spankind", ProviderObject: "metrics",
})

// plainKinds are the words that mean the same kind to every sender.
var plainKinds = map[string]core.SpanKind{
	"llm": core.KindModelGeneration, "generation": core.KindModelGeneration, "embedding": core.KindRAGEmbedding,
	"tool": core.KindToolCall, "agent": core.KindAgentRun, "workflow": core.KindWorkflowRun,
	"chain": core.KindWorkflowRun, "retriever": core.KindRetrieval, "retrieval": core.KindRetrieval,
	"guardrail": core.KindGuardrail, "memory": "memory_operation",
}

// KindOf reads a value of a key whose field is Kind. It returns "" for a word that it does not know.
func (m *Meaning) KindOf(word string) core.SpanKind {
	if m.Convention != nil {
		if kind := m.Convention.Kinds[word]; kind != "" {
			return kind
		}
	}
	return plainKinds[word]
}

// prefixWords may be joined to a plain name without a dot, as in llm_input_tokens. Another word
// there may change the meaning, as in parent_session_id.
var prefixWords = strings.Fields("llm ai gen genai app openai anthropic gemini")

var sideWords = index(map[Field]string{
	Input: "input inputs prompt prompts question query request req instructions instruction arguments args command " +
		"user system history transcript utterance",
	Output: "output outputs response responses resp answer completion completions result results reply " +
		"assistant bot said generation choices return",
})

// contentWords may follow a side's word in the name of content itself.
var contentWords = strings.Fields("text content contents body value message messages json raw payload data tool calls")

// describingWords end the names of prose that nobody said in a run.
var describingWords = strings.Fields("description definitions definition schema tools functions template doc " +
	"signature name type agent headers path stack stacktrace traceback error version url reason label")

func index(lists map[Field]string) map[string]Field {
	fields := map[string]Field{}
	for field, names := range lists {
		for name := range strings.FieldsSeq(names) {
			fields[name] = field
		}
	}
	return fields
}

func isSeparator(r rune) bool { return r == '.' || r == ':' }

func (m *Meaning) readPlainName(key string) {
	segments := strings.FieldsFunc(key, isSeparator)
	if len(segments) == 0 {
		return
	}
	m.MetadataAt = cmp.Or(m.MetadataAt, metadataAt(key))
	if !slices.ContainsFunc(segments, IsIndex) { // an item of some list is not the span's own
		m.readSegments(segments)
		if m.Field == Unknown {
			m.readSegments(withoutPrefixWords(segments))
		}
	}
	switch {
	case m.MetadataAt > 0 && !m.Field.comesInMetadata():
		m.Field, m.Count = Unknown, 0
	case m.MetadataAt > 0: // the application's own word comes before the general conventions
		m.Rank = rankOf(len(all)-1) - 2
	case m.Field == Unknown:
		m.List, m.Path = plainList(key)
		m.Side, m.IsNamed = SideOf(key)
		words := wordsOf(segments[len(segments)-1])
		m.MayBeSaid = m.List != nil || len(words) > 0 && !slices.Contains(describingWords, words[len(words)-1])
	}
	if m.Field == SessionID && !strings.Contains(strings.ToLower(key), "session") {
		m.Rank++
	}
}

func (m *Meaning) readSegments(segments []string) {
	m.Field = plainField(segments)
	if name := usage.NameOf(strings.Join(segments, ".")); m.Field == Unknown && name.IsUsage() {
		m.Field, m.Count = Count, name
	}
}

func withoutPrefixWords(segments []string) []string {
	last := len(segments) - 1
	words := wordsOf(segments[last])
	for len(words) > 1 && slices.Contains(prefixWords, words[0]) {
		words = words[1:]
	}
	return append(segments[:last:last], strings.Join(words, "_"))
}

// metadataAt returns where the rest of a key starts after a segment "metadata", or zero.
func metadataAt(key string) int {
	if at := strings.Index("."+key, ".metadata."); at >= 0 {
		return at + len("metadata.")
	}
	return 0
}

// comesInMetadata is true of the fields that applications pass among their own keys.
func (f Field) comesInMetadata() bool {
	return f >= Environment && f <= Release || f == Tags || f == RunName || f == OtherUserID || f == AgentName
}

// MetadataField returns the field that a member of a metadata object stands for, or Unknown.
func MetadataField(key string) Field {
	var room [32]byte
	if field := plainNames[string(appendLetters(room[:0], key))]; field.comesInMetadata() {
		return field
	}
	return Unknown
}

func plainField(segments []string) Field {
	for _, count := range [...]int{2, 1} {
		var name []byte
		for _, segment := range segments[max(len(segments)-count, 0):] {
			name = appendLetters(name, segment)
		}
		if field := plainNames[string(name)]; field != Unknown {
			return field
		}
	}
	return Unknown
}

func appendLetters(name []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c != '_' && c != '-' && c != '.' {
			name = append(name, c|0x20) // lower case
		}
	}
	return name
}

// SideOf returns Input or Output if a key's words tell which, and whether they name content itself.
// The last word that tells counts: request.answer is an output.
func SideOf(key string) (side Field, isNamed bool) {
	words := wordsOf(key)
	isNamed = true
	for _, word := range slices.Backward(words) {
		if side := sideWords[word]; side != Unknown {
			// These two say whose words follow. Alone, they name a user or a system.
			return side, isNamed && (word != words[len(words)-1] || word != "user" && word != "system")
		}
		isNamed = isNamed && (slices.Contains(contentWords, word) || IsIndex(word))
	}
	if slices.Contains(words, "messages") {
		return Input, words[len(words)-1] == "messages"
	}
	return Unknown, false
}

// wordsOf splits a key at punctuation and changes of case, and returns its words in lower case.
func wordsOf(key string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range key {
		if unicode.IsUpper(r) && afterLower {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
