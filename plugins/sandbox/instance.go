package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

const (
	defaultDeadline = 2 * time.Second
	// bytesPerDeadline is how much of a request earns the deadline once more, up to mostDeadlines.
	bytesPerDeadline = 256 << 10
	mostDeadlines    = 15
	// bloatedBytes is the memory past which a copy is thrown away, since memory never shrinks.
	bloatedBytes = 32 << 20
	// outputBytes is how much is kept of what a plugin prints in one call, or says of an error.
	outputBytes = 4 << 10
)

// instance is one running copy of a plugin. It serves one caller at a time.
type instance struct {
	module   api.Module
	buffer   api.Function
	entries  map[string]api.Function
	manifest string
	output   output
	// ctx leads the host's functions back here. It owes nothing to a client's, whose going away
	// must not kill the copy.
	ctx context.Context
	// deadline is what a small call gets, allowed what this one got, and until when that ends.
	deadline, allowed time.Duration
	until             time.Time
	// redacts says that the copy is one of those that see text before it is redacted.
	redacts bool
	// broken is set by a trap or a timeout, after which the copy's memory cannot be trusted.
	broken        bool
	releaseMemory func()
}

// output keeps the start of what a plugin prints.
type output struct {
	kept []byte
	to   io.Writer
}

func (o *output) Write(p []byte) (int, error) {
	o.kept = append(o.kept, p[:min(len(p), outputBytes-len(o.kept))]...)
	return len(p), nil
}

func (o *output) flush() {
	if o.to != nil && len(o.kept) > 0 {
		_, _ = o.to.Write(o.kept) // a lost debugging line must not fail the call
	}
	o.kept = o.kept[:0]
}

type instanceKey struct{}

var errDeadline = errors.New("deadline")

// checkDeadline ends a call by panicking, which wazero turns into the call's error.
func checkDeadline(
	ctx context.Context, _ api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator,
) {
	if time.Now().After(ctx.Value(instanceKey{}).(*instance).until) {
		panic(errDeadline)
	}
}

func logFromGuest(ctx context.Context, guest api.Module, address, size uint32) {
	if line, ok := guest.Memory().Read(address, min(size, outputBytes)); ok {
		_, _ = fmt.Fprintf(&ctx.Value(instanceKey{}).(*instance).output, "%s\n", line)
	}
}

// instantiate starts a copy and gives it its settings. It has seen no sender's text yet, so its
// own words may go into the error.
func (m *module) instantiate(config *Config) (*instance, error) {
	in := &instance{deadline: cmp.Or(config.Deadline, defaultDeadline), output: output{to: config.Output}}
	moduleConfig := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").
		WithStdout(&in.output).WithStderr(&in.output)
	in.ctx = context.WithValue(context.Background(), instanceKey{}, in)
	starting, releaseMemory, err := reserveMemory(in.ctx)
	if err != nil {
		return nil, err
	}
	in.releaseMemory = releaseMemory
	in.begin(0)
	in.module, err = m.runtime.InstantiateModule(starting, m.compiled, moduleConfig)
	if err != nil {
		releaseMemory()
		defer in.output.flush()
		return nil, fmt.Errorf("it does not start: %s", in.trapped(err).inFull())
	}
	in.buffer = in.module.ExportedFunction(wire.Buffer)
	in.entries = map[string]api.Function{}
	for _, entry := range entryNames() {
		in.entries[entry] = in.module.ExportedFunction(wire.ExportPrefix + entry)
	}
	manifest, failure := in.call(wire.Configure, []byte(config.Settings))
	in.manifest = manifest.Record
	if failure != nil {
		in.close()
		if failure.Reason == reportedError {
			return nil, fmt.Errorf("it refuses its settings: %s", Printable(failure.Detail))
		}
		return nil, fmt.Errorf("it cannot be configured: %s", failure.inFull())
	}
	return in, nil
}

func (in *instance) begin(requestBytes int) {
	in.allowed = in.deadline * time.Duration(min(1+requestBytes/bytesPerDeadline, mostDeadlines))
	in.until = time.Now().Add(in.allowed)
}

const reportedError = "it panicked or reported an error"

// Reply is the record that a plugin returned.
type Reply struct {
	Record string
	// Asks says that the record is prompts for a model.
	Asks bool
}

func (in *instance) call(entry string, request []byte) (Reply, *Failure) {
	if len(request) > limits.PluginRequestBytes {
		return Reply{}, overLimit("the request", limits.PluginRequestBytes)
	}
	if in.entries[entry] == nil {
		return Reply{}, &Failure{Reason: "it does not export " + wire.ExportPrefix + entry}
	}
	in.begin(len(request))
	defer in.output.flush()

	stack := []uint64{uint64(len(request))}
	if err := in.buffer.CallWithStack(in.ctx, stack); err != nil {
		return Reply{}, in.trapped(err)
	}
	if !in.module.Memory().Write(uint32(stack[0]), request) {
		return Reply{}, &Failure{Reason: "its buffer lies outside its memory"}
	}
	stack[0] = uint64(len(request))
	if err := in.entries[entry].CallWithStack(in.ctx, stack); err != nil {
		return Reply{}, in.trapped(err)
	}
	return in.reply(uint32(stack[0]>>32), uint32(stack[0]))
}

func (in *instance) reply(address, size uint32) (Reply, *Failure) {
	reply, inBounds := in.module.Memory().Read(address, size)
	switch {
	case !inBounds:
		return Reply{}, &Failure{Reason: "its reply lies outside its memory"}
	case size > limits.PluginReplyBytes:
		return Reply{}, overLimit("its reply", limits.PluginReplyBytes)
	case size > 0 && (reply[0] == wire.StatusOK || reply[0] == wire.StatusAsks):
		return Reply{Record: string(reply[1:]), Asks: reply[0] == wire.StatusAsks}, nil
	case size > 0 && reply[0] == wire.StatusFailed:
		return Reply{}, &Failure{Reason: reportedError, Detail: string(reply[1:min(size, outputBytes)])}
	}
	return Reply{}, &Failure{Reason: "its reply has no status"}
}

func overLimit(what string, limit int) *Failure {
	return &Failure{Reason: fmt.Sprintf("%s is over the limit of %d MiB", what, limit>>20)}
}

func (in *instance) trapped(err error) *Failure {
	in.broken = true
	failure := &Failure{Detail: string(in.output.kept)}
	var exit *sys.ExitError
	switch {
	case errors.Is(err, errDeadline):
		failure.Reason = "it ran past its deadline of " + in.allowed.String()
	case strings.Contains(failure.Detail, "out of memory"):
		failure.Reason = fmt.Sprintf("it used up its %d MiB of memory", limits.PluginMemoryBytes>>20)
	case errors.As(err, &exit):
		failure.Reason = "it exited"
	default:
		// The lines after the first are a stack trace.
		failure.Reason = "it crashed: " + Printable(err.Error())
	}
	return failure
}

func (in *instance) reusable() bool { return !in.broken && in.module.Memory().Size() <= bloatedBytes }

func (in *instance) close() {
	_ = in.module.Close(context.Background())
	in.releaseMemory()
}
