PYTHON ?= python3
FILE ?= tests/cases/sample.in
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NATIVE := src/fastsolitario/backend/native
CYTHON := $(wildcard $(NATIVE)/*.pyx $(NATIVE)/*.pxi $(NATIVE)/*.pxd)
BT := $(CURDIR)/build/bapctools/bin/bt
FUZZ_SECONDS ?= 600

# Here a failed compile is an error, not a reason to fall back to Python.
export FASTSOLITARIO_REQUIRE_NATIVE := 1

.PHONY: run test lint sanitize fuzz compare bench bench-gate bench-record wheels check-install check-package package dev clean

run: package
	@$(BIN)/fastsolitario judge "$(FILE)"

test: dev
	$(BIN)/python -m pytest $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(CYTHON)
	$(BIN)/mypy

sanitize: dev
	tests/sanitized.sh test

fuzz: dev
	$(PIP) atheris
	tests/sanitized.sh fuzz -max_total_time=$(FUZZ_SECONDS)

compare: package
	@$(BIN)/python benchmarks/compare.py $(if $(SOLUTION),"$$SOLUTION") $(ARGS)

bench: dev
	$(BIN)/python -m pytest benchmarks -qs --benchmark-quiet $(if $(SOLUTION),--solution "$$SOLUTION") $(ARGS)

bench-gate: package
	$(BIN)/python benchmarks/gate.py

bench-record: package
	$(BIN)/python benchmarks/gate.py --record

wheels:
	PYTHON="$(PYTHON)" .ci/wheels dist

check-install: dev
	$(BIN)/python -m pytest tests/installs $(ARGS)

check-package: package build/problemtools/bin/verifyproblem build/bapctools/bin/bt
	rm -rf build/packages
	$(BIN)/fastsolitario package build/packages/usual
	$(BIN)/fastsolitario package build/packages/other --draw 3 --passes 4 --ranks 13 --language en
	$(BIN)/fastsolitario package build/packages/easy --draw 1
	for problem in build/packages/*; do build/problemtools/bin/verifyproblem $$problem || exit; done
	$(BIN)/fastsolitario package build/packages/new --format 2025-09
	$(BIN)/fastsolitario package build/packages/onepass --format 2025-09 --passes 1 --language en
	for problem in new onepass; do (cd build/packages/$$problem && $(BT) validate --no-bar && $(BT) run --no-bar) || exit; done

build/problemtools/bin/verifyproblem:
	$(PYTHON) -m venv build/problemtools
	build/problemtools/bin/pip install --quiet problemtools

build/bapctools/bin/bt:
	$(PYTHON) -m venv build/bapctools
	build/bapctools/bin/pip install --quiet bapctools

clean:
	rm -rf .venv build dist src/*.egg-info $(NATIVE)/*.so

# Set-up talks on stderr, so that `make run > verdicts` holds only verdicts.
# An editable install makes no bytecode, and start-up is slow without it.
package: .venv/built
	@$(BIN)/python -m compileall -q src >&2

dev: package .venv/tools

.venv/built: setup.py pyproject.toml $(CYTHON) $(wildcard $(NATIVE)/*.h) | $(BIN)/pip
	@echo "Building fastsolitario in .venv" >&2
	@$(PIP) --editable . >&2
	@touch $@

.venv/tools: pyproject.toml | .venv/built
	$(PIP) --editable '.[dev]'
	@touch $@

# Where venv fails for want of ensurepip, it leaves a python but no pip.
$(BIN)/pip:
	@$(PYTHON) -m venv .venv
