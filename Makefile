export CGO_ENABLED := 0

GOLANGCI_LINT := v2.15.0
NODE_TOOLS := typescript@7.0.2 @biomejs/biome@2.6.9 axe-core@4.14.1

# Each tool's folder is named by its versions, so that raising one installs it anew.
GO_TOOLS := .tools/golangci-lint-$(GOLANGCI_LINT)
NODE_STAMP := .tools/node-$(subst /,-,$(subst $() ,+,$(NODE_TOOLS)))
NODE_BIN := $(CURDIR)/.tools/node_modules/.bin

.PHONY: build verifier site test lint tools evidence dist bench clean

# The program, with the compiled verifier inside.
build: verifier
	go build -tags=release -o bin/reverify .

verifier:
	go run ./build/internal/release verifier

# For a site below a path: make site BASE_URL=https://example.com/project/
site: build
	bin/reverify build $(if $(BASE_URL),--base-url '$(BASE_URL)')

test:
	go test -count=1 -timeout 20m ./...
	@go test -count=1 -v -run '^TestWhatIsSkipped$$' ./build/e2e | grep 'SKIPPED' || true

lint: tools
	$(GO_TOOLS)/golangci-lint run ./...
	GOOS=js GOARCH=wasm $(GO_TOOLS)/golangci-lint run ./core/... ./wasm/...
	cd static && $(NODE_BIN)/biome ci --error-on-warnings .
	cd static && $(NODE_BIN)/tsc --noEmit

tools: $(GO_TOOLS)/golangci-lint $(NODE_STAMP)

$(GO_TOOLS)/golangci-lint:
	GOBIN='$(CURDIR)/$(GO_TOOLS)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)

$(NODE_STAMP):
	npm install --silent --no-save --no-package-lock --prefix .tools $(NODE_TOOLS)
	touch '$@'

# Runs this project's tests as reverify.yaml says, and adds their receipt to verification/.
evidence: build
	bin/reverify run --condense

# For fewer archives: make dist PLATFORMS=linux/amd64
dist:
	go run ./build/internal/release dist $(PLATFORMS)

# For fewer rows: make bench ONLY=ingest
bench: build
	go run ./build/internal/bench $(ONLY)

clean:
	rm -rf bin dist public
