package coretest

import (
	"testing"

	"go.uber.org/goleak"
)

// RunWithoutLeaks is a TestMain that fails if a package's tests leave a goroutine running. Those
// that libraries start as they load, such as Bleve's analysis queue, do not count.
func RunWithoutLeaks(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent())
}
