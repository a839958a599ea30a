package main

import (
	"context"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	client "github.com/mcpd/mcpd/clients/go"
)

// remoteFlags is embedded in every command that calls a running server.
type remoteFlags struct {
	Endpoint string `default:"http://localhost:4317" placeholder:"URL" help:"The server to call (default: ${default})."`
	APIKey   string `name:"api-key" placeholder:"KEY" help:"The key to call it with."`
	Project  string `placeholder:"NAME" help:"The project (default: the key's only one, else the server's)."`
}

func (f *remoteFlags) client() (*client.Client, error) {
	return client.New(client.Config{Endpoint: f.Endpoint, APIKey: f.APIKey, Project: f.Project})
}

// newProgress returns a bar that counts up to total, or a spinner if total is negative. It draws on
// standard error, and only if that is a terminal. Close clears it.
func newProgress(description string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append([]progressbar.Option{
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionThrottle(100 * time.Millisecond),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
	}, options...)...)
}

// newByteProgress is newProgress for a count of bytes. The bar is an io.Writer.
func newByteProgress(description string, total int64) *progressbar.ProgressBar {
	return newProgress(description, total, progressbar.OptionShowBytes(true))
}

// await makes a call that may take long, behind a spinner.
func (f *remoteFlags) await(ctx context.Context, doing, method, path string, reply any) error {
	server, err := f.client()
	if err != nil {
		return err
	}
	defer newProgress(doing, -1).Close()
	return server.Call(ctx, method, path, nil, nil, reply)
}
