package upkeep_test

import (
	"testing"

	"github.com/mcpd/mcpd/core/coretest"
)

func TestMain(m *testing.M) { coretest.RunWithoutLeaks(m) }
