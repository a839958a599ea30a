package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/wholefile"
)

type keysCommand struct {
	New newKeyCommand `cmd:"" help:"Make a key, and print it once."`
}

type newKeyCommand struct {
	Scope      []access.Scope     `default:"ingest" enum:"ingest,read,write,admin" placeholder:"SCOPE" help:"What it may do: ${enum} (default: ${default})."`
	Project    server.ProjectName `placeholder:"NAME" help:"The one project that it reaches (default: all)."`
	ConfigFile string             `placeholder:"FILE" help:"Add its hash to this config file, which is made if need be."`
}

// Run prints the key alone on standard output, so that a script can take it.
func (c *newKeyCommand) Run() (err error) {
	var config server.ConfigFile
	if c.ConfigFile != "" {
		if config, err = server.ReadConfigFile(c.ConfigFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	key := access.NewKey()
	c.addTo(&config, access.Hash(key))
	text, err := json.Marshal(config, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	advice := fmt.Sprintf("Put its hash in the server's --config-file, and restart the server:\n%s", text)
	if c.ConfigFile != "" {
		err := wholefile.Replace(c.ConfigFile, func(file io.Writer) error {
			_, err := file.Write(append(text, '\n'))
			return err
		})
		if err != nil {
			return err
		}
		advice = fmt.Sprintf("Its hash is now in %s. Restart the server with that --config-file.", c.ConfigFile)
	}
	reach := "every project"
	if c.Project != "" {
		reach = fmt.Sprintf("the project %q", c.Project)
	}
	fmt.Println(key)
	fmt.Fprintf(os.Stderr,
		"\nThis key has the scope %v in %s. It is shown only this once; the audit log calls it %s.\n%s\n",
		c.Scope, reach, access.Name(key), advice)
	return nil
}

func (c *newKeyCommand) addTo(config *server.ConfigFile, hash string) {
	project := config.Projects[c.Project]
	lists := &project.KeyLists
	if c.Project == "" {
		lists = &config.KeyLists
	}
	for _, scope := range c.Scope {
		*lists.Of(scope) = append(*lists.Of(scope), hash)
	}
	if c.Project != "" {
		if config.Projects == nil {
			config.Projects = map[server.ProjectName]server.ProjectConfig{}
		}
		config.Projects[c.Project] = project
	}
}
