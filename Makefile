# `make demo` and `make test` need only Python 3.11 or newer. Each sets up .venv first.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := out/demo

.PHONY: demo test lint check-install docs

demo: export ULL_GRAPH_DB = $(DEMO)/ull.graph
demo: $(VENV)/installed
	$(BIN)/ull-graph learn examples/train.ull --name demo -o $(DEMO)/dictionary
	$(BIN)/ull-graph tree
	echo "The little fox sees a red ball in the garden." | $(BIN)/ull-graph parse - --diagrams
	$(BIN)/ull-graph evaluate examples/test.ull
	@echo "The Link Grammar dictionary is in $(DEMO)/dictionary. Next: docs/tutorial.md"

test: $(VENV)/installed-dev
	$(BIN)/pytest $(PYTEST_OPTIONS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# The main job from a built wheel and from a git URL, away from this checkout.
check-install: $(VENV)/installed-dev
	.ci/check-install $(BIN)/python

docs: $(VENV)/installed
	$(BIN)/python -m tests.cli.reference > docs/commands.md

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/installed
