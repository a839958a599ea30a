package wire

// What a scorer or a facet may read, besides a run's totals, which always come.
const (
	Question     = "question"
	Answer       = "answer"
	Steps        = "steps"
	StepTexts    = "step_texts"
	ToolCalls    = "tool_calls"
	ToolResults  = "tool_results"
	Documents    = "documents"
	Metadata     = "metadata"
	History      = "history"
	SystemPrompt = "system_prompt"
	// AttributePrefix, followed by a key, asks for that attribute's values.
	AttributePrefix = "attribute:"
)

// Run is a stored run, after redaction.
type Run struct {
	TraceID string
	// Name, Kind and DurationMS are the root step's. Status is "error" if any step failed.
	Name, Kind, Status string
	DurationMS         float64
	// Ended says that the root has a duration, and Complete that every step has.
	Ended, Complete bool

	StepCount, ErrorCount     int
	InputTokens, OutputTokens int64
	// Cost is in US dollars. It leaves out the UnpricedCalls.
	Cost          float64
	UnpricedCalls int

	Environment, Service, Release, SessionID, UserID string
	Tags                                             []string

	// The rest comes only to those who read it.

	// Question is the user's last words, and Answer the reply. Either is empty if the run has none.
	Question, Answer string
	// Steps and ToolCalls are in the order of their start.
	Steps     []Step
	ToolCalls []ToolCall
	// Documents holds the text of everything that a retrieval step found.
	Documents  []string
	Attributes []Attribute
	// Metadata is that of every step, sorted by key. Nested keys are joined with dots.
	Metadata []Attribute
	// History is the turns of the session that came before, oldest first.
	History []Turn
	// SystemPrompt is what the last model call that has one was told.
	SystemPrompt string

	// These come with a call, whatever is read.

	// Expected is the right answer, if the caller knows it, as from a dataset's case.
	Expected string
	// Step is the one to score, with its texts, for a scorer of single steps.
	Step Step
	// Replies answer the prompts that the call has returned so far, in their order.
	Replies []Reply
}

// Fields implements Record.
func (r *Run) Fields(c *Codec) {
	c.Text(1, &r.TraceID)
	c.Text(2, &r.Name)
	c.Text(3, &r.Kind)
	c.Text(4, &r.Status)
	c.Float(5, &r.DurationMS)
	c.Bool(6, &r.Ended)
	c.Bool(7, &r.Complete)
	Int(c, 8, &r.StepCount)
	Int(c, 9, &r.ErrorCount)
	Int(c, 10, &r.InputTokens)
	Int(c, 11, &r.OutputTokens)
	c.Float(12, &r.Cost)
	Int(c, 13, &r.UnpricedCalls)
	c.Text(14, &r.Environment)
	c.Text(15, &r.Service)
	c.Text(16, &r.Release)
	c.Text(17, &r.SessionID)
	c.Text(18, &r.UserID)
	c.Texts(19, &r.Tags)
	c.Text(20, &r.Question)
	c.Text(21, &r.Answer)
	List(c, 22, &r.Steps)
	List(c, 23, &r.ToolCalls)
	c.Texts(24, &r.Documents)
	List(c, 25, &r.Attributes)
	List(c, 26, &r.Metadata)
	List(c, 27, &r.History)
	c.Text(28, &r.SystemPrompt)
	c.Text(29, &r.Expected)
	if c.reading || r.Step != (Step{}) {
		c.Record(30, &r.Step)
	}
	List(c, 31, &r.Replies)
}

// Attribute returns the different values that the run's steps and their resources have under a key.
func (r *Run) Attribute(key string) []string { return valuesOf(r.Attributes, key) }

// Meta returns the different values that the run's metadata has under a key.
func (r *Run) Meta(key string) []string { return valuesOf(r.Metadata, key) }

func valuesOf(attributes []Attribute, key string) []string {
	for _, attribute := range attributes {
		if attribute.Key == key {
			return attribute.Values
		}
	}
	return nil
}

// Turn is an earlier run of the same session.
type Turn struct{ Question, Answer string }

// Fields implements Record.
func (t *Turn) Fields(c *Codec) {
	c.Text(1, &t.Question)
	c.Text(2, &t.Answer)
}

// Step is one span.
type Step struct {
	ID, ParentID       string
	Name, Kind, Status string
	DurationMS         float64
	Model              string
	// Error is the message of a step that failed.
	Error string
	// Input is the last message that the step was given, and Output all that it returned, as text.
	Input, Output string
}

// Fields implements Record.
func (s *Step) Fields(c *Codec) {
	c.Text(1, &s.ID)
	c.Text(2, &s.ParentID)
	c.Text(3, &s.Name)
	c.Text(4, &s.Kind)
	c.Text(5, &s.Status)
	c.Float(6, &s.DurationMS)
	c.Text(7, &s.Model)
	c.Text(8, &s.Error)
	c.Text(9, &s.Input)
	c.Text(10, &s.Output)
}

// ToolCall is one use of a tool.
type ToolCall struct {
	Name string
	// Kind and StepName are those of the call's step. They are empty in a run whose tools are not
	// traced: its calls are then the ones that the model asked for.
	Kind, StepName string
	Status         string
	// Arguments and Result are JSON, or plain text.
	Arguments, Result string
}

// Fields implements Record.
func (t *ToolCall) Fields(c *Codec) {
	c.Text(1, &t.Name)
	c.Text(2, &t.Kind)
	c.Text(3, &t.StepName)
	c.Text(4, &t.Status)
	c.Text(5, &t.Arguments)
	c.Text(6, &t.Result)
}

// Attribute is a key with its values as text. Each item of an array is a value.
type Attribute struct {
	Key    string
	Values []string
}

// Fields implements Record.
func (a *Attribute) Fields(c *Codec) {
	c.Text(1, &a.Key)
	c.Texts(2, &a.Values)
}
