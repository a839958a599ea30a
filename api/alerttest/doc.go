// Package alerttest tests views and alerts through HTTP, with a clock that the tests move.
package alerttest
