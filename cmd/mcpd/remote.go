package main

import (
	"context"
	"net/url"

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

// call makes one call. body and reply may be nil.
func (f *remoteFlags) call(ctx context.Context, method, path string, query url.Values, body, reply any) error {
	server, err := f.client()
	if err != nil {
		return err
	}
	return server.Call(ctx, method, path, query, body, reply)
}

// await makes a call that may take long, behind a spinner.
func (f *remoteFlags) await(ctx context.Context, doing, method, path string, reply any) error {
	defer newProgress(doing, -1).Close()
	return f.call(ctx, method, path, nil, nil, reply)
}
