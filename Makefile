.PHONY: run build test lint generate bench

# Serve ./mcpd-data on localhost:4317 and :4318.
run: build
	bin/mcpd serve

build:
	CGO_ENABLED=0 go build -trimpath -o bin/mcpd ./cmd/mcpd

# Needs only Go. A test that needs another program is skipped and named; with CI=true it fails.
test:
	@mkdir -p bin
	@{ go test -count=1 -timeout=30m -v ./... 2>&1; echo "exit $$?"; } | tee bin/test.log | awk -f .ci/summary.awk

lint:
	golangci-lint run ./...

# Rebuild what is committed in built form: the bundled plugins and the page.
generate:
	go generate ./...

bench:
	go test -run '^$$' -bench . -benchmem ./...
