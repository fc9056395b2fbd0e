PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: run test lint bench docs

run: .venv/.installed
	$(BIN)/arena tournament --report

test: .venv/.with-dev
	$(BIN)/pytest -q -n 2

lint: .venv/.with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.with-dev .venv/.with-peers
	$(BIN)/pytest -q -o addopts=--import-mode=importlib tests/benchmarks

docs: .venv/.installed
	$(BIN)/python docs/reference.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/.with-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) ".[$*]"
	touch $@
