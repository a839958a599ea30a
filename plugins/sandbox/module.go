package sandbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/sandbox/meter"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

const pageBytes = 64 << 10

// module is a plugin's compiled code. Each has a runtime of its own, so closing it frees everything.
type module struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	cache    wazero.CompilationCache
}

// compile takes charge of cache, which may be nil.
func compile(ctx context.Context, code []byte, cache wazero.CompilationCache) (_ *module, err error) {
	config := wazero.NewRuntimeConfig().
		WithMemoryLimitPages(limits.PluginMemoryBytes / pageBytes).
		WithDebugInfoEnabled(false).
		WithCompilationCache(cache)
	m := &module{runtime: wazero.NewRuntimeWithConfig(ctx, config), cache: cache}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the compiler failed on it: %v", cause)
		}
		if err != nil {
			m.close()
		}
	}()
	metered, tick, err := meter.Instrument(code)
	if err != nil {
		return nil, err
	}
	isTick := func(f api.FunctionDefinition) bool { return f.Index() == tick }
	m.compiled, err = m.runtime.CompileModule(checkingDeadline(ctx, isTick), metered)
	if err != nil {
		return nil, fmt.Errorf("it is not valid WebAssembly: %s", Printable(err.Error()))
	}
	if err := m.checkExports(); err != nil {
		return nil, err
	}
	// The host's functions burn no fuel, however much a call asks of them.
	return m, m.provideImports(checkingDeadline(ctx, func(api.FunctionDefinition) bool { return true }))
}

// checkingDeadline has what is compiled with it check the call's deadline on entering the chosen functions.
func checkingDeadline(ctx context.Context, chosen func(api.FunctionDefinition) bool) context.Context {
	return experimental.WithFunctionListenerFactory(ctx, experimental.FunctionListenerFactoryFunc(
		func(f api.FunctionDefinition) experimental.FunctionListener {
			if chosen(f) {
				return experimental.FunctionListenerFunc(checkDeadline)
			}
			return nil
		}))
}

// close has no error to act on: nothing in a runtime outlives the process.
func (m *module) close() {
	ctx := context.Background()
	if m.compiled != nil {
		_ = m.compiled.Close(ctx)
	}
	_ = m.runtime.Close(ctx)
	if m.cache != nil {
		_ = m.cache.Close(ctx)
	}
}

func (m *module) checkExports() error {
	exports := m.compiled.ExportedFunctions()
	if exports[wire.VersionPrefix+wire.Version] == nil {
		for name := range exports {
			if version, found := strings.CutPrefix(name, wire.VersionPrefix); found {
				return fmt.Errorf("it is written for the unknown ABI version %q; this server speaks version %s",
					version, wire.Version)
			}
		}
		return fmt.Errorf("it is not a plugin for mcpd: it does not export %s", wire.VersionPrefix+wire.Version)
	}
	if exports["_start"] != nil && exports["_initialize"] == nil {
		return errors.New("it is built as a program, not as a library: in Go, build it with -buildmode=c-shared")
	}
	if m.compiled.ExportedMemories()["memory"] == nil {
		return errors.New("it does not export memory")
	}
	if err := checkSignature(exports, wire.Buffer, api.ValueTypeI32); err != nil {
		return err
	}
	for _, entry := range entryNames() {
		if name := wire.ExportPrefix + entry; entry == wire.Configure || exports[name] != nil {
			if err := checkSignature(exports, name, api.ValueTypeI64); err != nil {
				return err
			}
		}
	}
	return nil
}

// entryNames lists the exports that take a request, without their prefix.
func entryNames() []string {
	return []string{wire.Configure, wire.Redaction, wire.Scoring, wire.CustomFacets}
}

func checkSignature(exports map[string]api.FunctionDefinition, name string, result api.ValueType) error {
	f := exports[name]
	if f == nil || !slices.Equal(f.ParamTypes(), []api.ValueType{api.ValueTypeI32}) ||
		!slices.Equal(f.ResultTypes(), []api.ValueType{result}) {
		return fmt.Errorf("it must export %s as a function from i32 to %s", name, api.ValueTypeName(result))
	}
	return nil
}

// errAborted ends a call in which an AssemblyScript plugin threw.
var errAborted = errors.New("abort")

// provideImports offers WASI, which by wazero's defaults reaches nothing, and two small functions
// for languages that do without WASI. It refuses a module that wants anything else.
func (m *module) provideImports(ctx context.Context) error {
	offers := map[string]wazero.HostModuleBuilder{
		wasi.ModuleName: m.runtime.NewHostModuleBuilder(wasi.ModuleName),
		"mcpd": m.runtime.NewHostModuleBuilder("mcpd").NewFunctionBuilder().
			WithFunc(logFromGuest).Export("log"),
		"env": m.runtime.NewHostModuleBuilder("env").NewFunctionBuilder().
			WithFunc(func(_, _, _, _ uint32) { panic(errAborted) }).Export("abort"),
	}
	wasi.NewFunctionExporter().ExportFunctions(offers[wasi.ModuleName])

	for _, f := range m.compiled.ImportedFunctions() {
		from, name, _ := f.Import()
		if offers[from] != nil && m.runtime.Module(from) == nil {
			if _, err := offers[from].Instantiate(ctx); err != nil {
				return err
			}
		}
		if host := m.runtime.Module(from); host == nil || host.ExportedFunctionDefinitions()[name] == nil {
			return fmt.Errorf("it needs the unknown import %q", from+"."+name)
		}
	}
	return nil
}
