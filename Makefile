GO ?= go
PREFIX ?= /usr/local
export CGO_ENABLED = 0

.PHONY: build portable test test-race test-spark lint clean

build:
	$(GO) build -o bin/ ./cmd/... ./plugins/...

# The host without its assembly, as other CPUs run it.
portable:
	$(GO) build -tags purego -o bin/tieout-portable ./cmd/tieout

test:
	$(GO) test ./...

clean:
	rm -rf bin dist
