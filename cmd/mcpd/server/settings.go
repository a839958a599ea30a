package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/dustin/go-humanize"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
)

// Settings is all that a server is told. `serve`, `config` and `doctor` take the same flags.
type Settings struct {
	ConfigFile string `placeholder:"FILE" help:"A JSON file with the settings of projects, plugins and models."`
	Project    string `default:"default" placeholder:"NAME" help:"The project of data and requests that name none (default: ${default})."`
	Log        string `default:"info" enum:"trace,debug,info,warn,error" placeholder:"LEVEL" help:"The least level to log: ${enum} (default: ${default})."`
	LogFormat  string `default:"text" enum:"text,json" placeholder:"FORMAT" help:"text or json (default: ${default})."`

	Listen                []string `group:"Network" default:"127.0.0.1:4317,127.0.0.1:4318" placeholder:"ADDR" help:"Where to serve the page, the API and OTLP over HTTP and gRPC (default: ${default})."`
	TLSCert               string   `group:"Network" name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve TLS with this PEM certificate chain."`
	TLSKey                string   `group:"Network" name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's private key."`
	PublicURL             string   `group:"Network" placeholder:"URL" help:"Where people open the page, for the links in alerts (default: the first address)."`
	RequestTimeoutSeconds uint     `group:"Network" default:"30" placeholder:"N" help:"The longest that a query may work (default: ${default})."`

	IngestKey  []string `group:"Access" plural:"" secret:"" placeholder:"KEY" help:"Keys that send data."`
	ReadKey    []string `group:"Access" plural:"" secret:"" placeholder:"KEY" help:"Keys that read."`
	WriteKey   []string `group:"Access" plural:"" secret:"" placeholder:"KEY" help:"Keys that add scores and feedback."`
	AdminKey   []string `group:"Access" plural:"" secret:"" placeholder:"KEY" help:"Keys that do everything, deleting included."`
	NoAuth     bool     `group:"Access" help:"Serve other machines without keys: anyone who can connect may read and delete."`
	CORSOrigin []string `group:"Access" name:"cors-origin" plural:"" placeholder:"ORIGIN" help:"Other sites whose pages may call the server."`

	StoreFlags
	RetentionDays *int          `group:"Storage" placeholder:"N" help:"Expire data this long after it arrived (default: never)."`
	PurgeWithin   time.Duration `group:"Storage" default:"5m" placeholder:"TIME" help:"Start a purge at most this long after a delete (default: ${default})."`
	MaxDiskBytes  ByteSize      `group:"Storage" placeholder:"SIZE" help:"Keep the store below this by expiring the oldest data (default: no cap)."`
	MinFreeBytes  ByteSize      `group:"Storage" default:"512MiB" placeholder:"SIZE" help:"Refuse data while the disk has less room than this (default: ${default})."`

	Plugins       string   `group:"Plugins" placeholder:"DIR" help:"A folder of .wasm plugins, followed as it changes."`
	DisablePlugin []string `group:"Plugins" plural:"" placeholder:"NAME" help:"Plugins to leave out, bundled or not."`
	NoRedact      bool     `group:"Plugins" help:"The same as --disable-plugin standard-redaction."`

	RedactKeyContains []string `group:"Plugins" placeholder:"TEXT" help:"Also mask what lies beneath any key that contains this."`

	Attribute map[string]conventions.Target `group:"Senders" mapsep:"," placeholder:"KEY=FIELD" help:"Read an attribute as a field, such as input, model or input_tokens."`

	PriceBook     string                    `group:"Cost" placeholder:"FILE" help:"A JSON file of prices, laid over the built-in ones."`
	TokenCounting map[string]usage.Counting `group:"Cost" mapsep:"," placeholder:"SCOPE=HOW" help:"How an instrumentation scope counts cached tokens: inclusive, without-cache or disjoint."`

	MemoryLimit      ByteSize `group:"Memory" placeholder:"SIZE" help:"The memory that the process may use (default: its cgroup's limit, else the machine's memory)."`
	MaxBodyBytes     ByteSize `group:"Memory" placeholder:"SIZE" help:"Lower the limit on a request's body, before and after inflating."`
	MaxBatchSignals  uint     `group:"Memory" placeholder:"N" help:"Lower the limit on the records in one request."`
	MaxInflightBytes ByteSize `group:"Memory" placeholder:"SIZE" help:"The bodies that requests may hold at once, inflated (default: a twelfth of the memory, at most 256MiB)."`

	// Load fills in the rest.
	File   ConfigFile      `kong:"-"`
	Keys   *access.Keyring `kong:"-"`
	prices *pricing.Book
	// Exposed is an address that other machines can reach, if there is one.
	Exposed string `kong:"-"`
}

const (
	standardRedaction = "standard-redaction"
	maxRetentionDays  = 36_500
	// leastDiskCap leaves room for what a store needs when it is empty, and while it compacts.
	leastDiskCap = 128 << 20
)

// AttributeKeys returns the meanings of attributes. A flag's come before the config file's.
func (s *Settings) AttributeKeys() *conventions.Table {
	own := map[string]conventions.Target{}
	maps.Copy(own, s.File.Attributes)
	maps.Copy(own, s.Attribute)
	return &conventions.Table{Own: own}
}

// Load reads the config file, and checks all that can be checked without opening anything else.
func (s *Settings) Load() (err error) {
	if s.File, err = s.readFile(); err != nil {
		return err
	}
	s.MaxBodyBytes = cmp.Or(s.MaxBodyBytes, ByteSize(s.File.MaxBodyBytes))
	s.MaxBatchSignals = cmp.Or(s.MaxBatchSignals, s.File.MaxBatchSignals)
	if s.prices, err = pricing.Load(s.PriceBook); err != nil {
		return err
	}
	if s.Keys, err = access.NewKeyring(s.Grants()); err != nil {
		return err
	}
	switch {
	case s.RetentionDays != nil && (*s.RetentionDays < 1 || *s.RetentionDays > maxRetentionDays):
		return fmt.Errorf("--retention-days is from 1 to %d; leave it out to keep data for ever", maxRetentionDays)
	case s.MaxDiskBytes != 0 && s.MaxDiskBytes < leastDiskCap:
		return fmt.Errorf("--max-disk-bytes is at least %v, and is written with its unit, like 20GiB",
			ByteSize(leastDiskCap))
	case s.MaxDiskBytes != 0 && s.BackendName() != EmbeddedBackend:
		return errors.New("--max-disk-bytes caps the embedded store only: bound a database with --retention-days")
	case s.PublicURL != "" && !strings.HasPrefix(s.PublicURL, "http://") && !strings.HasPrefix(s.PublicURL, "https://"):
		return errors.New("--public-url starts with http:// or https://")
	case s.PurgeWithin < 0:
		return errors.New("--purge-within cannot be negative")
	case s.RequestTimeoutSeconds == 0:
		return errors.New("--request-timeout-seconds is at least 1")
	case s.Project == "" || len(s.Project) > limits.ProjectBytes:
		return fmt.Errorf("--project is a name of 1 to %d bytes", limits.ProjectBytes)
	case s.MaxBodyBytes > limits.BodyBytes:
		return fmt.Errorf("--max-body-bytes is at most %v", ByteSize(limits.BodyBytes))
	case s.MaxBatchSignals > limits.Signals:
		return fmt.Errorf("--max-batch-signals is at most %d", limits.Signals)
	case s.Data == "" || s.Data == ":memory:":
		return errors.New("--data names a folder; for a store to throw away, give a temporary one")
	case s.NoAuth && s.Keys.Len() > 0:
		return errors.New("--no-auth contradicts the keys that are set: drop one or the other")
	}
	if err := s.checkBackend(); err != nil {
		return err
	}
	if err := s.sizeMemory(); err != nil {
		return err
	}
	return s.checkAddresses()
}

// readFile returns the config file, if there is one, checked and with what the flags add to it.
func (s *Settings) readFile() (file ConfigFile, err error) {
	file = s.File // without a file, as in the demo, whatever the caller has set
	if s.ConfigFile != "" {
		if file, err = ReadConfigFile(s.ConfigFile); err != nil {
			return file, err
		}
	}
	if err := models.Check(file.Models); err != nil {
		return file, fmt.Errorf("%s: %w", s.ConfigFile, err)
	}
	for name, channel := range file.Channels {
		if err := channel.Open(); err != nil {
			return file, fmt.Errorf("%s: the channel %s: %w", s.ConfigFile, name, err)
		}
	}
	err = s.addMaskedKeys(&file)
	return file, err
}

// addMaskedKeys adds --redact-key-contains to the keys in standard-redaction's settings.
func (s *Settings) addMaskedKeys(file *ConfigFile) error {
	if len(s.RedactKeyContains) == 0 {
		return nil
	}
	if s.NoRedact || slices.Contains(s.DisablePlugin, standardRedaction) {
		return errors.New("--redact-key-contains needs " + standardRedaction + ", which is disabled")
	}
	var own map[string]any
	if given := file.Plugins[standardRedaction]; given != nil && json.Unmarshal(given, &own) != nil {
		return errors.New("the settings of " + standardRedaction + " must be a JSON object")
	}
	keys, isList := own["keys"].([]any)
	if !isList && own["keys"] != nil {
		return errors.New("the keys of " + standardRedaction + " must be a list")
	}
	for _, part := range s.RedactKeyContains {
		keys = append(keys, "*"+part+"*")
	}
	merged, err := json.Marshal(withEntry(own, "keys", any(keys)))
	file.Plugins = withEntry(file.Plugins, standardRedaction, merged)
	return err
}

func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	if entries == nil {
		entries = map[string]V{}
	}
	entries[key] = value
	return entries
}

// Grants lists every key of the flags and the config file.
func (s *Settings) Grants() (grants []access.Grant) {
	add := func(project string, lists KeyLists) {
		for _, scope := range access.Scopes {
			for _, key := range *lists.Of(scope) {
				grants = append(grants, access.Grant{Key: key, Scope: scope, Project: project})
			}
		}
	}
	add("", KeyLists{s.IngestKey, s.ReadKey, s.WriteKey, s.AdminKey})
	add("", s.File.KeyLists)
	for _, name := range slices.Sorted(maps.Keys(s.File.Projects)) {
		add(string(name), s.File.Projects[name].KeyLists)
	}
	return grants
}

func (s *Settings) retention() upkeep.Retention {
	retention := upkeep.Retention{Days: *cmp.Or(s.RetentionDays, new(0)), ByProject: map[string]int{}}
	for name, project := range s.File.Projects {
		if project.RetentionDays != 0 {
			retention.ByProject[string(name)] = int(project.RetentionDays)
		}
	}
	return retention
}

// Disk measures the data folder against its limits.
func (s *Settings) Disk() *upkeep.Disk {
	return &upkeep.Disk{
		Dir: s.Data, Subfolders: badgerstore.Subfolders, MinFree: int64(s.MinFreeBytes),
		MaxUsed: int64(s.MaxDiskBytes),
	}
}

// PluginConfig is what the plugin host is opened with.
func (s *Settings) PluginConfig(log hclog.Logger) plugins.Config {
	disabled := s.DisablePlugin
	if s.NoRedact {
		disabled = append(slices.Clip(disabled), standardRedaction)
	}
	return plugins.Config{
		Dir: s.Plugins, StateDir: s.Data, CacheDir: plugins.DefaultCacheDir(),
		Settings: s.File.Plugins, Disabled: disabled, Log: log,
	}
}

func (s *Settings) logger() hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{
		Name: "mcpd", Level: hclog.LevelFromString(s.Log), JSONFormat: s.LogFormat == "json", Output: os.Stderr,
	})
}

// ByteSize is a number of bytes, written like 65536, 64KiB or 1.5GB.
type ByteSize int64

func (b *ByteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size like 512MiB or 20GB", text)
	}
	*b = ByteSize(size)
	return nil
}

func (b ByteSize) String() string { return humanize.IBytes(uint64(b)) }
