// Package enrichtest holds the tests of core/jobs/enrich, which run real plugins and so cannot lie in core.
package enrichtest
