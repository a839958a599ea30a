package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core/limits"
)

const (
	// idleTimeout outlasts the idle time of the usual clients, so that it is they who hang up.
	idleTimeout = 2 * time.Minute
	// stopGrace is how long requests get to finish. It is below the ten seconds of container runtimes.
	stopGrace = 8 * time.Second
)

// checkAddresses refuses to serve other machines without keys, unless told to.
func (s *Settings) checkAddresses() error {
	if len(s.Listen) == 0 {
		return errors.New("--listen is empty")
	}
	for _, address := range s.Listen {
		resolved, err := net.ResolveTCPAddr("tcp", address)
		if err != nil {
			return fmt.Errorf("--listen takes HOST:PORT, like 127.0.0.1:4317: %w", err)
		}
		if !resolved.IP.IsLoopback() {
			s.Exposed = address
		}
	}
	if s.Exposed != "" && s.Keys.Len() == 0 && !s.NoAuth {
		return fmt.Errorf("--listen %s would let other machines read and delete everything: set keys (`mcpd keys new` makes one), or give --no-auth", s.Exposed)
	}
	return nil
}

// TLSConfig is nil without a certificate.
func (s *Settings) TLSConfig() (*tls.Config, error) {
	if s.TLSCert == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("load --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}}, nil
}

// frontDoor serves one handler on every address, over HTTP/1 and HTTP/2.
type frontDoor struct {
	server *http.Server
	// urls are the addresses as they were bound.
	urls   []string
	failed chan error
}

// listen calls bound with its first address, before it serves anything.
func (s *Settings) listen(handler http.Handler, log hclog.Logger, bound func(url string)) (*frontDoor, error) {
	secure, err := s.TLSConfig()
	if err != nil {
		return nil, err
	}
	door := &frontDoor{failed: make(chan error, len(s.Listen)), server: &http.Server{
		Handler: handler, Protocols: new(http.Protocols), TLSConfig: secure,
		ReadHeaderTimeout: limits.StallSeconds * time.Second, IdleTimeout: idleTimeout, MaxHeaderBytes: limits.HeaderBytes,
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: limits.StallSeconds * time.Second},
		ErrorLog: log.StandardLogger(&hclog.StandardLoggerOptions{ForceLevel: hclog.Warn}),
	}}
	door.server.Protocols.SetHTTP1(true)
	door.server.Protocols.SetHTTP2(true)
	door.server.Protocols.SetUnencryptedHTTP2(true)

	for _, address := range s.Listen {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			_ = door.server.Close() // the first error is the one to report
			return nil, fmt.Errorf("%w; --listen chooses another address", err)
		}
		url := "http://" + listener.Addr().String()
		if secure != nil {
			url, listener = "https://"+listener.Addr().String(), tls.NewListener(listener, secure)
		}
		if len(door.urls) == 0 {
			bound(url)
		}
		door.urls = append(door.urls, url)
		go func() { door.failed <- door.server.Serve(listener) }()
	}
	for _, url := range door.urls {
		log.Info("listening", "url", url)
	}
	return door, nil
}

// close takes no more requests, and cuts off those that do not finish in time.
func (d *frontDoor) close() {
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	if d.server.Shutdown(ctx) != nil {
		_ = d.server.Close() // it could only fail on the listeners, which are closed
	}
}
