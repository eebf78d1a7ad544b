PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
EXTRAS := dev,evidence,litellm,mini-swe-agent

.PHONY: setup demo test lint pins

setup: .venv/.full

# The demo needs no extra, so it does not wait for them.
demo: .venv/.base
	@$(BIN)/tautau demo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 8

lint: .venv/.full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites constraints.txt from what is installed.
pins:
	$(BIN)/python -m pip list --format freeze --exclude tautau --exclude pip --exclude setuptools > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	$(BIN)/python -m compileall -q src
	@touch $@

.venv/.full: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[$(EXTRAS)]'
	$(BIN)/python -m compileall -q src
	@touch .venv/.base $@
