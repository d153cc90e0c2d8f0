PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup reproduce test test-installs benchmarks figures

setup: .venv/installed

.venv/installed: pyproject.toml
	$(if $(wildcard $(BIN)),,$(PYTHON) -m venv .venv)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

reproduce: setup
	$(BIN)/ltvit reproduce --budget quick

test: export LTVIT_OFFLINE = 1
test: export HYPOTHESIS_STORAGE_DIRECTORY = $(CURDIR)/.hypothesis
test: export LTVIT_CACHE = $(CURDIR)/.test_cache
# Weights that this machine happens to hold must not change what `train` chooses.
test: export HF_HUB_CACHE = $(CURDIR)/.test_cache/hub
# nbdev_test already runs a notebook on each core.
test: export OMP_NUM_THREADS = 1
test: setup
	rm -rf .test_cache
	$(BIN)/python tools/check_export.py
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy
	$(BIN)/nbdev_test --timing

test-installs: setup
	$(BIN)/python tools/check_installs.py

benchmarks: setup
	$(BIN)/python -m benchmarks

figures: setup
	$(BIN)/python tools/record.py
