"""A class as Moodle downloads it, and the reports that go back there."""

import pytest
from graded import GAME, LOOP, QUICK, C, as_bytes, call, grade, saved_in
from packing import make, packed
from support import posix

pytestmark = posix

WRONG = C.replace('"GANA"', '"PIERDE"')
TYPED = {"onlinetext.html": "<p>Hola</p>"}
# What each participant handed in, by Moodle's name for them and for the way.
HANDED_IN = {
    "Ana Gil_11_assignsubmission_file": {
        "main.c": f'#include "juego.h"\n{LOOP}',
        "juego.h": "",
        "juego.c": GAME,
    },
    "Ana Gil_11_assignsubmission_onlinetext": TYPED,
    "Ana Gil_12_assignsubmission_file": {"main.c": WRONG},
    "Íñigo Ruiz_13_assignsubmission_file": {"p.zip": packed("zip", {"p/a.c": C.encode()})},
    "Luis Paz_14_assignsubmission_onlinetext": TYPED,
    "Rosa Sanz_15_assignsubmission_file": {"a.c": C, "memoria.pdf": "%PDF"},
}


def download(path, kind, joint):
    files = {
        f"{entry}{joint}{name}": data
        for entry, own in HANDED_IN.items()
        for name, data in own.items()
    }
    make(path, kind, as_bytes(files))
    return path


@pytest.mark.parametrize(
    ("kind", "joint"), [("zip", "/"), ("zip", "_/"), ("zip", "_"), ("folder", "/"), ("folder", "_")]
)
def test_each_participant_gets_one_row(kind, joint, tmp_path):
    _, reports = grade(download(tmp_path / f"class.{kind}", kind, joint), *QUICK)
    assert [(one["student"], one["result"], one["entry"]) for one in reports.values()] == [
        ("Ana Gil (11)", "AC", "main.c"),
        ("Ana Gil (12)", "WA", "main.c"),
        ("Luis Paz", None, None),
        ("Rosa Sanz", "AC", "a.c"),
        ("Íñigo Ruiz", "AC", "p.zip/p/a.c"),
    ]


def test_the_table_tells_namesakes_apart(tmp_path):
    text = call("grade", download(tmp_path / "class.zip", "zip", "/"), *QUICK).stdout
    assert all(f"\n{name}  " in text for name in ("Ana Gil (11)", "Ana Gil (12)", "Rosa Sanz"))


def test_a_class_of_one_is_still_a_class(tmp_path):
    entry = "Ana Gil_11_assignsubmission_file"
    make(tmp_path / "c.zip", "zip", as_bytes({f"{entry}/a.c": LOOP, f"{entry}/b.c": GAME}))
    code, reports = grade(tmp_path / "c.zip", *QUICK)
    assert (code, [one["student"] for one in reports.values()]) == (0, ["Ana Gil"])


def test_other_names_are_kept_whole(tmp_path):
    make(tmp_path, "folder", as_bytes({"ana_1.c": C, "luis_2_file/a.c": C}))
    reports = grade(tmp_path, *QUICK)[1]
    assert [one["student"] for one in reports.values()] == ["ana_1.c", "luis_2_file"]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_saved_reports_are_named_as_moodle_takes_feedback(joint, tmp_path):
    grade(download(tmp_path / "class.zip", "zip", joint), *QUICK, "--save", tmp_path / "kept")
    assert saved_in(tmp_path / "kept") == [
        "Ana Gil_12_assignsubmission_file_report.in",
        "Ana Gil_12_assignsubmission_file_report.txt",
        "Luis Paz_14_assignsubmission_file_report.txt",
    ]


def test_a_long_name_keeps_the_participants_number(tmp_path):
    name = f"de_la_{'x' * 200}_7_assignsubmission_file_a.pdf"
    make(tmp_path / "c.zip", "zip", {name: b"", "a.c": C.encode()})
    grade(tmp_path / "c.zip", *QUICK, "--save", tmp_path / "kept")
    (saved,) = saved_in(tmp_path / "kept")
    assert saved.split("_")[1:] == ["7", "assignsubmission", "file", "report.txt"]


def test_saved_reports_follow_a_participant_who_renames_a_file(tmp_path):
    ana, namesake = (f"Ana Gil_{number}_assignsubmission_file_" for number in (11, 12))
    make(tmp_path / "1.zip", "zip", as_bytes({f"{ana}a.c": WRONG, f"{namesake}a.c": WRONG}))
    make(tmp_path / "2.zip", "zip", as_bytes({f"{ana}fixed.c": C}))
    for name in ("1.zip", "2.zip"):
        call("grade", tmp_path / name, *QUICK, "--save", tmp_path / "kept")
    assert saved_in(tmp_path / "kept") == [f"{namesake}report.in", f"{namesake}report.txt"]
