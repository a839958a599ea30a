// Command generate compiles the bundled plugins whose sources have changed.
package main

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/authoring/guest"
	"github.com/mcpd/mcpd/plugins/bundled"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func main() {
	for _, plugin := range bundled.All {
		if err := generate(context.Background(), plugin); err != nil {
			log.Fatalf("%s: %v", plugin.Name, err)
		}
	}
}

func generate(ctx context.Context, plugin bundled.Plugin) error {
	sources, err := guest.HashSources(ctx, plugin.Name)
	if err != nil {
		return err
	}
	if last, err := plugin.Build(); err == nil && last.SourcesSHA256 == sources {
		return nil
	}
	code, manifest, err := compile(ctx, plugin)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(code)
	built := bundled.Build{SourcesSHA256: sources, SHA256: hex.EncodeToString(sum[:]), Manifest: manifest}
	build, err := json.Marshal(built, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(plugin.CodePath(), encoder.EncodeAll(code, nil), 0o644),
		os.WriteFile(plugin.BuildPath(), append(build, '\n'), 0o644),
	)
}

func compile(ctx context.Context, plugin bundled.Plugin) (code, manifest []byte, err error) {
	dir, err := os.MkdirTemp("", "mcpd-generate")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	path := filepath.Join(dir, plugin.Name+".wasm")
	if err := guest.Build(ctx, plugin.Name, path); err != nil {
		return nil, nil, err
	}
	if !plugin.NeedsSettings {
		loaded, err := plugins.LoadFile(ctx, path, plugins.Options{CacheDir: plugins.DefaultCacheDir()})
		if err != nil {
			return nil, nil, err
		}
		defer loaded.Close()
		manifest = wire.Append(nil, &loaded.Manifest)
	}
	code, err = os.ReadFile(path)
	return code, manifest, err
}
