.PHONY: run demo build test race soak lint prices generate bench page page-test page-bench dist test-dist

# Serve ./mcpd-data on localhost:4317 and :4318.
run: build
	bin/mcpd serve

# The same, with a temporary store full of made-up runs.
demo: build
	bin/mcpd demo

build:
	CGO_ENABLED=0 go build -trimpath -o bin/mcpd ./cmd/mcpd

# Needs only Go. A test that needs another program is skipped and named; with CI=true it fails.
test:
	@mkdir -p bin
	@{ go test -count=1 -timeout=30m -v ./... 2>&1; echo "exit $$?"; } | tee bin/test.log | awk -f .ci/summary.awk

# The packages whose code runs concurrently, under the race detector. It needs a C compiler.
race:
	CGO_ENABLED=1 go test -race -count=1 -timeout=30m ./api ./api/overload ./api/alerttest ./core/ingest/... ./core/jobs/... \
		./core/store/badgerstore ./core/store/sqlstore ./index/... ./plugins/enrichtest ./plugins/models/...

# The slow checks: 50 kills, 64 senders that keep trying, and a plugin's memory over reloads and calls.
soak:
	MCPD_TEST_THOROUGH=1 go test -count=1 -timeout=60m -v -run 'TestKill|TestOverload' ./cmd/mcpd/e2e
	go test -run '^$$' -bench MemoryOver -benchtime 1x ./plugins

lint:
	golangci-lint run ./...
	cd clients/python && ruff check . && ruff format --check . && mypy

# Rebuild what is committed in built form: the bundled plugins, the page and the clients' types.
# Remakes the built-in price book. To update it, first raise the version in that folder's package.json.
prices:
	cd core/ingest/pricing/generate && npm install --no-package-lock --ignore-scripts && node generate.mjs

generate:
	go generate ./...
	$(MAKE) page

# A short run of each benchmark but soak's.
bench:
	go test -run '^$$' -bench . -skip MemoryOver -benchtime 300ms -benchmem ./...

# The page and the TypeScript client. These need Node, and the last two Chromium.
npm_installed := api/ui/node_modules/.package-lock.json clients/typescript/node_modules/.package-lock.json

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --silent

page: $(npm_installed)
	cd clients/typescript && npm run --silent generate
	cd api/ui && npm run --silent build

page-test: $(npm_installed) build
	cd clients/typescript && npm test
	cd api/ui && npm run check && npm test

page-bench: $(npm_installed) build
	cd api/ui && npm run bench

# Archives for each of TARGETS, the npm tarball, the wheel and their checksums, in dist/.
dist:
	deploy/dist.sh $(TARGETS)

# Install what dist built into empty folders, and use it there.
test-dist: dist
	go test -count=1 -timeout=30m -tags dist ./deploy
