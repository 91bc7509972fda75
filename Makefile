PYTHON ?= python3
STUDY ?= .

# DVC runs each stage with whichever python comes first.
export PATH := $(CURDIR)/.venv/bin:$(PATH)
BIN := $(CURDIR)/.venv/bin
# The tests' models are too small to keep several threads busy.
PYTEST := OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: repro test test-system lint benchmark results publish docs install

repro: install
	cd $(STUDY) && "$(BIN)/dvc" repro && "$(BIN)/dvc" metrics show

test: install
	$(PYTEST)

# Installs, sweeps, remotes, crashes and a cluster, each with the real thing.
test-system: install
	$(PYTEST) tests/system

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

benchmark: install
	"$(BIN)/pip" install --constraint requirements.txt --requirement benchmarks/requirements.txt
	cd studies/benchmark && "$(BIN)/dvc" repro finetune
	"$(BIN)/python" -m benchmarks

results: install
	"$(BIN)/python" -m studies.results

# Every version stays in git for good, so this is for a release.
publish: install
	"$(BIN)/dvc" status --quiet
	rm -rf published/remote
	"$(BIN)/dvc" push --remote published
	git add --force --all published/remote

docs: install
	"$(BIN)/python" docs/build.py
	"$(BIN)/mkdocs" build

install: .venv/installed

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --requirement requirements.txt
	"$(BIN)/pip" install --no-deps --editable .
	touch $@
