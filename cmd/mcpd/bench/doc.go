// Package bench times the real binary, with its default settings, on made-up traffic.
// docs/performance.md has the method and the figures.
package bench
