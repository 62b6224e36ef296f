PYTHON ?= python3
PORT ?= 3001
BIN := .venv/bin
HOST_MODULES := e2e/host/node_modules
SDK_CLAUDE = $(firstword $(wildcard $(CURDIR)/$(HOST_MODULES)/@anthropic-ai/claude-agent-sdk-*/claude))
CLOUDCLI := $(shell command -v cloudcli)
OLDER_HOSTS := e2e/host/tools/cloudcli-1.36.3 e2e/host/tools/cloudcli-1.37.2
PRIVATE_CLOUDCLI := e2e/host/private/dist-server/server/modules/cli/cli.js

.PHONY: run demo test check build screenshots bench services soak

run: build $(if $(CLOUDCLI),,$(PRIVATE_CLOUDCLI))
	$(BIN)/cockpit install
	HOST=127.0.0.1 SERVER_PORT=$(PORT) CLAUDE_CLI_PATH="$${CLAUDE_CLI_PATH:-$$(command -v claude || echo '$(SDK_CLAUDE)')}" \
		$(if $(CLOUDCLI),"$(CLOUDCLI)",node $(PRIVATE_CLOUDCLI))

demo: build $(HOST_MODULES)/.installed
	-$(MAKE) --silent services
	$(BIN)/python -m e2e.demo

test:
	$(MAKE) --jobs 3 $(HOST_MODULES)/.installed check services $(OLDER_HOSTS) .venv/.browser
	$(BIN)/pytest -n 3 --dist worksteal

check: build .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npx biome ci --error-on-warnings
	npx tsc
	npx tsc --project inject/alerts/worker

screenshots: build services .venv/.browser $(HOST_MODULES)/.installed
	$(BIN)/python -m e2e.screenshots

bench: build services .venv/.browser $(HOST_MODULES)/.installed
	$(BIN)/python -m e2e.bench $(BENCH)

soak: build $(HOST_MODULES)/.installed
	$(BIN)/python -m e2e.soak $(SOAK)

services:
	e2e/host/install-services

build: .venv/.installed node_modules/.installed
	npm run --silent build

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.venv/.browser: .venv/.dev
	command -v "$${CHROMIUM:-chromium}" chromium-browser google-chrome | grep -q . || $(BIN)/playwright install chromium
	touch $@

node_modules/.installed: package-lock.json
	npm ci --include=dev --ignore-scripts
	touch $@

$(HOST_MODULES)/.installed: e2e/host/package-lock.json
	cd e2e/host && npm ci
	touch $@

# Without their dependencies: they run on those of the current version.
e2e/host/tools/cloudcli-%:
	mkdir -p $@.new
	cd $@.new && tar xzf "$$(npm pack --silent @cloudcli-ai/cloudcli@$*)" --strip-components 1 && rm *.tgz
	mv $@.new $@

# A copy, because Cockpit edits the page of the CloudCLI it runs in and the tests need one untouched.
$(PRIVATE_CLOUDCLI): $(HOST_MODULES)/.installed
	rm -rf e2e/host/private
	cp -R $(HOST_MODULES)/@cloudcli-ai/cloudcli e2e/host/private
