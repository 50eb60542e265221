"""What a report makes of a round, and its spreadsheet."""

import csv
import io

import pytest

from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.reports import Tally
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.records.report import Reader, report_of
from attrmatch_shared.records.round_summary import RoundSummarizer
from attrmatch_shared.records.spreadsheet import as_text, csv_lines, rows_of
from tests.rooms.stage import FULL, PUZZLE, lobby, race


def summary_of(record):
    summarizer = RoundSummarizer(record)
    for run in record.runs:
        summarizer.add(run)
    return summarizer.summary()


def ended(stage):
    if stage.room.live_race:
        stage.send(1, requests.EndRace)
    return summary_of(stage.records[-1])


def take_turns(stage, seats, wait, choice=0):
    stage.wait(wait)
    for seat in seats:
        stage.claim(seat, stage.table(seat).open_sets()[choice])


@pytest.mark.parametrize(
    "rules",
    [
        {"deal": FULL},
        {"deal": FULL, "format": "same"},
        {"deal": FULL, "format": "one"},
        {"deal": PUZZLE},
    ],
)
def test_the_stumper_is_the_table_that_held_everyone_up(rules):
    stage = race(3, **rules)
    takers = [1] if rules.get("format") == "one" else [1, 2, 3]
    for _ in range(3):
        take_turns(stage, takers, 4000)
    table = stage.table(1)
    take_turns(stage, takers, 30_000, choice=-1)
    take_turns(stage, takers, 4000)
    stumper = ended(stage).hardest_table
    assert (stumper.step, stumper.met, stumper.stumped, stumper.longest) == (3, 3, 3, 30_000)
    assert (stumper.cards, stumper.sets[0]) == (table.cards, table.open_sets()[-1])
    assert sorted(stumper.sets) == table.open_sets()


def test_a_table_past_the_first_deck_is_found_again():
    stage = race(1, mode="starter", seconds=300)
    for _ in range(12):
        take_turns(stage, [1], 4000)
    table = stage.table(1)
    stage.wait(300_000)
    assert (table.lap, ended(stage).hardest_table.cards) == (1, table.cards)


def test_misses_and_hints_of_many_outweigh_the_long_look_of_one():
    stage = race(3, deal=FULL, format="same", hints=True)
    take_turns(stage, [1, 2, 3], 20_000)
    stage.wait(1000)
    stage.miss(1)
    stage.miss(1)
    stage.hint(2)
    take_turns(stage, [1, 2, 3], 0)
    take_turns(stage, [1, 2], 20_000)
    for seat in (1, 2):
        stage.send(seat, requests.GiveUp)
    stage.wait(120_000)
    digest = ended(stage)
    assert (digest.hardest_table.step, digest.hardest_table.stumped, digest.hardest_table.met) == (
        1,
        2,
        3,
    )
    times = stage.race.runs[1].times
    assert digest.entries[1].shown.tally == Tally(3, 2, 0, times[-1] // 3)
    assert digest.entries[2].shown.tally.hints == 1


def test_racers_who_took_other_sets_are_at_other_tables_and_bots_are_not_people():
    stage = lobby(2, deal=PUZZLE)
    stage.send(1, requests.AddBot, "easy")
    stage.start()
    take_turns(stage, [1], 1000)
    take_turns(stage, [2], 0, choice=1)
    stage.wait(20_000)
    stumper = ended(stage).hardest_table
    assert (stumper.step, stumper.met, len(stumper.sets)) == (1, 1, 5)


@pytest.mark.parametrize(
    "name",
    [
        *("=1+1", "+1", "-1", "@SUM(A1)", "\tAda", "\r=1", " =1", "\u200d=1+1", "\u2212A1"),
        *("\uff1d1+1", "\uff0b1", "\uff0d1", "\uff20A", "007", "3/4", "1e5", "1.50", "10:30"),
        *("Jan 2", "JAN-2", "2 May", "März 3", "3 août", "Sept2", "5 pm", "1月2日", "true", "٣/٤"),
    ],
)
def test_a_name_that_a_spreadsheet_would_rewrite_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_other_names_are_left_alone():
    names = ["Ann-Marie", "a=b", "12", "2Pac", "O'Neil", "美咲", "نور", "🙂"]
    names += ["Jan", "Jan (2)", "Maria 2", "Table 3", "May 7B"]
    assert list(map(as_text, names)) == names


def test_the_spreadsheet_has_a_row_for_each_racer_and_columns_for_each_round():
    stage = lobby(2, mode="starter", goal=1, teams=2)
    stage.play_round(2, 1)
    stage.join("p3")
    stage.start()
    for seat, wait in ((2, 1500), (3, 1000), (1, 1000)):
        take_turns(stage, [seat], wait)
    summaries = [*map(summary_of, stage.records[:1]), ended(stage)]
    names = {1: 'Bob "B", Jr', 2: "Zoë;=1+1", 3: "1.5x"}
    entrants = {seat: Entrant(f"p{seat}", name) for seat, name in names.items()}
    report = report_of(0, stage.room.match, summaries, entrants, Reader("p1", [1], []))

    text = "".join(csv_lines(rows_of(report)))
    rows = {row["Name"]: row for row in csv.DictReader(io.StringIO(text), strict=True)}
    assert list(rows) == [names[2], names[3], names[1]]
    zoe, latecomer = rows[names[2]], rows[names[3]]
    assert [zoe[key] for key in ("Place", "Points", "Rounds", "Sets")] == ["1", "3", "2", "2"]
    assert (zoe["Round 2 seconds a set"], zoe["Seconds a set"]) == ("1.5", "1.2")
    assert {row["Team"] for row in rows.values()} == {"Red", "Blue"}
    assert (latecomer["Round 1 sets"], latecomer["Round 2 place"]) == ("", "2")
    # Where Excel splits on semicolons, no part of a name may become a cell of its own.
    assert {len(row) for row in csv.reader(io.StringIO(text), delimiter=";")} == {1}

    european = csv.DictReader(csv_lines(rows_of(report), decimal_comma=True), delimiter=";")
    paces = {row["Name"]: row["Round 2 seconds a set"] for row in european}
    assert paces == {names[2]: "1,5", names[3]: "2,5", names[1]: "3,5"}
    swiss = csv.DictReader(csv_lines(rows_of(report), semicolons=True), delimiter=";")
    assert [row["Round 2 seconds a set"] for row in swiss] == ["1.5", "2.5", "3.5"]
