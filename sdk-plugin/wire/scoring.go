package wire

// Scorer declares one way of scoring a run. The SDK's Scorer explains the fields.
type Scorer struct {
	ID, Description       string
	Reads                 []string
	OnDemand, NeedsConfig bool
	Min, Max              float64
	AsksModel             bool
	Filter                string
	Sample                float64
	EachStep              string
}

// Fields implements Record.
func (s *Scorer) Fields(c *Codec) {
	c.Text(1, &s.ID)
	c.Text(2, &s.Description)
	c.Texts(3, &s.Reads)
	c.Bool(4, &s.OnDemand)
	c.Bool(5, &s.NeedsConfig)
	c.Float(6, &s.Min)
	c.Float(7, &s.Max)
	c.Bool(8, &s.AsksModel)
	c.Text(9, &s.Filter)
	c.Float(10, &s.Sample)
	c.Text(11, &s.EachStep)
}

// ScoreRequest is the request of the scoring ability.
type ScoreRequest struct {
	Run     Run
	Scorers []string
	// Config is the caller's JSON object, when scores are asked for on demand.
	Config string
}

// Fields implements Record.
func (r *ScoreRequest) Fields(c *Codec) {
	c.Record(1, &r.Run)
	c.Texts(2, &r.Scorers)
	c.Text(3, &r.Config)
}

// Score is what a scorer makes of a run.
type Score struct {
	Value float64
	// Label is a word such as "pass", and Reason a sentence for whoever reads the score.
	Label, Reason string
	// Skipped says that the run cannot be scored, and Reason then says why.
	Skipped bool
	// IfNamed says that the scorer may not apply to this run. The score then counts only where the
	// scorer is live or was asked for by name, and is skipped among "all scorers".
	IfNamed bool
}

// Fields implements Record.
func (s *Score) Fields(c *Codec) {
	c.Float(1, &s.Value)
	c.Text(2, &s.Label)
	c.Text(3, &s.Reason)
	c.Bool(4, &s.Skipped)
	c.Bool(5, &s.IfNamed)
}

// Scores is the reply of the scoring ability: one for each scorer asked, in the same order.
type Scores []Score

// Fields implements Record.
func (s *Scores) Fields(c *Codec) { List(c, 1, (*[]Score)(s)) }
