package access

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/rs/cors"
)

// Sites says which web pages may call a server. Where there are no keys, it is all that keeps a
// page that the user happens to visit from reading or writing through the user's browser.
type Sites struct {
	// AnyHost accepts requests for names other than loopback's.
	AnyHost bool
	// cors is nil if no other origin is allowed.
	cors *cors.Cors
}

// Allow lets the pages of other origins call the server. An origin may hold one *.
func (s *Sites) Allow(origins []string) {
	if len(origins) == 0 {
		return // to the library, no origins means all
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Retry-After"},
		MaxAge:         600,
	}
	for _, origin := range origins {
		options.AllowedOrigins = append(options.AllowedOrigins, strings.TrimRight(strings.TrimSpace(origin), "/"))
	}
	s.cors = cors.New(options)
}

// Handler answers the preflights of the allowed origins, and marks replies as theirs to read.
func (s *Sites) Handler(next http.Handler) http.Handler {
	if s.cors == nil {
		return next
	}
	return s.cors.Handler(next)
}

// CheckHost refuses a name that a stranger's DNS could have pointed at this machine.
func (s *Sites) CheckHost(r *http.Request) error {
	name := strings.ToLower(strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), "."))
	address, _ := netip.ParseAddr(name) // a name gives the zero address, which is neither of these
	if s.AnyHost || name == "localhost" || strings.HasSuffix(name, ".localhost") || address.IsLoopback() ||
		address.IsUnspecified() {
		return nil
	}
	return errors.New("a server without keys answers only to localhost: give it keys, or start it with --no-auth")
}

// CheckOrigin refuses what a browser sends on behalf of another site's page. Following a link from
// there is allowed if linkable is set.
func (s *Sites) CheckOrigin(r *http.Request, linkable bool) error {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	switch {
	case site == "same-origin":
		// The browser vouches for it, even if a proxy has changed the Host.
		return nil
	case origin == "":
		if site == "" || site == "none" || linkable {
			return nil
		}
	case strings.EqualFold(origin, "http://"+r.Host), strings.EqualFold(origin, "https://"+r.Host):
		return nil
	case s.cors != nil && s.cors.OriginAllowed(r):
		return nil
	}
	return errors.New("a server without keys does not answer other sites' pages: name the origin with --cors-origin")
}
