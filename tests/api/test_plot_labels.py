"""The plot of `stats` says what each of its parts is."""

import pytest

import fastsolitario as fs


@pytest.mark.parametrize("suits", [1, 4])
def test_the_interval_and_the_winning_bar_are_labelled(suits):
    stats = fs.simulate(2000, suits)
    row = stats.to_dict()["suits"][str(suits)]
    low, high = row["interval"]
    placed = stats.plot().axes[0]
    assert placed.get_title("left").endswith(f"won (95% interval: {low:.3%} to {high:.3%})")
    (label,) = placed.texts
    assert (label.get_text(), label.xy) == ("won", pytest.approx((10 * suits, row["rate"])))
