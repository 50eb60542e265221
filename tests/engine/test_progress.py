"""What is said of a pupil, and what is not."""

from datetime import UTC, date
from itertools import combinations

import pytest

from attrmatch_shared.engine.cards import compare, spoilers
from attrmatch_shared.engine.misses import Misses, missed_in
from attrmatch_shared.engine.pace import Sample
from attrmatch_shared.engine.race import Move
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import DAY
from attrmatch_shared.records.progress.diary import Diary
from attrmatch_shared.records.progress.findings import Classmates, findings_of
from attrmatch_shared.records.record import PlayedRound, Summary
from bench import progress as simulation

NUMBER, SHAPE, COLOR, FILL = 1, 2, 4, 8


def test_spoilers_are_the_mixed_features():
    for cards in combinations(range(0, 81, 4), 3):
        mixed = [1 << n for n, likeness in enumerate(compare(cards)) if likeness == "mixed"]
        assert spoilers(cards) == sum(mixed)


@pytest.mark.parametrize(
    ("mode", "newest_first", "weakness"),
    [
        ("starter", [[COLOR] * 7], "color"),
        ("full", [[COLOR] * 5], None),  # Too few.
        ("full", [[NUMBER | SHAPE | COLOR | FILL] * 50], None),
        (
            "starter",
            [[NUMBER | COLOR, SHAPE | COLOR, NUMBER | SHAPE] * 99],
            None,
        ),  # Each is 2 in 3.
        ("starter", [[NUMBER, SHAPE, COLOR] * 99], None),  # Fill is not among Starter's chances.
        ("full", [[NUMBER, SHAPE, COLOR, FILL] * 8, [FILL] * 99], None),  # It has ended.
        ("full", [missed_in([Move("miss", 0, (0, 1, 11))] * 20)], None),  # The same three cards.
    ],
)
def test_a_weakness_is_clearly_more_than_chance(mode, newest_first, weakness):
    misses = Misses()
    for missed in newest_first:
        misses.add_earlier(mode, bytes(missed))
    assert misses.weakness() == weakness


def test_misses_on_fill_are_out_of_those_that_had_one():
    misses = Misses()
    misses.add_earlier("starter", bytes([COLOR] * 3))
    misses.add_earlier("full", bytes([COLOR | FILL, NUMBER]))
    counts = [(each.misses, each.of) for each in misses.by_feature()]
    assert counts == [(1, 5), (0, 5), (4, 5), (1, 2)]


def played(seconds, mode="starter", format_="own", *, allowed=True, hints=0, sets=8, misses=0):
    return seconds, Rules(mode, format_, 0, allowed), sets, misses, hints


def found_in(weeks, classmates=()):
    """Each week has two days with three rounds that are all alike."""
    compared = Classmates(date.fromordinal(date(1970, 1, 1).toordinal() + 7 * len(weeks)))
    for pupil in (*classmates, weeks):
        diary = Diary(UTC)
        for week, (seconds, rules, *counts) in enumerate(pupil):
            sample = Sample(100 * counts[0] or 30, 1000 * seconds * (counts[0] or 1))
            for day in (1, 3) * 3:
                at = (7 * week + day) * DAY
                round_ = PlayedRound("", "hosted", rules, "", None, at, 9, 1, *counts, None, None)
                diary.add_earlier(Summary(round_, 1, (), sample))
        compared.add(diary)
    return findings_of(diary, compared)


@pytest.mark.parametrize(
    "later",
    [
        played(30, "full"),
        played(30, format_="same"),
        played(30, allowed=False),
        played(30, hints=8),
    ],
    ids=["mode", "format", "hints allowed", "hints taken"],
)
def test_a_change_of_setting_is_no_trend(later):
    assert found_in([played(8)] * 6 + [later] * 6) == ((), None, None)


def test_a_trend_shows_through_a_change_of_mode_but_not_in_a_fortnight():
    weeks = [played(s) for s in (16, 13, 11)] + [played(s, "full") for s in (36, 30, 25, 21, 17)]
    concerns, trend, _ = found_in(weeks)
    assert (concerns, trend.kind.mode) == ((), "full")
    assert (trend.before, trend.after) == pytest.approx((37_000, 17_000), rel=0.05)
    assert found_in(weeks[::-1]).concerns == ("slower",)
    assert found_in([played(30), played(5)]).trend is None


@pytest.mark.parametrize(
    ("week", "concerns"),
    [
        (played(14), ()),
        (played(30), ("behind",)),
        (played(30, "full"), ()),
        (played(10, misses=20), ("guessing",)),
        (played(120, sets=0), ("stuck",)),
        (played(120, format_="one", sets=0), ()),  # Others got there first.
    ],
)
def test_who_needs_help(week, concerns):
    assert found_in([week] * 2, [[played(10)] * 2] * 5).concerns == concerns


def test_simulated_pupils_are_mostly_told_apart():
    nothing, weak, _, faster, slower, _, slow = simulation.rates(
        range(5), simulation.Term()
    ).values()
    assert nothing["anything false"] < 0.1
    assert min(weak["found"], slow["found"]) >= 0.8
    assert min(faster["found"], slower["found"]) >= 0.5
