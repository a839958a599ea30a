package wire

// SecretGroup names the part of a rule's pattern that is the hit, where the whole match is not.
const SecretGroup = "secret"

// EmailRule names the rules whose hits are e-mail addresses, which the filter mentions can then find.
const EmailRule = "email"

// Surroundings is how many bytes on each side of a hit come with it, at most.
const Surroundings = 64

// Rule tells the host what to look for. The SDK's Rule explains the fields.
type Rule struct {
	Name      string
	Pattern   string
	Triggers  []string
	Keywords  []string
	Keys      []string
	ExactKeys []string
	AllText   bool
	// Decides asks for the rule's hits. Without it the host redacts them all, and calls nothing.
	Decides      bool
	KeysAnywhere []string
	ValuePattern string
	Assignments  bool
}

// Fields implements Record.
func (r *Rule) Fields(c *Codec) {
	c.Text(1, &r.Name)
	c.Text(2, &r.Pattern)
	c.Texts(3, &r.Triggers)
	c.Texts(4, &r.Keywords)
	c.Texts(5, &r.Keys)
	c.Texts(6, &r.ExactKeys)
	c.Bool(7, &r.AllText)
	c.Bool(8, &r.Decides)
	c.Texts(9, &r.KeysAnywhere)
	c.Text(10, &r.ValuePattern)
	c.Bool(11, &r.Assignments)
}

// Syntax says how firmly a value is tied to its key.
type Syntax int

// The syntaxes, from the firmest on.
const (
	// Literal is certainly data: a JSON value, a string in quotes, an XML element's text.
	Literal Syntax = iota
	// Bare follows = or : without quotes, so it may also be a variable or the rest of a sentence.
	Bare
	// Adjacent only comes next: in a list, in a call or in a sentence.
	Adjacent
)

// Hit is a stretch of text that a rule asked for.
type Hit struct {
	// Rule is an index into the manifest's rules.
	Rule                int
	Before, Text, After string
	Key, Member         string
	Syntax              Syntax
}

// Fields implements Record.
func (h *Hit) Fields(c *Codec) {
	Int(c, 1, &h.Rule)
	c.Text(2, &h.Before)
	c.Text(3, &h.Text)
	c.Text(4, &h.After)
	c.Text(5, &h.Key)
	c.Text(6, &h.Member)
	Int(c, 7, &h.Syntax)
}

// Hits is the request of the redaction ability.
type Hits []Hit

// Fields implements Record.
func (h *Hits) Fields(c *Codec) { List(c, 1, (*[]Hit)(h)) }

// Edit removes the bytes from Start up to End of the Text of the request's hit number Hit.
type Edit struct{ Hit, Start, End int }

// Fields implements Record.
func (e *Edit) Fields(c *Codec) {
	Int(c, 1, &e.Hit)
	Int(c, 2, &e.Start)
	Int(c, 3, &e.End)
}

// Verdict is the reply of the redaction ability.
type Verdict struct {
	// Checked must be the number of hits sent, so that a plugin that stops early is not believed.
	Checked int
	Edits   []Edit
}

// Fields implements Record.
func (v *Verdict) Fields(c *Codec) {
	Int(c, 1, &v.Checked)
	List(c, 2, &v.Edits)
}
