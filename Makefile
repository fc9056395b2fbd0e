PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint bench

run: $(READY)
	$(BIN)/arena tournament

test: $(READY)
	$(BIN)/pytest -q -n 2

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/pytest -q -o addopts=--import-mode=importlib tests/benchmarks

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
