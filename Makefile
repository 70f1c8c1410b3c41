PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
INTERPRETER := $(or $(shell command -v "$(PYTHON)"),$(PYTHON))
# Not from the environment, where WSL puts the name of the host.
CHAPTER := $(if $(filter command line,$(origin NAME)),$(NAME))
NOTEBOOKS = $(if $(CHAPTER),chapters/$(CHAPTER).ipynb,chapters/*.ipynb)
SEED ?= 1
# A notebook's cells share one kernel, so they must share one worker.
# Files run in order: by default the small ones come last, and those that build books are the slowest.
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 8 --dist loadscope --no-loadscope-reorder
BUILD := $(BIN)/jupyter-book build . --warningiserror --keep-going --nitpick

# The matrices are small, so threads only get in each other's way.
export OMP_NUM_THREADS := 1
export OPENBLAS_NUM_THREADS := 1
# Kernels must start the venv's Python.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book test lint course proofs compared pdf browser-test install-test chapter refresh deep mutants bench lab clean
.PHONY: another-python

book: $(READY)
	rm -rf _build/html _build/.doctrees
	$(BUILD)

test: $(READY)
	$(PYTEST)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

course: $(READY)
	rm -rf _build/course
	BOOK_WITHOUT_SOLUTIONS=1 $(BUILD) --path-output _build/course

proofs:
	PYTHONPATH=_ext "$(INTERPRETER)" -m formal

compared:
	$(if $(LABEL),,$(error Name the statements that you compared, as in: make compared LABEL=lemma-c-1))
	PYTHONPATH=_ext "$(INTERPRETER)" -m formal $(LABEL)

pdf: book
	PYTHONPATH=_ext $(BIN)/python -m typesetting

browser-test: book
	$(PYTEST) --dist load tests/browser

install-test: book
	$(PYTEST) --dist load tests/install

# The second run is only for a chapter whose stored outputs nbval is to compare.
chapter: $(READY)
	$(if $(CHAPTER),,$(error Name the chapter, as in: make chapter NAME=a_framework))
	rm -rf _build/chapter
	BOOK_CHAPTER=chapters/$(CHAPTER) BOOK_WITHOUT_PROOFS=1 $(BUILD) --quiet \
		--builder custom --custom-builder dummy --path-output _build/chapter
	@if grep -qi 'nbval.check.output' $(NOTEBOOKS); then $(BIN)/python -m pytest -q $(NOTEBOOKS); fi
	@echo "No mistake found in $(NOTEBOOKS)"

# --coalesce-streams would join the printed lines before the run. A listed preprocessor comes after it.
refresh: $(READY)
	PYTHONPATH=_ext $(BIN)/python -m renamed $(NOTEBOOKS)
	TQDM_DISABLE=1 $(BIN)/jupyter-nbconvert --execute --inplace \
		--Exporter.preprocessors=nbconvert.preprocessors.CoalesceStreamsPreprocessor \
		--ExecutePreprocessor.record_timing=False $(NOTEBOOKS)
	PYTHONPATH=_ext $(BIN)/python -m dialects $(NOTEBOOKS)

deep: $(READY)
	OCOLIB_DEEP=$(SEED) $(PYTEST) $(NOTEBOOKS)

mutants: $(READY)
	$(BIN)/python -m tests.mutants

bench: $(READY)
	$(BIN)/python -m benchmarks

lab: $(READY)
	$(BIN)/jupyter-lab --config=_ext/lab.py chapters/intro.ipynb

clean:
	rm -rf _build

# An environment keeps the Python that made it, so naming another one starts afresh.
REUSE := yes
ifeq ($(origin PYTHON),command line)
IDENTITY := -c "import sys; print(sys.base_prefix, sys.version)"
ifneq ($(shell "$(INTERPRETER)" $(IDENTITY)),$(shell $(BIN)/python $(IDENTITY) 2>/dev/null))
REUSE :=
$(READY): another-python
endif
endif

$(READY): requirements.txt constraints.txt pyproject.toml
	$(if $(REUSE),test -x $(BIN)/python ||) "$(INTERPRETER)" -m venv --clear .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
