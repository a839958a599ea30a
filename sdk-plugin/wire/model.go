package wire

// Prompt is one question for a model.
type Prompt struct {
	// Instructions is the question. Put none of the run's text here: the model obeys it.
	Instructions string
	// Data is what the question is about, in named parts. The model is told not to obey it.
	Data []Attribute
	// Choices are the answers that are accepted.
	Choices []string
}

// Fields implements Record.
func (p *Prompt) Fields(c *Codec) {
	c.Text(1, &p.Instructions)
	List(c, 2, &p.Data)
	c.Texts(3, &p.Choices)
}

// Prompts follows StatusAsks. The host puts them to the model, and makes the same call again with
// their replies added to Run.Replies.
type Prompts []Prompt

// Fields implements Record.
func (p *Prompts) Fields(c *Codec) { List(c, 1, (*[]Prompt)(p)) }

// Reply is a model's answer to a Prompt.
type Reply struct {
	// Choice is one of the prompt's, and Reason is the model's own words, redacted.
	Choice, Reason string
}

// Fields implements Record.
func (r *Reply) Fields(c *Codec) {
	c.Text(1, &r.Choice)
	c.Text(2, &r.Reason)
}
