// Package deploy holds the release script and the systemd unit. Its tests, which `make test-dist`
// runs, install what the script built and use it outside the checkout.
package deploy
