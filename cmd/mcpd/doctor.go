package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/server"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/plugins"
)

const (
	faultStatus = 2
	// certificateNotice is how long before a certificate expires doctor starts to warn.
	certificateNotice = 14 * 24 * time.Hour
)

type doctorCommand struct {
	server.Settings
	Endpoint string `placeholder:"URL" help:"The server to ask if one is using the data folder (default: the first --listen address)."`
	APIKey   string `name:"api-key" placeholder:"KEY" help:"An admin key of that server."`

	faults int
	// serving is set when a server is using the data folder.
	serving bool
}

// Help implements kong.HelpProvider.
func (*doctorCommand) Help() string {
	return "Give it the flags and variables that `mcpd serve` gets. It exits with 2 if it finds a fault."
}

func (c *doctorCommand) Run(ctx context.Context) error {
	if c.examined("settings", c.Load(), "the flags and the config file are valid") {
		c.examineAccess()
		c.examinePlugins(ctx)
		c.examineStore(ctx)
		c.examineAddresses()
	}
	if c.faults > 0 {
		return exitError{fmt.Errorf("faults found: %d", c.faults), faultStatus}
	}
	return nil
}

func report(level, subject, format string, args ...any) {
	fmt.Printf("%-5s  %-8s  %s\n", level, subject, fmt.Sprintf(format, args...))
}

// examined reports a fault, or else the good news, and returns whether all was well.
func (c *doctorCommand) examined(subject string, fault error, format string, args ...any) bool {
	if fault != nil {
		c.faults++
		report("FAULT", subject, "%v", fault)
		return false
	}
	report("ok", subject, format, args...)
	return true
}

func (c *doctorCommand) examineAccess() {
	const shortKey = 16
	switch {
	case c.NoAuth:
		report("warn", "access",
			"with --no-auth, anyone who can connect may read and delete: `mcpd keys new` makes a key")
	case c.Keys.Len() == 0:
		report("ok", "access", "there are no keys, so only this machine is served")
	default:
		report("ok", "access", "keys: %d", c.Keys.Len())
	}
	for _, grant := range c.Grants() {
		if len(grant.Key) < shortKey {
			report("warn", "access", "%s is short enough to guess: replace it with one from `mcpd keys new`",
				access.Name(grant.Key))
		}
	}
	secure, err := c.TLSConfig()
	if err == nil && secure == nil {
		if c.Exposed != "" {
			report("warn", "tls",
				"keys and payloads reach %s in the clear: give --tls-cert and --tls-key, unless a proxy ends TLS",
				c.Exposed)
		}
		return
	}
	var expiry time.Time
	if err == nil {
		expiry = secure.Certificates[0].Leaf.NotAfter
		if time.Now().After(expiry) {
			err = fmt.Errorf("the certificate expired on %s: renew it, then restart the server",
				expiry.Format(time.DateOnly))
		}
	}
	isValid := c.examined("tls", err, "the certificate is valid until %s", expiry.Format(time.DateOnly))
	if isValid && time.Until(expiry) < certificateNotice {
		report("warn", "tls", "that is soon: renew it, then restart the server")
	}
}

func (c *doctorCommand) examinePlugins(ctx context.Context) {
	config := c.PluginConfig(hclog.NewNullLogger())
	config.ReadOnly = true
	host, err := plugins.Open(ctx, config)
	if err != nil {
		c.examined("plugins", err, "")
		return
	}
	defer host.Close()
	for _, status := range host.Statuses() {
		if status.Problem != "" {
			c.examined("plugins", fmt.Errorf("%s does not load: %s. Repair it, or give --disable-plugin %s",
				status.File, status.Problem, status.Name), "")
			continue
		}
		report("ok", "plugins", "%s: %s", status.Name, strings.Join(status.Plugin.Abilities, ", "))
	}
	for name := range config.Settings {
		if host.Snapshot().Named(name) == nil {
			report("warn", "plugins",
				"the config file has settings for %s, which is not loaded: check the name and --plugins", name)
		}
	}
	if host.Rules() == nil {
		report("warn", "plugins", "nothing redacts, so secrets and addresses are stored as they are sent")
	}
}

func (c *doctorCommand) examineStore(ctx context.Context) {
	if c.BackendName() == server.EmbeddedBackend && !badgerstore.Exists(c.Data) {
		report("warn", "store", "%s holds no store yet; `mcpd serve` makes one", c.Data)
		return
	}
	if c.BackendName() == server.EmbeddedBackend && c.NeedsUpgrade() {
		// Opening it would leave no way back to the mcpd that wrote it.
		c.examined("disk", c.RoomToUpgrade(), "there is room to upgrade %s", c.Data)
		report("warn", "store", "%s has an older format: `mcpd serve` checks and upgrades it", c.Data)
		return
	}
	store, err := c.OpenBackend(ctx, hclog.NewNullLogger())
	c.serving = errors.Is(err, badgerstore.ErrInUse)
	if c.serving {
		c.examineDisk()
		c.examineServer(ctx)
		return
	}
	if !c.examined("store", err, "%s opens", c.BackendName()) {
		return
	}
	defer store.Close()
	c.examineStoredChannels(ctx, store)
	c.examineStoredSenders(ctx, store)
	if database, isDatabase := store.Store.(*sqlstore.Store); isDatabase {
		c.examined("store", store.Ready(ctx), "it takes writes")
		c.examined("store", database.CheckInbox(ctx), "every acknowledged write is applied")
		return
	}
	c.examineDisk()
	progress := newProgress("reading the store", -1)
	err = store.Maintainer.Check(ctx)
	_ = progress.Close() // it only clears the terminal's line
	c.judgeRecords(err)
}

func (c *doctorCommand) judgeRecords(damage error) {
	c.examined("store", damage, "every record can be read, and every run's row follows from its records")
}

func (c *doctorCommand) examineDisk() {
	disk := c.Disk()
	used, err := disk.Measure()
	free, _ := disk.Free() // Room reports its failure
	c.examined("disk", errors.Join(err, disk.Room()), "%v used, %v free", server.ByteSize(used), server.ByteSize(free))
	if info, err := os.Stat(c.Data); err == nil && info.Mode().Perm()&0o022 != 0 {
		report("warn", "disk", "other users may write to %s: run chmod 700 on it", c.Data)
	}
}

// examineServer asks the server that holds the folder's lock.
func (c *doctorCommand) examineServer(ctx context.Context) {
	remote := remoteFlags{Endpoint: c.Endpoint, APIKey: c.APIKey}
	if remote.Endpoint == "" {
		remote.Endpoint = "http://" + c.Listen[0]
		if c.TLSCert != "" {
			remote.Endpoint = "https://" + c.Listen[0]
		}
	}
	var check types.StoreCheck
	if err := remote.await(ctx, "reading the store", http.MethodGet, "/v1/api/check", &check); err != nil {
		c.examined("store", fmt.Errorf(
			"a server is using %s, and asking it failed: %w. Give --endpoint and --api-key, or stop it",
			c.Data, err), "")
		return
	}
	var damage error
	if !check.Sound {
		damage = errors.New(check.Problem)
	}
	c.judgeRecords(damage)
	c.examineServedChannels(ctx, remote)
	c.examineServedSenders(ctx, remote)
	err := remote.await(ctx, "asking the server", http.MethodGet, "/readyz", nil)
	if err != nil {
		err = fmt.Errorf("%w: GET %s/readyz says why", err, remote.Endpoint)
	}
	c.examined("server", err, "%s is ready", remote.Endpoint)
}

func (c *doctorCommand) examineAddresses() {
	if c.serving {
		return
	}
	for _, address := range c.Listen {
		listener, err := net.Listen("tcp", address)
		if err != nil {
			report("warn", "network", "%v: stop what is there, or choose another address with --listen", err)
			continue
		}
		c.examined("network", listener.Close(), "%s is free", address)
	}
}
