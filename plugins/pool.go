package plugins

import (
	"context"
	"errors"
	"fmt"
	"runtime"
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
	// linger is how long a replaced plugin stays compiled after its last call, for the requests
	// that began with it.
	linger = time.Second
)

// pool holds the running copies of one plugin. It compiles and starts them when they are first
// needed, so a plugin that is never called costs nothing, and one that was unloaded still answers.
type pool struct {
	hash     string
	code     func() ([]byte, error)
	settings string
	options  Options
	slots    chan struct{}
	// workers is how many goroutines compile. It is 1 but for a bundled plugin, because a panic of
	// the compiler in another goroutine could not be recovered.
	workers int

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

func newPool(hash string, code func() ([]byte, error), settings string, options Options) *pool {
	slots := make(chan struct{}, min(runtime.GOMAXPROCS(0), mostCopies))
	return &pool{hash: hash, code: code, settings: settings, options: options, slots: slots, workers: 1}
}

// manifest starts a copy and returns what it declares.
func (p *pool) manifest(ctx context.Context) (manifest wire.Manifest, err error) {
	in, err := p.acquire(ctx)
	if err != nil {
		return manifest, err
	}
	defer p.release(in)
	if err := wire.Decode(in.manifest, &manifest); err != nil {
		return manifest, fmt.Errorf("its manifest is a %w", err)
	}
	for _, ability := range manifest.Abilities {
		if _, known := abilities[ability]; known && in.entries[ability] == nil {
			return manifest, fmt.Errorf("it declares the ability %q but does not export %s", ability, wire.ExportPrefix+ability)
		}
	}
	return manifest, nil
}

func (p *pool) acquire(ctx context.Context) (*instance, error) {
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(longestWait):
		return nil, errors.New("every copy of it is busy")
	}
	if in := p.enter(); in != nil {
		return in, nil
	}
	in, err := p.startCopy()
	if err != nil {
		p.release(nil)
	}
	return in, err
}

// enter counts a caller in, and returns an idle copy if there is one.
func (p *pool) enter() (in *instance) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active++
	if last := len(p.idle) - 1; last >= 0 {
		in, p.idle[last] = p.idle[last], nil
		p.idle = p.idle[:last]
	}
	return in
}

func (p *pool) startCopy() (*instance, error) {
	m, err := p.compiled()
	if err != nil {
		return nil, err
	}
	return m.instantiate(p.settings, p.options)
}

// compiled is called only between enter and release, which keeps unload away from module.
func (p *pool) compiled() (*module, error) {
	p.compiling.Lock()
	defer p.compiling.Unlock()
	if p.module != nil {
		return p.module, nil
	}
	code, err := p.code()
	if err != nil {
		return nil, err
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), p.workers)
	p.module, err = compileWithCache(ctx, code, p.hash, p.options.CacheDir)
	return p.module, err
}

func (p *pool) release(in *instance) {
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

// retire has the pool unloaded whenever it has been idle for a while.
func (p *pool) retire(after time.Duration) {
	p.mu.Lock()
	if p.lingering = after; p.unloading == nil {
		p.unloading = time.AfterFunc(after, p.unload)
	}
	p.mu.Unlock()
	if after == 0 {
		p.unload()
	}
}

func (p *pool) unload() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.active == 0 && p.module != nil {
		for _, in := range p.idle {
			in.close()
		}
		p.module.close()
		p.module, p.idle = nil, nil
	}
}
