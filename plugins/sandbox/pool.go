// Package sandbox runs one WebAssembly module under wazero, within its limits of time and memory.
// It knows the calling convention of docs/plugin-abi.md, and nothing of what the calls mean.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tetratelabs/wazero/experimental"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

const (
	// mostCopies bounds the running copies of one plugin on a machine with many cores.
	mostCopies = 8
	// longestWait is how long a call waits for a free copy.
	longestWait = 10 * time.Second
)

// Config says what a Pool runs, and how.
type Config struct {
	// Code returns the module, and SHA256 is its hash in hexadecimal.
	Code   func() ([]byte, error)
	SHA256 string
	// Settings is the JSON object that each copy is configured with.
	Settings string
	// Trusted has the module compiled on every core. Others get one goroutine, because a panic of
	// the compiler in another could not be recovered.
	Trusted bool
	// CacheDir keeps compiled code between starts. Empty means no cache.
	CacheDir string
	// Output, if set, receives the start of what the plugin prints in each call.
	Output io.Writer
	// Deadline is the time allowed for a small call; a larger one gets more. Zero means two seconds.
	Deadline time.Duration
}

// Pool holds the running copies of one plugin. It compiles and starts them when they are first
// needed, so a plugin that is never called costs nothing, and one that was unloaded still answers.
type Pool struct {
	config Config
	slots  chan struct{}

	// compiling orders the active callers' use of module. With none active, mu guards it.
	compiling sync.Mutex

	mu     sync.Mutex
	module *module
	idle   []*instance
	active int
	// unloading is set once the pool is retired. It fires after lingering without a call.
	unloading *time.Timer
	lingering time.Duration
}

// NewPool runs nothing yet. The caller retires the pool.
func NewPool(config Config) *Pool {
	return &Pool{config: config, slots: make(chan struct{}, min(runtime.GOMAXPROCS(0), mostCopies))}
}

// Manifest starts a copy and returns what it declares.
func (p *Pool) Manifest(ctx context.Context) (manifest wire.Manifest, err error) {
	in, err := p.acquire(ctx, false)
	if err != nil {
		return manifest, err
	}
	defer p.release(in)
	if err := wire.Decode(in.manifest, &manifest); err != nil {
		return manifest, fmt.Errorf("its manifest is a %w", err)
	}
	for _, ability := range manifest.Abilities {
		if slices.Contains(entryNames(), ability) && in.entries[ability] == nil {
			return manifest, fmt.Errorf("it declares the ability %q but does not export %s",
				ability, wire.ExportPrefix+ability)
		}
	}
	return manifest, nil
}

// Call returns the record that an entry point replies with, and how long the plugin ran. The error
// is a *Failure if the plugin ran and went wrong. Cancelling ctx ends the wait for a free copy, but
// not a call under way.
func (p *Pool) Call(ctx context.Context, entry string, request []byte) (Reply, time.Duration, error) {
	in, err := p.acquire(ctx, entry == wire.Redaction)
	if err != nil {
		return Reply{}, 0, err
	}
	defer p.release(in)

	began := time.Now()
	reply, failure := in.call(entry, request)
	if failure != nil {
		return Reply{}, time.Since(began), failure
	}
	return reply, time.Since(began), nil
}

// acquire returns a copy for redaction, or for anything else. No copy that has redacted is given
// other work, or it could remember raw text and put it into a score or a prompt.
func (p *Pool) acquire(ctx context.Context, redacts bool) (*instance, error) {
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(longestWait):
		return nil, errors.New("every copy of it is busy")
	}
	in := p.enter(redacts)
	if in == nil {
		var err error
		if in, err = p.startCopy(); err != nil {
			p.release(nil)
			return nil, err
		}
	}
	in.redacts = redacts
	return in, nil
}

// enter counts a caller in, and returns an idle copy if there is one.
func (p *Pool) enter(redacts bool) *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active++
	for i, in := range slices.Backward(p.idle) {
		if redacts || !in.redacts {
			p.idle = slices.Delete(p.idle, i, i+1)
			return in
		}
	}
	return nil
}

func (p *Pool) startCopy() (*instance, error) {
	m, err := p.compiled()
	if err != nil {
		return nil, err
	}
	return m.instantiate(&p.config)
}

// compiled is called only between enter and release, which keeps unload away from module.
func (p *Pool) compiled() (*module, error) {
	p.compiling.Lock()
	defer p.compiling.Unlock()
	if p.module != nil {
		return p.module, nil
	}
	code, err := p.config.Code()
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	if p.config.Trusted {
		ctx = experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0))
	}
	p.module, err = compileWithCache(ctx, code, p.config.SHA256, p.config.CacheDir)
	return p.module, err
}

func (p *Pool) release(in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in != nil && in.reusable() {
		p.idle = append(p.idle, in)
	} else if in != nil {
		in.close()
	}
	p.active--
	<-p.slots
	if p.unloading != nil {
		p.unloading.Reset(p.lingering)
	}
}

// Retire has the pool unloaded whenever it has been idle for a while.
func (p *Pool) Retire(after time.Duration) {
	p.mu.Lock()
	p.lingering = after
	if p.unloading == nil {
		p.unloading = time.AfterFunc(after, p.unload)
	}
	p.mu.Unlock()
	if after == 0 {
		p.unload()
	}
}

func (p *Pool) unload() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active > 0 || p.module == nil {
		return
	}
	for _, in := range p.idle {
		in.close()
	}
	p.module.close()
	p.module = nil
	p.idle = nil
}
