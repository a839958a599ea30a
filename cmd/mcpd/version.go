package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
)

type versionCommand struct{}

func (versionCommand) Run() error {
	fmt.Printf("mcpd %s (%s, %s, %s/%s)\n", server.Version, revision(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}

func revision() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("commit %.12s", setting.Value)
			}
		}
	}
	return "commit unknown"
}
