# Each target sets up what it needs, in .venv or .venv-lowest.
PYTHON ?= python3
EXTRAS ?= test
BIN := .venv/bin
# A file's tests share their servers and their browser, so each file stays with one worker.
PYTEST := pytest -ra --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-lowest lint benchmark

demo: .venv/runtime
	$(BIN)/tfwin-kb demo

test: lint
	$(BIN)/$(PYTEST)

# The same tests, on the lowest version of each library that pyproject.toml allows.
test-lowest: .venv-lowest/development
	.venv-lowest/bin/$(PYTEST)

lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmark: .venv/development
	$(BIN)/python -m benchmarks

.venv/pyvenv.cfg .venv-lowest/pyvenv.cfg:
	$(PYTHON) -m venv $(@D)

.venv/runtime: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/development: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@

.venv-lowest/development: pyproject.toml | .venv-lowest/pyvenv.cfg
	$(@D)/bin/python .ci/lowest.py > $(@D)/lowest.txt
	$(@D)/bin/python -m pip install --quiet --constraint $(@D)/lowest.txt --editable ".[$(EXTRAS)]"
	touch $@
