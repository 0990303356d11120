#!/bin/sh
# Builds the extension under AddressSanitizer and UBSan, apart from the usual build.
# Then "test [pytest options]" runs the backend tests on it,
# and "fuzz [libFuzzer options]" the fuzzer.
# On an x86 CPU without AVX-512, or with EMULATE=1, SIMDe stands in for it in the tests.
set -eu
mode=$1
shift
python=.venv/bin/python
build=build/sanitized-$mode

emulation=
if [ "$mode" = test ] && [ "$(uname -m)" = x86_64 ]; then
    if [ -n "${EMULATE:-}" ] || ! grep -q avx512bw /proc/cpuinfo; then
        emulation=-DEMULATE_AVX512 build=build/sanitized-emulated
    fi
fi
if [ "$mode" = fuzz ]; then
    export CC=clang
    checks=address,undefined,fuzzer-no-link
    runtime=$($python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
else
    export CC=gcc
    checks=address,undefined
    runtime=$(gcc -print-file-name=libasan.so)
fi
CFLAGS="-g -fsanitize=$checks -fno-sanitize-recover=all $emulation" LDSHARED="$CC -shared" \
    FASTSOLITARIO_REQUIRE_NATIVE=1 \
    $python setup.py --quiet build --build-base "$build" --build-lib "$build/lib"

# Python's own allocator would hide an overrun, and Python does not free everything on exit.
export PYTHONPATH="$PWD/$build/lib" PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0
$python -c "import importlib.util as u; assert '$build' in u.find_spec('fastsolitario').origin"
if [ "$mode" = fuzz ]; then
    mkdir -p build/corpus
    for kind in zip tar; do
        (cd tests/cases && ../../$python -m ${kind}file -c ../../build/corpus/seed.$kind sample.in)
    done
    truncate -s 4096 build/corpus/seed.tar
    LD_PRELOAD=$runtime exec $python tests/fuzz.py build/corpus \
        tests/cases/forms tests/cases/bad tests/cases/reported tests/cases/rules \
        -max_len=4096 -artifact_prefix=build/ "$@"
fi

# Python's own objects make most of the calls to malloc. With a short quarantine for freed memory
# they stay in the CPU's cache, and Python runs more than twice as fast.
ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=16
$python -m compileall -q "$build/lib"
sanitized_pytest() {
    LD_PRELOAD=$runtime $python -m pytest -q --capture=sys -p no:benchmark -p no:cacheprovider "$@"
}

if [ -n "$emulation" ]; then
    # Emulation is a hundred times as slow, so it gets its own few tests, and the rest do without.
    LD_PRELOAD=$runtime $python -c "import fastsolitario as fs; assert 'avx512' in fs.backends()"
    sanitized_pytest -k "avx512 or 1-13-joined or 2-10-commas" "$@" \
        tests/backend/test_cross_check.py \
        tests/backend/test_lanes.py \
        tests/cli/test_judge_command.py::test_details \
        tests/api/test_arrays.py
    export LEAVE_OUT=avx512
    rm "$build"/lib/fastsolitario/backend/native/avx512.*so
fi

# Left out are the tests whose time goes to Python, which is slow here, and the middle sizes.
chosen='not (python or recursion or longest or 2-10 or 3-10 or 1-12 or 4-10-canonical or 4-13-canonical)'
sanitized_pytest -n auto --maxprocesses 8 --dist worksteal -k "$chosen" "$@" \
    tests/backend/test_cross_check.py \
    tests/backend/test_lanes.py \
    tests/cli/test_bulk.py::test_the_backends_keep_cells_alike \
    tests/cli/test_judge_command.py::test_details \
    tests/counting/test_odds.py \
    tests/game/test_other_rules.py::test_every_combination_against_the_oracle \
    tests/game/test_rules.py \
    tests/generating/test_generate.py::test_pinned_bytes \
    tests/teaching/test_check.py \
    tests/api/test_arrays.py \
    tests/api/test_rows.py::test_every_row_is_accounted_for \
    tests/pipeline/test_bad_deals.py::test_what_is_set_aside_and_what_is_damage \
    tests/pipeline/test_bad_rows.py::test_which_rows_are_bad \
    tests/pipeline/test_fast_paths.py::test_the_threads_go_on_past_a_bad_deal \
    tests/pipeline/test_splitting.py::test_a_split_file \
    tests/pipeline/test_tables.py \
    tests/api/test_stats.py::test_histograms
