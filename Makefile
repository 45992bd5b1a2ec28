# Each target sets up what it needs, in .venv or .venv-lowest.
PYTHON ?= python3
EXTRAS ?= test
BIN := .venv/bin
# A file's tests share their servers and their browser, so each file stays with one worker.
PYTEST := pytest -ra --numprocesses auto --maxprocesses 4 --dist loadfile
# Between them, these reach every library. The other tests try more cases of our own logic.
ON_LOWEST := analysis assembly/test_changes.py assembly/test_large_archives.py identity/test_resolution.py \
	inference/test_baselines.py inference/test_timeline.py inference/test_truepie.py inputs names \
	questions/test_answers.py rdf storage/test_formats.py test_knowledge_base.py test_rdflib_plugin.py \
	text/test_extraction.py text/test_spacy_tagger.py views/test_drawings.py web/test_endpoint.py \
	web/test_explorer.py wikidata/test_client.py wikidata/test_push.py
# Compiling every module of every library takes longer than compiling those that are imported. But that
# must be kept, or each of the tests' processes would compile pandas again.
INSTALL := -m pip install --quiet --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-lowest lint benchmark

demo: .venv/runtime
	$(BIN)/tfwin-kb demo

test: lint
	$(BIN)/$(PYTEST)

# Some tests again, on the lowest version of each library that pyproject.toml allows.
test-lowest: .venv-lowest/development
	.venv-lowest/bin/$(PYTEST) $(addprefix tests/,$(ON_LOWEST))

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
