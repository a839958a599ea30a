package core

// Usage counts a call's tokens. Input includes the cached ones and output includes reasoning.
// A nil count was not reported, which differs from zero.
type Usage struct {
	InputTokens   *int64        `json:"input_tokens,omitzero"`
	OutputTokens  *int64        `json:"output_tokens,omitzero"`
	TotalTokens   *int64        `json:"total_tokens,omitzero"`
	InputDetails  InputDetails  `json:"input_details,omitzero"`
	OutputDetails OutputDetails `json:"output_details,omitzero"`
	// Reading says how the sender's counts were read, where they could be read in two ways.
	Reading string `json:"reading,omitzero"`
}

// InputDetails divides the input tokens.
type InputDetails struct {
	Text         *int64 `json:"text,omitzero"`
	CacheRead    *int64 `json:"cache_read,omitzero"`
	CacheWrite   *int64 `json:"cache_write,omitzero"`
	CacheWrite5m *int64 `json:"cache_write_5m,omitzero"`
	CacheWrite1h *int64 `json:"cache_write_1h,omitzero"`
	Audio        *int64 `json:"audio,omitzero"`
	Image        *int64 `json:"image,omitzero"`
	// CacheReadAudio is the part of CacheRead that is audio. It is not in Audio.
	CacheReadAudio *int64 `json:"cache_read_audio,omitzero"`
}

// OutputDetails divides the output tokens.
type OutputDetails struct {
	Text      *int64 `json:"text,omitzero"`
	Reasoning *int64 `json:"reasoning,omitzero"`
	Audio     *int64 `json:"audio,omitzero"`
	Image     *int64 `json:"image,omitzero"`
}

// UsageKeys names the counts that Usage.Counts returns, in the same order.
var UsageKeys = [...]string{
	"input", "output", "total",
	"input_text", "input_cache_read", "input_cache_write", "input_cache_write_5m", "input_cache_write_1h",
	"input_audio", "input_image", "output_text", "output_reasoning", "output_audio", "output_image",
	"input_cache_read_audio",
}

// Counts lists every count. Stores rely on the order.
func (u *Usage) Counts() [len(UsageKeys)]**int64 {
	in, out := &u.InputDetails, &u.OutputDetails
	return [...]**int64{
		&u.InputTokens, &u.OutputTokens, &u.TotalTokens,
		&in.Text, &in.CacheRead, &in.CacheWrite, &in.CacheWrite5m, &in.CacheWrite1h,
		&in.Audio, &in.Image, &out.Text, &out.Reasoning, &out.Audio, &out.Image,
		&in.CacheReadAudio,
	}
}

// Tokens returns the input and output counts, taking an absent one as zero. u may be nil.
func (u *Usage) Tokens() (input, output int64) {
	if u == nil {
		return 0, 0
	}
	return OrZero(u.InputTokens), OrZero(u.OutputTokens)
}

// IsOneSided reports whether only the input or only the output is counted. u may be nil.
func (u *Usage) IsOneSided() bool {
	return u != nil && (u.InputTokens == nil) != (u.OutputTokens == nil)
}

// OrZero returns *p, or the zero value if p is nil.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// USD is the currency of every total. A cost in another one counts as not priced.
const USD = "USD"

// Cost is what a call or a run cost. Something that is not priced has no Cost, never a zero one.
type Cost struct {
	Currency    string   `json:"currency"`
	InputCost   *float64 `json:"input_cost,omitzero"`
	OutputCost  *float64 `json:"output_cost,omitzero"`
	TotalCost   float64  `json:"total_cost"`
	PriceBook   string   `json:"price_book,omitzero"`
	IsEstimated bool     `json:"is_estimated"`
	// IsPartial marks a total that leaves out calls without a price.
	IsPartial bool `json:"is_partial,omitzero"`
}

// Dollars returns the total if there is one in USD. c may be nil.
func (c *Cost) Dollars() (float64, bool) {
	if c == nil || c.Currency != USD {
		return 0, false
	}
	return c.TotalCost, true
}

// Rates are a model's prices for text, in dollars per million tokens.
type Rates struct {
	// CacheRead and CacheWrite equal Input where the model has no such rate.
	Input, Output, CacheRead, CacheWrite float64
	// UpTo is the longest input that the rates hold for, or zero for any.
	UpTo      int64
	PriceBook string
}

// Price returns what some counts cost, or nil if these rates cannot say. u may be nil.
func (r *Rates) Price(u *Usage) *Cost {
	input, output := u.Tokens()
	if input+output == 0 || r.UpTo > 0 && input > r.UpTo {
		return nil
	}
	in, out := &u.InputDetails, &u.OutputDetails
	for _, metered := range [...]*int64{in.Audio, in.Image, in.CacheReadAudio, in.CacheWrite1h, out.Audio, out.Image} {
		if OrZero(metered) > 0 {
			return nil
		}
	}
	read, written := OrZero(in.CacheRead), OrZero(in.CacheWrite)+OrZero(in.CacheWrite5m)
	dollars := float64(max(input-read-written, 0))*r.Input + float64(read)*r.CacheRead +
		float64(written)*r.CacheWrite + float64(output)*r.Output
	return &Cost{Currency: USD, TotalCost: dollars / 1e6, PriceBook: r.PriceBook, IsEstimated: true}
}
