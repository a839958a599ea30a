package coretest

import (
	"testing"

	"go.uber.org/goleak"
)

// RunWithoutLeaks is a TestMain that fails if a package's tests leave a goroutine running. Bleve's
// one analysis worker serves the whole process, and does not count.
func RunWithoutLeaks(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent(),
		goleak.IgnoreTopFunction("github.com/blevesearch/bleve_index_api.AnalysisWorker"))
}
