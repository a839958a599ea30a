package storetest_test

import (
	"testing"

	"github.com/mcpd/mcpd/core/store/storetest"
)

// The model is the random cases' oracle, so it must first pass the cases that spell out their answers.
func TestModel(t *testing.T) { storetest.Run(t, storetest.ModelBackend) }
