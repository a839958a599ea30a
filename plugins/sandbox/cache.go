package sandbox

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
)

// cachedModules is how many modules the cache keeps. Those used least recently go first.
const cachedModules = 16

var cacheEntryName = regexp.MustCompile(`^[0-9a-f]{64}$`)

// compileWithCache keeps each module's native code in a folder named by its hash. The cache only
// saves time, so trouble with it, such as a damaged entry or a full disk, never refuses a plugin.
func compileWithCache(ctx context.Context, code []byte, hash, dir string) (*module, error) {
	if dir == "" {
		return compile(ctx, code, nil)
	}
	entry := filepath.Join(dir, hash)
	cache, err := openCache(entry)
	if err != nil {
		return compile(ctx, code, nil)
	}
	m, err := compile(ctx, code, cache)
	if err != nil {
		_ = os.RemoveAll(entry)
		return compile(ctx, code, nil)
	}
	pruneCache(dir)
	return m, nil
}

func openCache(entry string) (wazero.CompilationCache, error) {
	if err := os.MkdirAll(entry, 0o700); err != nil {
		return nil, err
	}
	// What lies here is run outside the sandbox, so nobody else may write to it.
	if err := os.Chmod(filepath.Dir(entry), 0o700); err != nil {
		return nil, err
	}
	if err := os.Chtimes(entry, time.Time{}, time.Now()); err != nil {
		return nil, err
	}
	return wazero.NewCompilationCacheWithDir(entry)
}

func pruneCache(dir string) {
	entries, _ := os.ReadDir(dir)
	var modules []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && cacheEntryName.MatchString(entry.Name()) {
			modules = append(modules, info)
		}
	}
	slices.SortFunc(modules, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, stale := range modules[min(len(modules), cachedModules):] {
		_ = os.RemoveAll(filepath.Join(dir, stale.Name()))
	}
}
