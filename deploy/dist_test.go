//go:build dist

package deploy_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
)

// folder is an empty place outside the checkout, and the variables that commands get there.
type folder struct {
	*testing.T
	dir string
	env []string
}

func emptyFolder(t *testing.T) *folder { return &folder{T: t, dir: t.TempDir()} }

func (f *folder) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = f.dir
	cmd.Env = append(cmd.Environ(), f.env...)
	return cmd
}

func (f *folder) run(name string, args ...string) string {
	f.Helper()
	return mcpdtest.RunCommand(f.T, f.command(name, args...)).Succeeded(f.T)
}

// inCheckout returns the one path that matches a pattern.
func inCheckout(t *testing.T, pattern string) string {
	pattern, err := filepath.Abs(filepath.Join("..", pattern))
	require.NoError(t, err)
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.Len(t, paths, 1, "%s: run `make dist` first", pattern)
	return paths[0]
}

func (f *folder) unpack() (binary string) {
	f.run("tar", "-xzf", inCheckout(f.T, fmt.Sprintf("dist/mcpd_*_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)), "--strip-components=1")
	return filepath.Join(f.dir, "mcpd")
}

func (f *folder) startDemo(binary string) *mcpdtest.Server {
	demo := mcpdtest.Launch(f.T, f.command(binary, "demo", "--listen", "127.0.0.1:0")).Await()
	require.Eventually(f, func() bool { return strings.Contains(demo.Output(), "is loaded") }, mcpdtest.Patience, 20*time.Millisecond)
	f.Cleanup(demo.Stop)
	f.env = append(f.env, "MCPD_ENDPOINT="+demo.URL, "MCPD_API_KEY=", "MCPD_PROJECT=")
	return demo
}

// tryAsANewcomer runs the demo, finds a run, loads the page, and writes a plugin.
func (f *folder) tryAsANewcomer(binary string) {
	demo := f.startDemo(binary)
	require.Contains(f, f.run(binary, "find", "Leeds", "depot", "--status", "error", "--from", "24h"), "Leeds depot")

	_, page := demo.Send(http.MethodGet, "/", "")
	script := regexp.MustCompile(`<script[^>]* src="([^"]+)"`).FindStringSubmatch(page)
	require.NotNil(f, script, page)
	status, code := demo.Send(http.MethodGet, script[1], "")
	require.Equal(f, http.StatusOK, status)
	require.Contains(f, code, "/v1/api/traces")

	f.env = append(f.env, "GOPROXY=off")
	f.run(binary, "plugin", "new", "badge", "--ability", "redaction")
	f.run(binary, "plugin", "build", "badge", "-o", "badge.wasm")
	require.Contains(f, f.run(binary, "plugin", "test", "badge.wasm", "--text", "I am EMP-123456"), "I am [redacted ")
}

func TestEveryFileHasItsChecksum(t *testing.T) {
	dist := &folder{T: t, dir: inCheckout(t, "dist")}
	files, err := os.ReadDir(dist.dir)
	require.NoError(t, err)
	require.Equal(t, len(files)-1, strings.Count(dist.run("shasum", "-a", "256", "-c", "SHA256SUMS"), ": OK"))
}

func TestThePackagesHaveTheBinarysVersion(t *testing.T) {
	f := emptyFolder(t)
	version := strings.Fields(f.run(f.unpack(), "version"))[1]
	inCheckout(t, "dist/mcpd-sdk-"+version+".tgz")
	inCheckout(t, "dist/mcpd-"+version+"-py3-none-any.whl")
}

func TestTheArchivesBinary(t *testing.T) {
	f := emptyFolder(t)
	f.tryAsANewcomer(f.unpack())
}

// Go takes the module from a repository that holds the working tree, as it would from the real one.
func TestABinaryFromGoInstall(t *testing.T) {
	const module = "github.com/mcpd/mcpd"
	f, repository := emptyFolder(t), emptyFolder(t)
	repository.run("git", "init", "-q")
	repository.run("git", "--work-tree", inCheckout(t, "."), "add", "-A")
	repository.run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "The working tree")
	commit := strings.TrimSpace(repository.run("git", "rev-parse", "HEAD"))

	install := f.command("go", "install", "-trimpath", module+"/cmd/mcpd@"+commit)
	install.Env = append(install.Env, "GOBIN="+f.dir, "CGO_ENABLED=0", "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	mcpdtest.RunCommand(t, install).Succeeded(t)
	f.tryAsANewcomer(filepath.Join(f.dir, "mcpd"))
}

func TestTheWheelRunsTheExample(t *testing.T) {
	f := emptyFolder(t)
	f.startDemo(emptyFolder(t).unpack())
	f.run("python3", "-m", "venv", "venv")
	f.run("venv/bin/pip", "install", "--no-index", "--disable-pip-version-check", inCheckout(t, "dist/*.whl"))
	f.run("cp", inCheckout(t, "clients/python/examples/find.py"), ".")

	printed := f.run("venv/bin/python", "find.py")
	require.Regexp(t, `^[0-9a-f]{32} .+ error\n`, printed)
	require.Regexp(t, `\n[0-9a-f]{32} 0\.\d+\n`, printed)
	f.run("mypy", "--strict", "--python-executable", "venv/bin/python", "find.py")
}
