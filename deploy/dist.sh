#!/usr/bin/env bash
# Builds what is released into dist/. Arguments such as linux/amd64 choose the platforms.
# Needs Go, zip, npm and flit.
set -euo pipefail
cd "$(dirname "$0")/.."

[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
version=$(sed -n 's/^var Version = "\(.*\)"$/\1/p' cmd/mcpd/server/serve.go)
: "${version:?cannot be read from the source}"
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf "$dist"
mkdir "$dist"

for target; do
  os=${target%/*} arch=${target#*/}
  name=mcpd_${version}_${os}_${arch}
  echo "building $name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags='-s -w' -o "$work/$name/" ./cmd/mcpd
  cp -R README.md docs "$work/$name/"
  if [ "$os" = linux ]; then
    cp deploy/mcpd.service "$work/$name/"
  fi
  if [ "$os" = windows ]; then
    (cd "$work" && zip -qr "$dist/$name.zip" "$name")
  else
    tar -C "$work" -czf "$dist/$name.tar.gz" "$name"
  fi
done

(cd clients/typescript && npm ci --silent && npm pack --silent --pack-destination "$dist")

cp -R clients/python "$work/"
(cd "$work/python" && FLIT_NO_NETWORK=1 flit build --format wheel --no-use-vcs && mv dist/*.whl "$dist/")

cd "$dist"
shasum -a 256 -- * >"$work/SHA256SUMS"
mv "$work/SHA256SUMS" .
chmod 644 -- *
cat SHA256SUMS
