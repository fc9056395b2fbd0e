PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable
NEW_ENOUGH := -c "import sys; sys.exit(sys.version_info < (3, 11))"

.PHONY: run test lint bench docs venv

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

# One that is half made, or whose Python is too old, is made again.
venv:
	@test -x $(BIN)/pip && $(BIN)/python $(NEW_ENOUGH) 2>/dev/null || { \
	  $(PYTHON) $(NEW_ENOUGH) || { \
	    echo "The arena needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13" >&2; exit 1; }; \
	  $(PYTHON) -m venv --clear .venv; }

.venv/.installed: pyproject.toml | venv
	$(INSTALL) .
	touch $@

.venv/.with-%: pyproject.toml | venv
	$(INSTALL) ".[$*]"
	touch $@
