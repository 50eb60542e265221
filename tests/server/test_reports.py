"""A match's report over real sockets: what it holds, who sees what, and how long it lasts."""

import csv
import io

import pytest
from msgspec.structs import replace

from attrmatch_client import Refused
from attrmatch_server import backup
from attrmatch_server.records import matches, reports
from attrmatch_shared.engine.cards import find_sets
from attrmatch_shared.engine.timing import MINUTE, SECOND
from tests.support.service import Service
from tests.support.stored import contents

NAMES = ("Ann", "=1+1", "美咲", "Dev", "Eve")


async def classroom(service, pupils=5, **settings):
    """A teacher who only watches, and then the pupils."""
    teacher, *others = await service.room(pupils + 1, mode="starter", goal=1, **settings)
    await teacher.take_part(False)
    for pupil, name in zip(others, NAMES, strict=False):
        await pupil.rename(name)
    return teacher, *others


async def play(service, host, *racers):
    """One round, which they finish in this order."""
    await service.start_race(host, *racers)
    for racer in racers:
        await service.claim(racer)
    service.skip(SECOND)
    await racers[0].until(lambda s: s.over)
    return racers[0].state.match.id


def names_in(report):
    return [seat.name for seat in report.seats]


async def refusal(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value.code


async def test_the_host_sees_all_and_others_only_what_is_theirs_until_it_is_shared(service):
    teacher, *pupils = await classroom(service)
    ann, *_, eve = pupils
    id_ = await play(service, teacher, *pupils)
    await teacher.set_terms(eve.state.seat, benched=True)
    await play(service, teacher, *pupils[:-1])
    await teacher.end_match()

    whole = await teacher.report(f"https://example.org/m/{id_.lower()}")
    assert (whole.hosted, whole.you, whole.match.over, whole.entered) == (True, None, True, 5)
    assert names_in(whole) == list(NAMES)
    assert [each.points for each in whole.match.standings] == [7, 5, 3, 1, 0]
    assert [(each.tally.sets, len(each.rounds)) for each in whole.racers] == [(2, 2)] * 4 + [(1, 1)]
    assert (await teacher.replay(whole.rounds[1].replay)).race.round == 2
    assert sorted(whole.stumper.sets) == find_sets(whole.stumper.cards)
    (listed,) = (await teacher.matches()).matches
    assert (listed.id, listed.played, listed.racers) == (id_, 2, 5)
    rows = list(csv.reader(io.StringIO((await teacher.report_csv(id_)).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["Name", "Ann", "'=1+1", "美咲", "Dev", "Eve"]

    own = await eve.report(id_)
    assert own.racers == whole.racers[-1:]
    assert [each.place for each in own.match.standings] == [1, 2, 3, 5]
    assert [each.replay for each in own.rounds] == [whole.rounds[0].replay, None]
    assert len((await eve.report_csv(id_)).splitlines()) == 2
    assert (await eve.history()).rounds[0].match == id_
    assert (await eve.matches()).total == 0

    stranger = await service.client()
    outside = await stranger.report(id_)
    assert (outside.racers, outside.stumper) == ((), None)
    assert {each.replay for each in outside.rounds} == {None}
    assert {each.seat for each in outside.seats} == {2, 3, 4, *(a.seat for a in whole.match.awards)}
    assert await refusal(stranger.report_csv(id_)) == "not_allowed"
    assert await refusal(stranger.report_xlsx(id_)) == "not_allowed"
    assert await refusal(ann.share_report(id_)) == "not_host"
    assert await refusal(ann.report(whole.rounds[0].replay)) == "not_found"
    assert '"deals":[]' in await stranger.download_data()

    await teacher.share_report(id_)
    shared = await stranger.report(id_)
    assert (shared.racers, shared.rounds, shared.hosted) == (whole.racers, whole.rounds, False)
    deal = (await teacher.replay(whole.rounds[whole.stumper.round - 1].replay)).race.deal
    assert f'"deals":["{deal}"]' in await stranger.download_data()
    await teacher.share_report(id_, False)
    assert (await stranger.report(id_)).racers == ()


async def test_a_pupils_own_spreadsheet_has_no_place_in_the_lower_half(service):
    teacher, *pupils = await classroom(service, 9)
    id_ = await play(service, teacher, *pupils)

    async def places(reader):
        rows = csv.DictReader(io.StringIO((await reader.report_csv(id_)).decode("utf-8-sig")))
        return [(row["Place"], row["Round 1 place"]) for row in rows]

    assert await places(pupils[4]) == [("5", "5")]
    assert await places(pupils[5]) == [("", "")]
    assert (await places(teacher))[-1] == ("9", "9")


async def test_it_outlasts_its_room_and_comes_through_an_export(service, tmp_path_factory):
    teacher, *pupils = await classroom(service, 2, teams=2)
    id_ = await play(service, teacher, *pupils)
    await teacher.new_match()
    await service.start_race(teacher, *pupils)
    await teacher.end_race()  # Nobody found a set, so it is no round.
    second = await play(service, teacher, *pupils)
    await teacher.share_report(id_)
    assert [(each.id, each.played) for each in (await teacher.matches()).matches] == [
        (second, 1),
        (id_, 1),
    ]
    before = await teacher.report(id_)
    assert (before.match.over, len(before.match.teams)) == (False, 2)

    output, folder = io.BytesIO(), tmp_path_factory.mktemp("imported")
    await backup.export(service.store, output, pytest.fail)
    file = folder / "export.jsonl"
    file.write_bytes(output.getvalue().replace(b'"rounds":{"1"', b'"rounds":{"2"'))
    with pytest.raises(backup.BadBackupError, match="has the score of another"):
        backup.check(file)
    file.write_bytes(output.getvalue())
    backup.check(file)
    async with Service(folder) as other:
        await backup.restore(other.store, file)
        again = await other.client(token=teacher.token)
        after = await again.report(id_)
        assert (await again.matches()).total == 2
    assert replace(after, seq=before.seq) == before


async def test_listing_hides_its_names_and_the_match_goes_with_its_last_racer(service):
    teacher, ann, bob, cat = await classroom(service, 3)
    id_ = await play(service, teacher, cat, ann, bob)
    await teacher.set_terms(cat.state.seat, benched=True)
    await play(service, teacher, ann, bob)
    assert "美咲" in names_in(await teacher.report(id_))  # She is not in the last race.
    await teacher.configure(public=True)
    aliases = {seat.name for seat in teacher.state.seats.values()}
    assert set(names_in(await teacher.report(id_))) < aliases

    await ann.erase_data()
    await bob.erase_data()  # The second round was theirs alone.
    report = await teacher.report(id_)
    assert names_in(report).count("Former player") == 2
    assert ([each.round for each in report.rounds], report.match.played) == ([1], 2)
    await cat.erase_data()
    await teacher.end_match()
    assert await refusal(teacher.report(id_)) == "not_found"
    stored = contents(service.folder, service.redis)
    assert [key for key in stored if key.partition(":")[2].startswith(matches.Matches.keys)] == []


async def test_a_stand_in_is_no_host_of_the_report(service):
    teacher, ann, bob = await classroom(service, 2)
    code, token = teacher.state.room.code, teacher.token
    await teacher.take_part(True)
    await teacher.set_terms(1, benched=True)
    await teacher.close()
    await ann.until(lambda s: s.seats[1].presence == "away")
    service.skip(MINUTE)
    await ann.until(lambda s: s.room.host == s.seat)
    id_ = await play(service, ann, ann, bob)
    teacher = await service.client(token=token)
    assert [(await each.report(id_)).hosted for each in (teacher, ann)] == [True, False]

    await teacher.join(code)
    await teacher.until(lambda s: s.room.host == s.seat)
    await teacher.hand_over(bob.state.seat)
    await play(service, bob, ann, bob)
    assert [(await each.report(id_)).hosted for each in (teacher, bob)] == [True, True]
    await bob.share_report(id_)
    assert [(await each.report(id_)).shared for each in (teacher, ann, bob)] == [False, True, True]
    await bob.erase_data()
    assert not (await ann.report(id_)).shared


async def test_under_a_delay_a_round_is_only_for_its_racers_until_spectators_see_it(service):
    teacher, ann, bob = await classroom(service, 2, delay=30)
    id_ = await play(service, teacher, ann, bob)
    assert await refusal(teacher.report(id_)) == "not_found"
    assert (await teacher.matches()).matches == ()
    service.skip(30 * SECOND)
    await play(service, teacher, bob, ann)
    await teacher.end_match()
    late = await teacher.report(id_)
    assert (late.match.played, late.match.over, len(late.rounds)) == (1, False, 1)
    assert b"Round 2" not in await teacher.report_csv(id_)
    assert (await teacher.matches()).matches[0].played == 1
    assert (await ann.report(id_)).match.over
    service.skip(30 * SECOND)
    assert (await teacher.report(id_)).match.over


async def test_a_very_long_match_details_its_latest_rounds_and_totals_all(tmp_path, monkeypatch):
    monkeypatch.setattr(reports, "RUNS_DETAILED", 5)
    async with Service(tmp_path) as service:
        teacher, ann, bob = await classroom(service, 2)
        for _ in range(3):
            id_ = await play(service, teacher, ann, bob)
        report = await teacher.report(id_)
    assert [each.round for each in report.rounds] == [2, 3]
    assert (report.match.standings[0].points, report.racers[0].tally.sets) == (3, 3)
    assert report.racers[0].raced == 3
