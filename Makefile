PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: verify test bench

verify: $(VENV)/has-base
	$(BIN)/eigenshift verify

test: $(VENV)/has-dev verify
	$(BIN)/eigenshift generate --check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto

bench: $(VENV)/has-bench
	$(BIN)/python -m tests.benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/has-%: $(VENV)/has-base
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
