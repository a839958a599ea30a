// Command mcpd stores the runs of LLM applications and finds them by what was said in them.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. Each command has a file of its own, and a Run method that may ask
// for a context, which ends on SIGINT or SIGTERM.
type commands struct {
	Keys    keysCommand    `cmd:"" group:"Operate" help:"Make access keys."`
	Config  configCommand  `cmd:"" group:"Operate" help:"Print the settings that a server would run with."`
	Version versionCommand `cmd:"" group:"Operate" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	cli := kong.Parse(&commands{},
		kong.Name("mcpd"),
		kong.Description("Store the runs of LLM applications, and find them by what was said in them."),
		kong.DefaultEnvars("MCPD"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindFor(ctx),
	)
	cli.FatalIfErrorf(cli.Run())
}

// exitError ends the process with a status other than 1.
type exitError struct {
	error
	status int
}

// ExitCode implements kong.ExitCoder.
func (e exitError) ExitCode() int { return e.status }
