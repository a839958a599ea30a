package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

// codeBlock is a fenced block of a page of the docs.
type codeBlock struct{ language, text string }

func codeBlocks(t *testing.T, page string) (blocks []codeBlock) {
	text, err := os.ReadFile(coretest.Path(t, page))
	require.NoError(t, err)
	for _, match := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, codeBlock{match[1], match[2]})
	}
	require.NotEmpty(t, blocks)
	return blocks
}

// reader follows a tutorial in a shell that has mcpd on its path, with a server in place of the default one.
type reader struct {
	t        *testing.T
	dir, bin string
	server   *mcpdtest.Server
}

func newReader(t *testing.T, dir string, server *mcpdtest.Server) *reader {
	coretest.Tool(t, "curl")
	r := &reader{t: t, dir: dir, bin: t.TempDir(), server: server}
	require.NoError(t, os.Symlink(mcpdtest.Binary(t), filepath.Join(r.bin, "mcpd")))
	return r
}

var anything = regexp.MustCompile(`\s*…\s*`)

// follow runs each command of a console block. It must print what the block shows, with … for anything.
func (r *reader) follow(console string) {
	for _, step := range strings.Split("\n"+strings.ReplaceAll(console, "\n> ", " "), "\n$ ")[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		pattern := anything.ReplaceAllString(regexp.QuoteMeta(strings.TrimSpace(shown)), `(?s:.*)`)
		// A reader takes a moment between two commands, in which the server catches up.
		require.EventuallyWithT(r.t, func(c *assert.CollectT) {
			cmd := exec.Command(coretest.Tool(r.t, "sh"), "-c", strings.ReplaceAll(command, "localhost:4317", r.server.URL))
			cmd.Dir = r.dir
			cmd.Env = append(mcpdtest.Command(r.t).Env, "MCPD_ENDPOINT="+r.server.URL, "PATH="+r.bin+":"+os.Getenv("PATH"))
			output, err := cmd.CombinedOutput()
			require.NoError(c, err, "%s", output)
			require.Regexp(c, pattern, string(output))
		}, mcpdtest.Patience, 100*time.Millisecond, command)
	}
}

// startDemo returns once the demo's runs are loaded.
func startDemo(t *testing.T, args ...string) *mcpdtest.Server {
	cmd := mcpdtest.Command(t, append([]string{"demo", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	server := mcpdtest.Launch(t, cmd).Await()
	await(t, "the demo is loaded", func() bool { return strings.Contains(server.Output(), "Ctrl-C") })
	return server
}
