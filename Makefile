PYTHON ?= python3
FILE ?= tests/cases/sample.in
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NATIVE := src/fastsolitario/backend/native
CYTHON := $(wildcard $(NATIVE)/*.pyx $(NATIVE)/*.pxi $(NATIVE)/*.pxd)
BT := $(CURDIR)/build/bapctools/bin/bt
TESTING := .venv/has-test .venv/has-compression .venv/has-plot .venv/has-dask
FUZZ_SECONDS ?= 600

# Here a failed compile is an error, not a reason to fall back to Python.
export FASTSOLITARIO_REQUIRE_NATIVE := 1

.PHONY: run test lint sanitize fuzz compare bench bench-full bench-gate bench-record wheels check-pythons check-install check-package package dev clean

run: package
	@$(BIN)/fastsolitario judge "$(FILE)"

test: package $(TESTING)
	$(BIN)/python -m pytest -q -n auto --maxprocesses 8 --dist loadfile -p no:benchmark $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(CYTHON)
	$(BIN)/mypy

sanitize: dev
	tests/sanitized.sh test $(ARGS)

fuzz: dev
	$(PIP) atheris
	tests/sanitized.sh fuzz -max_total_time=$(FUZZ_SECONDS)

# The options are checked first, since the build takes a while.
compare:
	@$(PYTHON) -B benchmarks/compare_options.py $(if $(SOLUTION),"$$SOLUTION") $(ARGS) > /dev/null
	@$(MAKE) --no-print-directory --silent package
	@$(BIN)/python benchmarks/compare.py $(if $(SOLUTION),"$$SOLUTION") $(ARGS)

bench-full: CHOICE := --full
bench bench-full: package .venv/has-bench .venv/has-plot
	@$(BIN)/python -m pytest benchmarks -qs --benchmark-min-rounds=4 $(CHOICE) $(if $(SOLUTION),--solution "$$SOLUTION") $(ARGS)

bench-gate: package .venv/has-bench
	$(BIN)/python benchmarks/gate.py

bench-record: package
	$(BIN)/python benchmarks/gate.py --record

wheels:
	PYTHON="$(PYTHON)" .ci/wheels dist

check-pythons: dev
	$(BIN)/python .ci/pythons.py $(ARGS)

check-install: dev
	$(BIN)/python -m pytest tests/installs --verbose --capture=no $(ARGS)

.PHONY: check-install-quick
check-install-quick: dev
	$(BIN)/python -m pytest tests/installs/test_packaging.py tests/installs/test_platforms.py::test_older_x86 $(ARGS)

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

dev: package $(TESTING) .venv/has-dev

.venv/built: setup.py pyproject.toml $(CYTHON) $(wildcard $(NATIVE)/*.h) | $(BIN)/pip
	@echo "Building fastsolitario in .venv" >&2
	@$(PIP) --editable . >&2
	@touch $@

# One extra's own packages. To install it as .[extra] would build the extension again.
.venv/has-%: pyproject.toml | .venv/built
	@$(BIN)/python -c 'import tomllib; extras = tomllib.load(open("$<", "rb"))["project"]["optional-dependencies"]; \
		print(*(name for name in extras["$*"] if "fastsolitario" not in name), sep="\n")' > $@.txt
	$(PIP) -r $@.txt
	@touch $@

# Where venv fails for want of ensurepip, it leaves a python but no pip.
$(BIN)/pip:
	@$(PYTHON) -m venv .venv
