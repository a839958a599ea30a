// Package python ties the Python client to `go generate` and `go test`.
package python

//go:generate python3 generate.py
