package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// BenchmarkEvaluation times a program that does nothing, one case at a time, so that all of the
// time is mcpd's own: starting the program, recording, scoring and comparing.
func BenchmarkEvaluation(b *testing.B) {
	for _, cases := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(cases), func(b *testing.B) {
			server, w, table := mcpdtest.Start(b), newWriter(), []byte("input,expected\n")
			for range cases {
				table = fmt.Appendf(table, "%s,yes\n", w.text(500))
			}
			file := filepath.Join(b.TempDir(), "cases.csv")
			require.NoError(b, os.WriteFile(file, table, 0o600))
			server.Run("dataset", "import", "d", file).Succeeded(b)
			server.Run("eval", "d", "--experiment", "main", "--scorer", "exact_match", "--", "echo", "yes").Succeeded(b)

			cmd := mcpdtest.Command(b, "eval", "d", "--endpoint", server.URL, "--experiment", "next", "--baseline", "main",
				"--scorer", "exact_match", "--concurrency", "1", "--", "echo", "yes")
			began := time.Now()
			mcpdtest.RunCommand(b, cmd).Succeeded(b)
			report(b, "case", time.Since(began)/time.Duration(cases))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1e3, "eval-peak-MB")
		})
	}
}
