PYTHON ?= python3
BIN := .venv/bin
PROGRAMS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/orrin-tests
COMPILE := uv pip compile pyproject.toml --quiet --universal --generate-hashes --no-header \
	--no-annotate --python-version 3.11

.PHONY: run install test lint bench lock

run: install
	@$(BIN)/orrin run $(ARGS)

install: .venv/.run

test: .venv/.dev .venv/.torch
	@tests/install-programs "$(PROGRAMS)"
	PATH="$$PATH:$(PROGRAMS)/llama/bin:$(PROGRAMS)/ntfy/bin" $(BIN)/pytest -q -n auto $(ARGS)

lint: .venv/.dev .venv/.torch
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/.bench
	$(BIN)/python -m benchmarks.$(NAME) $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	$(COMPILE) -o requirements/run.txt
	$(COMPILE) -c requirements/run.txt --group dev \
		--extra anthropic --extra gemini -o requirements/dev.txt
	$(COMPILE) -c requirements/run.txt --group bench -o requirements/bench.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Not locked by hash, since PyTorch has a different build for each kind of processor.
.venv/.torch: | $(BIN)/python
	$(BIN)/python -m pip install --quiet torch==2.13.0
	@touch $@

.venv/.%: requirements/%.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --require-hashes --no-deps -r $<
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	@touch $@
