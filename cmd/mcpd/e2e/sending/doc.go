// Package sending holds the tests of every way in: real requests to a real server on Badger, with
// the bundled redaction and prices.
package sending
