"""The other commands."""

import filecmp
import hashlib
import json
import shutil

import inputs
import pytest
from programs import FAST, HERE, MIB, WORK, output, yardstick
from schedule import costs, heading

import fastsolitario as fs
from fastsolitario.teaching.bubblewrap import why_unusable

pytestmark = heading("Other commands")
FOUR_SUIT_WINS = 73938396005826101364039248059164483499413011280


def digest_of(text):
    return hashlib.sha256(text).hexdigest()


def test_generate(race, size):
    made = inputs.make("four", size)
    ours = f"{FAST} generate {made.deals} --seed 1 -j 1 -o generated"
    # Replacing a file makes ext4 write the new one to disk at once, so each round starts without.
    options = {"digest": digest_of(b""), "target": 2, "before_ours": (WORK / "generated").unlink}
    race(
        "generate to a new file", ours, f"{yardstick()} < {made.name}", "scalar.c", made, **options
    )
    assert filecmp.cmp(WORK / "generated", WORK / made.name, shallow=False)
    (WORK / "generated").unlink()


@costs(seconds=18, disk=3)
@pytest.mark.parametrize("ending", ["LF", "CRLF"])
def test_check(ending, race, size):
    made = inputs.make("four", int(size * 1.74))
    verdicts = output(f"{yardstick()} < {made.name}")
    (WORK / "answers").write_bytes(verdicts.replace(b"\n", b"\n" if ending == "LF" else b"\r\n"))
    digest = digest_of(f"answers: accepted, {made.deals:,} verdicts\n".encode())
    ours, judge = f"{FAST} check {made.name} answers", f"{FAST} {made.name}"
    race(f"check, {ending}", ours, judge, "judge", made, digest=digest, target=0.5)


def test_stats(race, size):
    made = inputs.make("four", size)
    ours, judge = f"{FAST} stats --json {made.name}", f"{FAST} {made.name}"
    printed = output(ours)
    assert json.loads(printed)["wins"] == output(f"{yardstick()} < {made.name}").count(b"GANA")
    race("stats", ours, judge, "judge", made, digest=digest_of(printed), target=0.7)


def test_explain_the_last_deal(race, size):
    made = inputs.make("four", size)
    ours, judge = f"{FAST} explain {made.name} --deal {made.deals} --extract", f"{FAST} {made.name}"
    digest = digest_of(output(f"tail -n 3 {made.name}"))
    race("explain the last deal", ours, judge, "judge", made, digest=digest)


@pytest.mark.parametrize("command", ["validate", "validate --canonical"])
def test_validate(command, race, size):
    made = inputs.make("four", size)
    digest = digest_of(f"{made.name}: valid, {made.deals:,} deals\n".encode())
    race(
        command,
        f"{FAST} {command} {made.name}",
        f"{FAST} {made.name}",
        "judge",
        made,
        digest=digest,
    )


@costs(seconds=45, fixed=35)
def test_odds(race, size):
    made = inputs.make("four", size)
    ours, plain = (
        f"{FAST} odds --suits 4 | grep -o '[0-9]*$' | sed -n 1p",
        f"{yardstick()} < {made.name}",
    )
    digest = digest_of(b"%d\n" % FOUR_SUIT_WINS)
    options = {"digest": digest, "memory": 2048 * MIB}
    race("odds, four suits", ours, plain, "scalar.c", **options)


@costs(seconds=90, fixed=6)
def test_a_billion_deals_win_as_often_as_the_count_says(benchmark, size):
    """The kernel, the shuffle and the count, each against the others."""
    stats, chance = benchmark.pedantic(lambda: fs.simulate(size)), fs.odds(4)
    wins, deals = stats.wins, stats.deals
    errors = float(wins - deals * chance) / (deals * chance * (1 - chance)) ** 0.5
    print(f"\n{wins:,} of {deals:,} deals won: {errors:+.2f} standard errors from the count")
    assert abs(errors) < 4


@pytest.mark.parametrize("flags", ["--draw 3", "--ranks 13", "--passes 3"])
def test_other_rules(flags, race, size):
    """Both files have the same size, so the ratio is one of bytes a second."""
    made, deals = inputs.make("four", size), size // (226 if "13" in flags else 174)
    output(f"{FAST} generate {deals} {flags} -o other")
    digest = digest_of(output(f"{FAST} other {flags} --backend baseline"))
    ours, usual = f"{FAST} -j 1 other {flags}", f"{FAST} -j 1 {made.name}"
    race(flags, ours, usual, "the usual rules", deals=deals, size=size, digest=digest, target=0.6)
    (WORK / "other").unlink()


@costs(seconds=40, fixed=40)
@pytest.mark.parametrize("flag", ["--draw 3", "--longest"])
def test_other_counts(flag, race):
    ours, usual = f"{FAST} odds --suits 4 {flag}", f"{FAST} odds --suits 4"
    printed = output(ours)
    assert (b"1 in 445" if "draw" in flag else b"takes 38 passes") in printed
    options = {"digest": digest_of(printed), "memory": 2048 * MIB}
    race(f"odds {flag}", ours, usual, "odds", target=0.5 if "draw" in flag else None, **options)


@costs(seconds=60, fixed=60)
@pytest.mark.parametrize("programs", [1, 10])
def test_grade(programs, race):
    """A C++ solution that stops each cascade after one card, against building it alone."""
    source = (
        (HERE / "yardstick/usual.cpp")
        .read_text()
        .replace("while (!waste.empty() &&", "if (!waste.empty() &&")
    )
    shutil.rmtree(WORK / "class", ignore_errors=True)
    (WORK / "class").mkdir(parents=True)
    for number in range(programs):
        (WORK / f"class/{number}.cpp").write_text(source)
    flag = "--unconfined" if why_unusable() else ""  # these programs are our own
    ours = f"{FAST} grade class {flag} --csv | grep -c 'at most 1 card'"
    options = {"digest": digest_of(b"%d\n" % programs), "memory": None}
    race(f"grade, {programs} wrong", ours, "c++ -O2 class/0.cpp -o built", "one build", **options)
