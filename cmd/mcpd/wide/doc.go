// Package wide has the benchmarks of what users meet besides plain ingest and search. They run the
// real binary with its default settings, and docs/performance.md has their figures.
package wide
