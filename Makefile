PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
EXTRAS := dev,evidence,gym,knowledge,litellm,mini-swe-agent,ray,voice

.PHONY: setup demo test test-long test-apart lint style types layers pytest pins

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

test-long: .venv/.full
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 -m 'long and not harness'

# Inspect, verifiers and Harbor cannot share an environment, and an install must be tried without
# our extras. Each gets its own under .venv/apart. Harbor needs Python 3.12 or later.
APART := .venv/apart
NEEDS_inspect := inspect-ai==0.3.298 openai --editable .
NEEDS_verifiers := verifiers==0.4.0 --editable .
NEEDS_harbor := harbor==0.26.0 --editable .
NEWER_PYTHON ?= $(shell for python in $(PYTHON) python3.13 python3.12 \
	$$(pyenv root 2>/dev/null)/versions/3.1[2-9]*/bin/python; do \
	$$python -c 'import sys; assert sys.version_info >= (3, 12); print(sys.executable)' 2>/dev/null \
	&& break; done)

test-apart: .venv/.full $(APART)/inspect/.made $(APART)/verifiers/.made $(APART)/harbor/.made installs
	$(BIN)/pytest -m apart tests/apart

$(APART)/%/.made: pyproject.toml Makefile | .venv/.full
	$(BIN)/uv venv --quiet --clear --python $(if $(filter harbor,$*),$(or $(NEWER_PYTHON),3.12),$(BIN)/python) $(@D)
	$(BIN)/uv pip install --quiet --python $(@D) $(NEEDS_$*)
	@touch $@

# The git URL is of a copy, so that it holds what has yet to be committed.
.PHONY: installs
installs: | .venv/.full
	rm -rf $(APART)/source $(APART)/wheel $(APART)/git && mkdir -p $(APART)/source
	cp -R pyproject.toml README.md .gitignore src $(APART)/source
	cd $(APART)/source && git init --quiet && git add . && \
		git -c user.name=test -c user.email=test@example.invalid commit --quiet --message copy
	$(BIN)/uv build --quiet --wheel --python $(BIN)/python $(APART)/source
	for name in wheel git; do $(BIN)/uv venv --quiet --python $(BIN)/python $(APART)/$$name; done
	$(BIN)/uv pip install --quiet --constraint constraints.txt --python $(APART)/wheel $(APART)/source/dist/*.whl
	$(BIN)/python -m pip --python $(APART)/git install --quiet --constraint constraints.txt git+file://$(CURDIR)/$(APART)/source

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
