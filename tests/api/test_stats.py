import csv
import json
import pickle
import sys
from collections import Counter

import pytest
from support import CASES, SAMPLE, run

import fastsolitario as fs
from fastsolitario.api.stats import wilson
from fastsolitario.cli import main


def test_histograms(backend):
    path = CASES / "agreed.in"
    summary = json.loads(run("stats", path, path, "--json", "--backend", backend).stdout)
    rows = list(csv.DictReader((CASES / "agreed.csv").read_text().splitlines())) * 2
    assert summary["deals"] == len(rows)
    assert summary["wins"] == sum(row["verdict"] == "GANA" for row in rows)
    for key in ("placed", "passes"):
        found = {
            (suits, value): count
            for suits, group in summary["suits"].items()
            for value, count in enumerate(group[key])
            if count
        }
        assert found == Counter((row["suits"], int(row[key])) for row in rows)


def test_totals_of_a_large_file(large):
    summary = json.loads(run("stats", large, "--json").stdout)
    assert (summary["deals"], summary["wins"]) == (200_000, fs.judge_file(large).wins)


def test_wilson_bounds_are_where_the_score_test_turns():
    for bound in wilson(81, 263):
        score = abs(81 / 263 - bound) / (bound * (1 - bound) / 263) ** 0.5
        assert score == pytest.approx(1.959964)
    assert (wilson(0, 9)[0], wilson(9, 9)[1]) == (0, 1)


def test_terminal(large):
    text = run("stats", large).stdout.decode()
    assert max(map(len, text.splitlines())) <= 80
    assert "200,000" in text
    assert "4 suits" in text


def test_no_deals(tmp_path):
    assert run("stats", "--plot", tmp_path / "a.svg", stdin=b"0").returncode == 0
    assert json.loads(run("stats", "--json", stdin=b"0").stdout)["rate"] is None


def test_plot(tmp_path):
    assert run("stats", "--plot", tmp_path / "a.png", stdin=SAMPLE).returncode == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert run("stats", "--plot", tmp_path / "a.txt", stdin=SAMPLE).returncode == 2


def test_plot_names_its_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib.backend_bases", None)
    assert main(["stats", "--plot", "a.png"]) == 2
    message = capsys.readouterr().err
    assert "needs the 'plot' extra: run " in message
    assert message.endswith(" matplotlib\n")


def test_plot_ignores_settings_meant_for_elsewhere(tmp_path, monkeypatch):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True")
    monkeypatch.setenv("MPLBACKEND", "inline-from-another-environment")
    assert run("stats", "--plot", "a.svg", stdin=SAMPLE, cwd=tmp_path).returncode == 0


def test_the_function_gives_what_the_command_prints(backend):
    path = CASES / "agreed.in"
    stats, printed = (
        fs.stats(path, backend=backend),
        json.loads(run("stats", path, "--json").stdout),
    )
    assert stats.to_dict() == printed
    assert (
        stats == fs.stats(fs.read_deals(path), backend=backend) == pickle.loads(pickle.dumps(stats))
    )
    own = stats.deals, stats.wins, stats.rate, list(stats.interval)
    assert own == tuple(printed[name] for name in ("deals", "wins", "rate", "interval"))
    assert f"<td>all</td><td>{stats.deals:,}</td>" in stats._repr_html_()
    assert (fs.stats(fs.Deals()).rate, fs.simulate(0).interval) == (None, None)


@pytest.mark.parametrize("threads", [1, 3])
def test_simulating_is_generating_and_counting(backend, threads):
    n = 1100 if backend == "python" else 70_001
    simulated = fs.simulate(n, "2-4", 9, threads=threads, backend=backend)
    assert simulated == fs.stats(fs.generate(n, "2-4", 9))
    options = "--suits", "2-4", "--seed", 9
    piped = run("stats", stdin=run("generate", n, *options).stdout).stdout
    assert run("stats", "--random", n, *options).stdout == piped


@pytest.mark.parametrize(
    "words", [["--seed", 0], ["--suits", 1], ["--random", 5, CASES / "sample.in"]]
)
def test_random_deals_or_files_but_not_both(words):
    assert run("stats", *words, stdin=SAMPLE).returncode == 2


def test_four_suits_win_as_often_as_the_count_says():
    stats, chance = fs.simulate(50_000_000), fs.odds(4)
    assert abs(stats.rate - chance) < 4 * (chance * (1 - chance) / stats.deals) ** 0.5


def test_shards_add_up():
    rules = fs.Rules(draw=3)
    whole = fs.simulate(900, "1-4", rules=rules)
    parts = [fs.simulate(n, "1-4", start=at, rules=rules) for at, n in [(0, 1), (1, 0), (1, 899)]]
    assert sum(parts[1:], parts[0]).to_dict() == sum(parts).to_dict() == whole.to_dict()
    assert whole.to_dict()["rules"] == {"draw": 3, "passes": None, "ranks": 10}
    shard = run("stats", "--random=899", "--start=1", "--suits=1-4", "--draw=3", "--json")
    assert json.loads(shard.stdout) == parts[2].to_dict()
    verdicts = fs.judge_array(fs.generate(900, "1-4"), rules=rules, details=True)
    for name in ("placed", "passes"):
        column = list(getattr(verdicts, name))
        assert getattr(whole, name) == [column.count(n) for n in range(max(column) + 1)]
    with pytest.raises(ValueError, match="different rules"):
        whole + fs.simulate(5)


def test_equal_counts_under_other_rules_are_not_equal():
    usual, limited = (fs.simulate(50, rules=fs.Rules(passes=limit)) for limit in (None, 60))
    assert usual.to_dict()["suits"] == limited.to_dict()["suits"]
    assert usual != limited
    assert len({usual, limited, fs.simulate(50)}) == 2


def test_an_older_pickle_has_no_rules():
    old = pickle.loads((CASES.parent / "released/v1/stats.pickle").read_bytes())
    assert (old.to_dict()["rules"], (old + old).to_dict()["rules"]) == (None, None)
    assert (old + old).deals == 2 * old.deals > 0


def test_rare_wins_can_be_read():
    def stats(wins):
        row = {"placed": [20_000_000 - wins, *[0] * 9, wins], "passes": [0, 20_000_000]}
        return fs.simulate(0) + fs.Stats({"suits": {"1": row}, "rules": usual})

    usual = fs.simulate(0).to_dict()["rules"]
    assert " 0.0000300%   0.0000137% to 0.0000655%" in str(stats(6))
    assert " 99.9999700% " in str(stats(20_000_000 - 6))
    rare, common = stats(6).plot(), stats(2_000_000).plot()
    assert (rare.axes[0].get_yscale(), common.axes[0].get_yscale()) == ("log", "linear")
    assert "draw 2, 10 ranks" in rare.texts[0].get_text()
