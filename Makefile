GO ?= go
PREFIX ?= /usr/local
GOLANGCI_LINT ?= golangci-lint
MYPY ?= mypy
FUZZTIME ?= 10s
VERSION ?= $(shell sh .tools/version)
export CGO_ENABLED = 0

PROGRAMS = ./cmd/... ./plugins/...
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
STAMP = $(foreach package,host/internal/frontend/cli plugins/internal/version,-X github.com/tieout/tieout/$(package).release=$(VERSION))
# Go's ./... passes over testdata.
PACKAGES = ./... ./testdata/bench
READERS = ./formats $(addprefix ./formats/internal/,delimited jsonl)
# Those with assembly, and those whose tests drive it.
ASSEMBLY = $(shell $(GO) list -f '{{if .SFiles}}{{.ImportPath}}{{end}}' ./...) $(READERS) ./ops ./cmd/tieout

.PHONY: build portable test test-race test-spark test-arm64 lint fuzz bench install dist clean

build:
	$(GO) build -ldflags '$(STAMP)' -o bin/ $(PROGRAMS)

# The host without its assembly, as other CPUs run it.
portable:
	$(GO) build -ldflags '$(STAMP)' -tags purego -o bin/tieout-portable ./cmd/tieout

test:
	$(GO) test -timeout 30m $(PACKAGES)
	$(GO) test -timeout 30m -tags purego $(ASSEMBLY)
	@test -n "$$TIEOUT_TEST_POSTGRES" || \
		echo 'Skipped the tests that need PostgreSQL. To run them: TIEOUT_TEST_POSTGRES=$$(.ci/postgres start) make test'
	@test -n "$$TIEOUT_TEST_MYSQL" || \
		echo 'Skipped the tests that need MySQL or MariaDB. To run them: TIEOUT_TEST_MYSQL=$$(.ci/mysql start) make test'
	@test -n "$$TIEOUT_TEST_S3" || \
		echo 'Skipped the tests that need an S3 server. To run them: TIEOUT_TEST_S3=$$(.ci/s3 start) make test'
	@for program in chromium firefox-esr pdftotext; do command -v $$program >/dev/null || \
		echo "Skipped the tests of the HTML report that need $$program. To run them, put it on PATH."; done

# The packages in which workers share memory. The race detector needs a C compiler, and cannot start
# under a cap on memory.
test-race:
	CGO_ENABLED=1 $(GO) test -race -timeout 30m ./sdk/internal/... ./sdk/staging \
		$(addprefix ./host/internal/,engine/... input/dataset input/location input/shape input/table storage/...)
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 $(GO) test -race -timeout 30m -run Scripts -skip '//out-of-memory' ./cmd/tieout

# Needs spark-submit on PATH.
test-spark:
	$(GO) test -tags spark -count=1 -timeout 30m -run Spark ./cmd/tieout

# Needs qemu-aarch64, under which a test cannot start programs of its own kind. So the scripts run
# natively, on an emulated tieout: those of the commands that do arithmetic.
test-arm64:
	GOARCH=arm64 $(GO) test -exec qemu-aarch64 -timeout 30m ./sdk ./sdk/float80 ./ops/... $(READERS) \
		./formats/internal/write ./host/internal/value/...
	GOARCH=arm64 $(GO) build -o bin/arm64/emulated ./cmd/tieout
	printf '#!/bin/sh\nexec qemu-aarch64 "$${0%%/*}/emulated" "$$@"\n' >bin/arm64/tieout
	chmod +x bin/arm64/tieout
	TIEOUT_TEST_BIN='$(CURDIR)/bin/arm64' $(GO) test -count=1 -timeout 30m -run 'Scripts/(compare|explain|match)' -skip '//out-of-memory' ./cmd/tieout

# The packages that choose some of their files by platform. On arm64 those are the assembly's twins too.
chosen = $(shell GOOS=$(1) GOARCH=$(2) $(GO) list -f '{{if .IgnoredGoFiles}}{{.Dir}}{{end}}' ./...)

lint:
	$(GO) vet -tags spark $(PACKAGES)
	$(GOLANGCI_LINT) run --build-tags spark $(PACKAGES)
	GOOS=darwin GOARCH=arm64 $(GOLANGCI_LINT) run $(call chosen,darwin,arm64)
	GOOS=windows GOARCH=amd64 $(GOLANGCI_LINT) run $(call chosen,windows,amd64)
	cd .tools && $(GOLANGCI_LINT) run ./...
	git ls-files '*.py' | xargs -n 1 $(MYPY) --cache-dir /dev/null

# go test fuzzes one target at a time. By default it would spend that time shrinking new inputs.
fuzz:
	@grep -r --include '*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' . | sed 's/:func / /' | while read -r file target; do \
		echo "$$target in $${file%/*}"; \
		$(GO) test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x "$${file%/*}" || exit; \
	done

# docs/performance.md explains ARGS.
bench: build
	$(GO) run ./testdata/bench $(ARGS)

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install bin/tieout bin/tieout-plugin-* '$(DESTDIR)$(PREFIX)/bin'

dist: build
	GO='$(GO)' VERSION='$(VERSION)' LDFLAGS='$(STAMP)' PROGRAMS='$(PROGRAMS)' PLATFORMS='$(PLATFORMS)' bash .tools/dist

clean:
	rm -rf bin dist
