package filters

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/words"
)

// clean reads a parameter, with markers for what redaction would have kept out of the store.
func (r *Reader) clean(c *route.Call, param route.Param[string]) (string, error) {
	typed, given := param.Lookup(c)
	if !given {
		return "", nil
	}
	text, dropped, err := r.Pipeline.CleanQuery(c, typed)
	if err != nil || !dropped {
		return text, err
	}
	warning := fmt.Sprintf("part of %s was dropped, because redaction removes such text before it is stored",
		param.Name)
	addresses, err := r.Pipeline.AddressesIn(c, typed)
	if len(addresses) > 0 {
		warning += fmt.Sprintf(": the rows may be anyone's. To find those of %s, filter by mentions",
			strings.Join(addresses, " or "))
	}
	c.Warn(warning)
	return text, err
}

// Query reads q and phrase. It is nil without them.
func (r *Reader) Query(c *route.Call) (*words.Query, error) {
	q, err := r.clean(c, ParamQuery)
	if err != nil {
		return nil, err
	}
	phrase, err := r.clean(c, ParamPhrase)
	if err != nil {
		return nil, err
	}
	query, err := words.ParseWithPhrase(q, phrase)
	blamed := ParamQuery.Name
	if q == "" || errors.Is(err, words.ErrLongPhrase) {
		blamed = ParamPhrase.Name
	}
	if err != nil {
		return nil, core.FieldErrorf(blamed, "%v. A longer text can be sent as like", err)
	}
	if query != nil && len(query.Words) == 0 {
		c.Warn(blamed + noWord)
	}
	return query, nil
}

const noWord = " holds no word that can be searched for, so nothing matches"

// Question reads search or like, or else asks for the query that Query has read. It is nil if the call has no words.
func (r *Reader) Question(c *route.Call, project search.Project, query *words.Query) (*search.Question, error) {
	param := ParamLike
	if _, given := ParamSearch.Lookup(c); given {
		param = ParamSearch
		for name := range c.Sent([]route.Parameter{ParamQuery, ParamPhrase, ParamLike}) {
			return nil, core.FieldErrorf(name,
				"search stands for phrase, q and like in turn, so it is not taken with %s", name)
		}
	}
	typed, given := param.Lookup(c)
	switch {
	case !given && query == nil:
		return nil, nil
	case !given:
		return project.Exactly(query), nil
	case len(typed) > limits.LikeBytes:
		return nil, core.FieldErrorf(param.Name, "%v", like.ErrTooLong)
	}
	text, err := r.clean(c, param)
	if err != nil {
		return nil, err
	}
	if words.Count(text) == 0 {
		c.Warn(param.Name + noWord)
	}
	// A marker can be longer than what it stands for.
	text = core.Cut(text, limits.LikeBytes)
	if param.Name == ParamSearch.Name {
		return project.Pasted(typed, text)
	}
	return project.Like(text)
}

// Masked lists what redaction drops from the call's words.
func (r *Reader) Masked(c *route.Call) (masked []types.Masked, err error) {
	if len(c.Warnings()) == 0 {
		return nil, nil // dropping anything warns
	}
	typed := strings.Join([]string{ParamQuery.Of(c), ParamPhrase.Of(c), ParamLike.Of(c), ParamSearch.Of(c)}, "\n")
	text, _, err := r.Pipeline.CleanQuery(c, words.WithoutMarkers(typed))
	if err != nil {
		return nil, err
	}
	addresses, err := r.Pipeline.AddressesIn(c, typed)
	for _, address := range addresses {
		masked = append(masked, types.Masked{Kind: addressKind, Text: address, Mentions: true})
	}
	for _, kind := range words.MarkedKinds(text) {
		if !slices.ContainsFunc(masked, func(m types.Masked) bool { return m.Kind == kind }) {
			masked = append(masked, types.Masked{Kind: kind})
		}
	}
	return masked, err
}

const addressKind = "email"
