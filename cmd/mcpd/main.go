// Command mcpd stores the runs of LLM applications and finds them by what was said in them.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. Each command has a file of its own, and a Run method that may ask
// for a context, which ends on SIGINT or SIGTERM.
type commands struct {
	Serve serveCommand `cmd:"" group:"Serve" help:"Take runs over OTLP, and serve the page and the API (the default)."`
	Demo  demoCommand  `cmd:"" group:"Serve" help:"Serve a temporary store filled with made-up runs."`

	Find     findCommand     `cmd:"" group:"Read" help:"Find runs by what was said in them."`
	Show     showCommand     `cmd:"" group:"Read" help:"Print a run as a waterfall, or one of its steps."`
	Sessions sessionsCommand `cmd:"" group:"Read" help:"List sessions, by what was said in them and by filters."`
	Session  sessionCommand  `cmd:"" group:"Read" help:"Print a session as one conversation."`
	Tail     tailCommand     `cmd:"" group:"Read" help:"Print runs, steps or logs as they arrive."`
	Export   exportCommand   `cmd:"" group:"Read" help:"Save a whole list as JSON Lines or CSV."`
	MCP      mcpCommand      `cmd:"" name:"mcp" group:"Read" help:"Serve read-only tools to a coding agent, on standard input and output."`

	Dataset     datasetCommand     `cmd:"" group:"Test and watch" help:"Keep runs and files' rows as test cases."`
	Eval        evalCommand        `cmd:"" group:"Test and watch" help:"Run a program on a dataset's cases, score it, and compare it with a baseline."`
	Experiments experimentsCommand `cmd:"" group:"Test and watch" help:"List the experiments, with their scores."`
	Compare     compareCommand     `cmd:"" group:"Test and watch" help:"Say whether one set of runs is worse than another."`
	View        viewCommand        `cmd:"" group:"Test and watch" help:"Save searches as views, and alert on them."`

	Completion completionCommand `cmd:"" group:"Read" help:"Print the line that sets up a shell's completion."`

	Plugin   pluginCommand   `cmd:"" group:"Operate" help:"Write, build, try, list and backfill plugins."`
	Import   importCommand   `cmd:"" group:"Operate" help:"Load OTLP JSON files, or what export wrote."`
	Keys     keysCommand     `cmd:"" group:"Operate" help:"Make access keys."`
	Config   configCommand   `cmd:"" group:"Operate" help:"Print the settings that a server would run with."`
	Doctor   doctorCommand   `cmd:"" group:"Operate" help:"Check the settings, the plugins and the store."`
	Backup   backupCommand   `cmd:"" group:"Operate" help:"Save a running server's store to a file."`
	Restore  restoreCommand  `cmd:"" group:"Operate" help:"Make a data folder from a backup."`
	Salvage  salvageCommand  `cmd:"" group:"Operate" help:"Save what is sound in a damaged data folder."`
	Purge    purgeCommand    `cmd:"" group:"Operate" help:"Take deleted data off a running server's disk now."`
	Reredact reredactCommand `cmd:"" group:"Operate" help:"Apply a running server's redaction rules to what it has stored."`
	Reindex  reindexCommand  `cmd:"" group:"Operate" help:"Build the search index of a stopped server anew."`
	Migrate  migrateCommand  `cmd:"" group:"Operate" help:"Copy a stopped server's data folder into Postgres or ClickHouse."`
	Version  versionCommand  `cmd:"" group:"Operate" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)

	os.Args = withDefaultCommand(os.Args)
	tree := new(commands).declareFilters()
	cli := kong.Parse(tree,
		kong.Name("mcpd"),
		kong.Description("Store the runs of LLM applications, and find them by what was said in them."),
		kong.DefaultEnvars("MCPD"),
		kong.PostBuild(addPluralVariables),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.BindFor(ctx),
		tree.completeIfAsked(),
	)
	cli.FatalIfErrorf(cli.Run())
}

// withDefaultCommand puts serve before flags that have no command. Kong's own default would take a
// mistyped command for an argument of serve, and suggest nothing.
func withDefaultCommand(args []string) []string {
	if len(args) == 1 || strings.HasPrefix(args[1], "--") && args[1] != "--help" {
		return slices.Insert(args, 1, "serve")
	}
	return args
}

// addPluralVariables lets MCPD_READ_KEYS stand for --read-key, besides MCPD_READ_KEY.
func addPluralVariables(cli *kong.Kong) error {
	return kong.Visit(cli.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.Tag.Has("plural") {
			flag.Envs = []string{flag.Envs[0] + "S", flag.Envs[0]}
			flag.Tag.Envs = flag.Envs
		}
		return next(nil)
	})
}

// exitError ends the process with a status other than 1.
type exitError struct {
	error
	status int
}

// ExitCode implements kong.ExitCoder.
func (e exitError) ExitCode() int { return e.status }
