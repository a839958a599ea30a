// Package ui serves the web page. Its bundle is committed, so building mcpd needs no Node:
// `make generate` rebuilds dist from src.
package ui

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"strings"
	"time"
)

//go:embed dist
var bundle embed.FS

const assetPrefix = "/ui/assets/"

// policy lets the page run its own script and talk to its own server, and nothing else. Payloads
// are strangers' text: even if one became markup, it could neither run nor fetch anything.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'"

// Handler serves the page at "/" and under "/ui/". It holds no data, so it needs no key.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	name, isAsset := strings.CutPrefix(r.URL.Path, assetPrefix)
	if !isAsset {
		name = "index.html" // the page reads the view from its address
	}
	content, err := bundle.ReadFile("dist/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer") // addresses hold customers' words
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`W/"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
