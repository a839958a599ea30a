package route

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

func (s *Router) handler(route Route) http.Handler {
	words := newVocabulary(&route)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &Call{r.Context(), &exchange{Route: &route, Request: r, Started: time.Now(), server: s, vocabulary: words}}
		c.Writer, c.now = statusWriter{w, c}, core.TimeOf(c.Started)
		if s.Finished != nil {
			defer s.Finished(c)
		}
		if !route.Unhurried {
			bounded, cancel := c.Bounded()
			defer cancel()
			c = bounded
		}
		if err := s.serve(c); err != nil {
			s.refuse(c, err)
		}
	})
}

// serve checks the key, then the capability, then the names of the parameters, then their values.
func (s *Router) serve(c *Call) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicked{cause, debug.Stack()}
		}
	}()
	if c.Caller, err = s.admit(c); err != nil {
		return err
	}
	if c.Route.LatestPlugins {
		if err := s.CatchUp(c); err != nil {
			return fmt.Errorf("wait for a plugin to load: %w", err)
		}
	}
	if err := s.Require(c.Route.Needs); err != nil {
		return err
	}
	// The page has a vocabulary of its own, and an unknown route has none.
	if c.Route.Path != "" {
		if err := c.vocabulary.parse(c); err != nil {
			return err
		}
	}
	if c.Route.EveryProject && c.Caller.Projects != nil {
		return Refusal(http.StatusForbidden, types.CodeForbidden,
			"this covers every project, so it needs an admin key that is not limited to some")
	}
	// Routes that are audited read payloads, and hold them until their reply is sent.
	if c.Route.Audit != "" && !c.Route.Unhurried {
		select {
		case s.payloadReads <- struct{}{}:
			defer func() { <-s.payloadReads }()
		case <-c.Done():
			return fmt.Errorf("wait for one of %d places to read: %w", limits.PayloadReads, c.Err())
		}
	}
	return c.Route.Handler.serve(c)
}

type panicked struct {
	cause any
	stack []byte
}

func (p *panicked) Error() string { return fmt.Sprintf("panic: %v\n%s", p.cause, p.stack) }

func (s *Router) admit(c *Call) (Caller, error) {
	if s.Admit == nil {
		return Caller{}, nil
	}
	caller, err := s.Admit(c.Request, c.Route.Scope)
	if err != nil && c.Route.StandIn {
		if standIn, refusal := s.Admit(c.Request, access.StandIn); refusal == nil {
			return standIn, nil
		}
	}
	return caller, err
}
