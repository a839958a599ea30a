// Package e2e tests the real binary, as its users call it.
package e2e
