package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

type salvageCommand struct {
	server.StoreFlags
	Into string `required:"" env:"-" placeholder:"DIR" help:"The new data folder."`
}

// Help implements kong.HelpProvider.
func (*salvageCommand) Help() string {
	return "It leaves the damaged folder as it is, and needs about twice its size free. " +
		"It lists what it could not save, and then exits with 2."
}

func (c *salvageCommand) Run(ctx context.Context) error {
	if err := c.RequireEmbedded("salvage"); err != nil {
		return err
	}
	into := c.EmbeddedOptions(storeLog())
	into.Dir = c.Into
	found, err := badgerstore.Salvage(ctx, c.Data, into)
	if err != nil {
		return err
	}
	for _, damage := range found.Damage {
		fmt.Println("damaged:", damage)
	}
	for _, lost := range found.Lost {
		fmt.Println("lost:", lost)
	}
	fmt.Printf("Saved %d runs into %s. Serve that folder, and delete %s, which still holds erased data that "+
		"was not yet purged.\n", found.Runs, c.Into, c.Data)
	if len(found.Lost) > 0 {
		return exitError{errors.New("not everything could be saved"), faultStatus}
	}
	return nil
}
