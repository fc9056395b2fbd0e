PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint bench docs

run: $(READY)
	$(BIN)/arena tournament --report

test: $(READY)
	$(BIN)/pytest -q -n 2

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[peers]"
	$(BIN)/pytest -q -o addopts=--import-mode=importlib tests/benchmarks

docs: $(READY)
	$(BIN)/python docs/reference.py

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
