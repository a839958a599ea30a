//go:build unix

package e2e_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/demo"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
)

// everythingCarried is what a server says to questions that together touch all that a migration carries.
func everythingCarried(t *testing.T, server *mcpdtest.Server) (replies []string) {
	for _, target := range []string{
		"export?signal=spans", "export?signal=logs", "export?signal=scores", "export?signal=feedback",
		"deltas?limit=1000", "deltas?q=Leeds+depot&limit=1000", "deltas?user_id=ana@example.org&limit=1000",
		"discovery?facet=metric_name",
	} {
		status, reply := server.Send(http.MethodGet, "/v1/api/"+target, "")
		require.Equal(t, http.StatusOK, status, reply)
		require.Greater(t, len(reply), 100, target)
		replies = append(replies, strings.Split(reply, "\n")...)
	}
	return replies
}

func TestAMigratedStoreGivesTheSameAnswers(t *testing.T) {
	const unscored = "--disable-plugin=standard-scorers"
	embedded := mcpdtest.Start(t, unscored)
	for _, request := range demo.Week(time.Now()) {
		require.NoError(t, embedded.Client("").Call(t.Context(), http.MethodPost, request.Path, nil, request.Body, nil))
	}
	sendSteps(t, embedded, strings.Replace(routineRun(1, "pseudonymous"), `"name"`, `"correlation":{"user_id":"ana@example.org"},"name"`, 1))
	want := everythingCarried(t, embedded)
	require.Contains(t, strings.Join(want, ""), `"user_id":"hmac:`)

	require.Contains(t, mcpdtest.Run(t, "migrate", "--data", embedded.Dir).Failed(t), "--postgres-url")
	embedded.Stop()

	for flag, newDatabase := range map[string]func(*testing.T) string{
		"--postgres-url":   func(t *testing.T) string { return pgtest.Any(t).NewDatabase(t) },
		"--clickhouse-url": func(t *testing.T) string { return chtest.Any(t).NewDatabase(t) },
	} {
		t.Run(flag, func(t *testing.T) {
			url := newDatabase(t)
			require.Contains(t, mcpdtest.Run(t, "migrate", "--data", t.TempDir(), flag, url).Failed(t), "holds no store")
			require.Contains(t, mcpdtest.Run(t, "migrate", "--data", embedded.Dir, flag, url).Succeeded(t), "Projects: 1")
			require.Contains(t, mcpdtest.Run(t, "migrate", "--data", embedded.Dir, flag, url).Succeeded(t), "already")

			server := mcpdtest.Start(t, flag, url, unscored)
			got := everythingCarried(t, server)
			require.Len(t, got, len(want))
			for i := range want {
				require.Equal(t, want[i], got[i])
			}
			sendSteps(t, server, routineRun(2, "afterwards"))
			require.Contains(t, server.Run("find", "afterwards").Succeeded(t), "afterwards")
		})
	}
}
