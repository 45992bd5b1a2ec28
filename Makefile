# Each target sets up what it needs, in .venv or .venv-lowest.
PYTHON ?= python3
EXTRAS ?= test
BIN := .venv/bin
# A file's tests share their servers and their browser, so each file stays with one worker.
PYTEST := pytest -ra --numprocesses auto --maxprocesses 4 --dist loadfile
NOT_ON_LOWEST := test_docs.py test_notebooks.py test_package.py assembly/test_losses.py \
	questions/test_properties.py questions/test_queries.py questions/test_wordings.py \
	storage/test_writer.py::test_a_stop text/test_extraction.py::test_any_text text/test_rules.py \
	web/test_browsing.py web/test_editing.py web/test_explorer.py wikidata/test_services.py
# Compiling every module of every library takes longer than compiling those that are imported.
INSTALL := -m pip install --quiet --no-compile

.PHONY: demo test test-lowest lint benchmark

demo: .venv/runtime
	$(BIN)/tfwin-kb demo

test: lint
	$(BIN)/$(PYTEST)

# The tests again, on the lowest version of each library that pyproject.toml allows. It leaves out the slow
# ones that reach no library beyond those that the rest do.
test-lowest: .venv-lowest/development
	.venv-lowest/bin/$(PYTEST) $(addprefix --deselect tests/,$(NOT_ON_LOWEST))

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
	$(BIN)/python $(INSTALL) --editable ".[$(EXTRAS)]"
	touch $@

.venv-lowest/development: pyproject.toml | .venv-lowest/pyvenv.cfg
	$(@D)/bin/python .ci/lowest.py > $(@D)/lowest.txt
	$(@D)/bin/python $(INSTALL) --constraint $(@D)/lowest.txt --editable ".[$(EXTRAS)]"
	touch $@
