PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
EXTRAS := dev,evidence,knowledge,litellm,mini-swe-agent,ray,voice

.PHONY: setup demo test lint style types layers pytest pins

setup: .venv/.full

# The demo needs no extra, so it does not wait for them.
demo: .venv/.base
	@$(BIN)/tautau demo

# mypy keeps one core busy, so the other checks run beside it.
test: style
	@$(MAKE) --no-print-directory --jobs types layers pytest

lint: style
	@$(MAKE) --no-print-directory --jobs types layers

style: .venv/.full
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: .venv/.full
	$(BIN)/mypy

layers: .venv/.full
	$(BIN)/lint-imports

pytest: .venv/.full
	$(BIN)/pytest --numprocesses auto --maxprocesses 8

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
