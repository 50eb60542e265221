"""Who sees what. Names and figures are marked, and every byte that a viewer gets is searched."""

import re
from types import SimpleNamespace
from typing import get_args

import msgpack
import pytest

from attrmatch_client import Refused, Task
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol.base import Query
from attrmatch_shared.protocol.requests import ClientMessage
from attrmatch_shared.protocol.routes import ROUTES
from tests.protocol.wire import wire
from tests.rooms.stage import a_miss
from tests.support.classes import make_class, solve
from tests.support.raw import fetch
from tests.support.service import Service

TITLE, SENDER = "Marked title", "Chosen name"
MISSES, TARGET = 17, 19  # The last pupil's.
PROGRESS = ("get_progress", "get_progress_csv", "get_progress_xlsx")
TEACHERS_ONLY = {
    "configure_class": {"self_add": True},
    "add_pupils": {"names": ["Jo"]},
    "rename_pupil": {"name": "Jo"},
    **{type_: {} for type_ in ("merge_pupils", "remove_pupil", "replace_card", "correct_tap")},
    **{type_: {} for type_ in ("start_lesson", "end_lesson", "free_name")},
    "set_homework": {"task": {"kind": "daily"}},
    "move_homework": {"id": 1, "due": "2030-01-01"},
    "delete_homework": {"id": 1},
}
_NO_FIGURES = {"seat", "name", "name_key", "avatar", "kind", "presence", "racing", "round_trip"}
_NO_FIGURES |= {"face", "here", "visited_at", "type", "reaction", "terms", "dailies", "lost", "won"}


def parts(value):
    """Every map in a message."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from parts(part)


def maps_sent_to(viewer):
    return list(parts([msgpack.unpackb(message) for message in viewer.received]))


def marks(viewer):
    """The marked names, title and figures in all that a viewer was ever sent."""
    found = {each.decode() for each in re.findall(rb"Marked \w+", viewer.everything)}
    for each in maps_sent_to(viewer):
        if each.get("misses") == MISSES or f",{MISSES}," in each.get("text", ""):
            found.add(MISSES)
        if each.get("target") == TARGET:
            found.add(TARGET)
    return found


def told_of(viewer, seat):
    """The names of whatever else a viewer was told about one person."""
    about = (each for each in maps_sent_to(viewer) if each.get("seat") == seat)
    return {key for each in about for key, value in each.items() if value} - _NO_FIGURES


def queries(scene):
    """The fields of each query that could tell of someone else, or None for those that cannot."""
    by_code, by_match = [{"code": scene.code}], [{"id": scene.match}]
    replays = [scene.replay, scene.evened, scene.challenge]
    return {
        "list_rooms": [{}],
        "find_room": [{}, *by_code],
        "get_replay": [{"id": id_, "seats": n} for id_ in replays for n in ([], [scene.last])],
        "make_challenge": [{"replay": id_} for id_ in replays],
        "get_challenge": [{"id": id_} for id_ in replays],
        "get_stats": [{}],
        "get_history": [{}, {"company": True}],
        "get_data": [{}],
        "get_devices": [{}],
        "get_report": by_match,
        "get_report_csv": by_match,
        "get_report_xlsx": by_match,
        **dict.fromkeys(PROGRESS, by_code),
        "get_matches": [{}],
        "get_room_page": by_code,
        "get_my_rooms": [{}, {"day": "today"}],
        "get_sets_taken": [{}],
        "ask_to_join": by_code,
        **dict.fromkeys(("get_class_page", "get_cards", "get_roll"), by_code),
        "get_class_homework": by_code,
        **{type_: [{}, *by_code] for type_ in ("get_homework", "get_question")},
        # These are answered as `get_question` is.
        **dict.fromkeys(("answer_question", "save_learning")),
        # Only a teacher gets an answer to these, and it is what one of those above gives.
        **dict.fromkeys(TEACHERS_ONLY),
        # These are answered as `get_roll` is, or with what the asker sent.
        **dict.fromkeys(("tap_name", "add_own_name", "preview_names", "create_class")),
        # Only an owner gets an answer to these, and it is what `get_room_page` gives.
        **dict.fromkeys(("keep_room", "change_code", "remove_member", "answer_request")),
        # These are about the asker alone, or are answered by `done`.
        **dict.fromkeys(("make_link", "make_recovery", "check_link", "use_link", "sign_out")),
        **dict.fromkeys(("set_profile", "erase_me", "share_report")),
        **dict.fromkeys(("upload_round", "find_round")),
        **dict.fromkeys(("delete_room", "leave_kept_room", "read_code")),
    }  # fmt: skip


def test_no_query_is_left_out():
    asked = queries(SimpleNamespace(code="", match="", replay="", evened="", challenge="", last=0))
    kinds = (kind for kind in get_args(ClientMessage) if issubclass(kind, Query))
    assert set(asked) == {kind.__struct_config__.tag for kind in kinds}


async def ask_everything(viewer, scene):
    for type_, variants in queries(scene).items():
        for fields in variants or ():
            answer = await viewer.ask(type_, **fields)
            assert answer.get("code") != "malformed", answer


async def gather(service, pupils, *, kept=False, **settings):
    """A teacher who watches, and pupils with marked names."""
    teacher = await service.client()
    code = await teacher.create("Marked teacher", mode="full")
    await teacher.take_part(False)
    await teacher.configure(rounds=3, **settings)
    if kept:
        await teacher.keep_room(TITLE)
    racers = [await service.client() for _ in range(pupils)]
    for number, pupil in enumerate(racers):
        await pupil.join(code, f"Marked p{number}")
    last = racers[-1].state.seat
    names = {"Marked teacher", *(f"Marked p{number}" for number in range(pupils))}
    return SimpleNamespace(teacher=teacher, racers=racers, code=code, last=last, names=names)


async def play(service, scene):
    """Two score, the last pupil only misses, and the rest idle. The winner sends a challenge."""
    first, second, *_, last = scene.racers
    await service.start_race(scene.teacher, *scene.racers)
    for _ in range(MISSES):
        service.skip(10 * SECOND)
        await service.claim(last, a_miss(last.state.board.cards))
    for scorer in (first, first, second):
        await service.claim(scorer)
    await last.react("clap")
    await scene.teacher.end_race()
    await first.until(lambda state: state.race.replay)
    scene.replay, scene.match = first.state.race.replay, first.state.match.id
    scene.evened = scene.replay
    scene.challenge = scene.replay
    if not first.state.room.teachers:
        scene.challenge = (await first.make_challenge(scene.replay, name=SENDER)).id


async def play_evened(service, scene):
    """A second round, in which the last pupil has a marked target and the same two score."""
    await scene.teacher.configure(evened=True)
    await scene.teacher.set_terms(scene.last, target=TARGET)
    await service.start_race(scene.teacher, *scene.racers)
    for scorer in scene.racers[:2]:
        await service.claim(scorer)
    await scene.teacher.end_race()
    scene.evened = (await service.stored_room(scene.teacher)).race.config.id


@pytest.mark.parametrize(("pupils", "kept"), [(9, False), (4, True)], ids=["crowd", "group"])
async def test_each_kind_of_viewer_gets_only_what_is_theirs(service, pupils, kept):
    scene = await gather(service, pupils, kept=kept)
    title = {TITLE} if kept else set()
    async with (
        wire(service, token=scene.teacher.token) as projector,
        wire(service) as classmate,
        wire(service, token=scene.racers[-1].token) as own_second_tab,
        wire(service) as watcher,
        wire(service) as stranger,
    ):
        await classmate.ask("join", code=scene.code)
        for viewer in (projector, own_second_tab, watcher):
            await viewer.ask("watch", code=scene.code)
        for viewer in (classmate, watcher):
            await viewer.send("follow", seats=[scene.last], tables=4)
        await play(service, scene)
        await play_evened(service, scene)
        for viewer in (projector, classmate, own_second_tab, watcher):
            while scene.evened.encode() not in viewer.everything:
                await viewer.next()
        for viewer in (projector, classmate, own_second_tab, watcher, stranger):
            await ask_everything(viewer, scene)

        assert marks(projector) == {*scene.names, *title, MISSES, TARGET}
        assert marks(own_second_tab) == {*scene.names, *title, MISSES, TARGET}
        assert marks(classmate) == {*scene.names, *title}
        assert marks(watcher) == marks(stranger) == set()
        assert told_of(projector, scene.last) >= {"misses", "place", "by_hand"}
        for viewer in (classmate, watcher, stranger):
            assert told_of(viewer, scene.last) == set()

        # Nobody but the leaders has a run or a table shown, and no screen picks another by itself.
        leaders = {racer.state.seat for racer in scene.racers[:2]}
        updates = watcher.all_of("snapshot") + watcher.all_of("update")
        assert {run["seat"] for each in updates for run in each.get("runs", ())} == leaders
        for viewer in (watcher, projector):
            assert {each["board"]["seat"] for each in viewer.all_of("board")} <= leaders

        await scene.teacher.share_report(scene.match)
        await ask_everything(stranger, scene)
        assert marks(stranger) >= {*scene.names - {"Marked teacher"}, MISSES, TARGET}

    for route in ROUTES.values():
        for id_ in (scene.code, scene.replay, scene.match, scene.challenge):
            page = await fetch(service.next_url(), route.path.replace("*", id_))
            assert (page.status, b"Marked" in page.body) == (200, False)


async def test_only_its_teachers_get_a_class_s_progress(service):
    school = await make_class(service, ["Marked p0", "Marked p1"], TITLE)
    tablets = await school.lesson(*school.ids)
    await school.round(dict.fromkeys(tablets, 1))
    other_teacher = (await make_class(service)).teacher
    for client in (school.teacher, await school.at_home("Marked p0"), tablets[0], other_teacher):
        async with wire(service, token=client.token) as viewer:
            answers = [await viewer.ask(type_, code=school.code) for type_ in PROGRESS]
            teaches = client is school.teacher
            assert [each["type"] != "error" for each in answers] == [teaches] * 3
            assert marks(viewer) == ({*school.ids, TITLE} if teaches else set())


async def test_a_class_shows_its_list_during_a_lesson_and_its_figures_to_teachers(service):
    names = [f"Marked p{number}" for number in range(4)]
    school = await make_class(service, names, TITLE)
    teacher, code, listed = school.teacher, school.code, {*names, TITLE}
    home = await school.at_home(names[2])
    racers = await school.lesson(*names)
    await teacher.set_homework(code, Task("drill", feature="color"))
    await solve(racers[-1], MISSES, right=False, homework=1, code=code)
    assert (await teacher.class_homework(code)).assignments[0].work[-1].misses == MISSES
    await teacher.configure(mode="full", seconds=0, evened=False, spectator_names=True)
    scene = SimpleNamespace(teacher=teacher, racers=racers, code=code, last=racers[-1].state.seat)
    await play(service, scene)
    await play_evened(service, scene)
    page, cards = await teacher.class_page(code), await teacher.cards(code)
    secrets = [page.teacher_code[6:], *(each for c in cards for each in (c.code, c.secret))]

    async def learnt_by(device, *entries):
        async with wire(service, token=device and device.token) as viewer:
            for entry in entries:
                await viewer.ask(entry, code=code, takeover=True)
            await ask_everything(viewer, scene)
            ids = dict(zip(("pupil", "into", "really"), school.ids.values(), strict=False))
            for type_, fields in TEACHERS_ONLY.items():
                refusal = await viewer.ask(type_, code=code, **ids, **fields)
                assert refusal["code"] in ("not_found", "not_host")
            assert not any(secret.encode() in viewer.everything for secret in secrets)
            return marks(viewer)

    assert await learnt_by(racers[-1], "join") == {*listed, MISSES, TARGET}
    assert await learnt_by(racers[0], "join") == await learnt_by(None, "watch") == listed
    await teacher.end_lesson(code)
    for device in (racers[-1], None):
        assert await learnt_by(device, "join", "watch") == set()
    assert not await learnt_by(home, "join", "watch") & {MISSES, TARGET}
    await teacher.start_lesson(code)
    await teacher.set_terms(scene.last, target=0)
    await school.tap(names[-1], racers[-1])
    assert await learnt_by(racers[-1], "join") == listed
    async with wire(service) as second_teacher:
        await second_teacher.ask("join", code=page.teacher_code)
        await ask_everything(second_teacher, scene)
        assert marks(second_teacher) == {*listed, MISSES, TARGET}


async def test_a_few_friends_keep_their_names_and_see_each_other(service):
    scene = await gather(service, 3)
    await play(service, scene)
    replay = await (await service.client()).replay(scene.replay)
    assert {seat.name for seat in replay.seats} == scene.names - {"Marked teacher"}
    assert max(run.misses for run in scene.racers[0].state.runs.values()) == MISSES


@pytest.mark.parametrize("pupils", [3, 9])
async def test_a_challenge_leads_to_its_senders_run_and_nothing_else(service, pupils):
    scene = await gather(service, pupils)
    await play(service, scene)
    async with wire(service) as taker:
        assert (await taker.ask("get_replay", id=scene.challenge))["type"] == "error"
        entered = await taker.ask("take_challenge", challenge=scene.challenge, round="attempt")
        assert entered["type"] == "entered", entered
        service.skip(5 * SECOND)
        await taker.next("board")
        assert (await taker.ask("give_up"))["outcome"] == "ok"
        await taker.ask("get_challenge", id=scene.challenge)
        replay = await taker.ask("get_replay", id=scene.challenge)
        assert [seat["name"] for seat in replay["seats"]] == [SENDER]
        assert [run["sets"] for run in replay["runs"]] == [2]
        assert marks(taker) == set()
        for id_ in (scene.replay, scene.match, scene.code):
            assert id_.encode() not in taker.everything


async def test_a_challenges_link_is_not_made_from_its_replays(service, command, tmp_path):
    """Two servers with the same data give the same run different links."""
    [racer] = await service.room(1)
    replay = await service.play_solo(racer)
    await command("export", tmp_path / "before", on=service)
    first = (await racer.make_challenge(replay)).id
    assert (await racer.make_challenge(replay)).id == first
    async with Service(tmp_path / "other") as other:
        await command("import", tmp_path / "before", on=other)
        assert (await (await other.client(token=racer.token)).make_challenge(replay)).id != first


async def test_an_unshared_report_names_nobody_for_tying_on_nothing(service):
    scene = await gather(service, 9)
    await play(service, scene)
    report = await (await service.client()).report(scene.match)
    assert [each.seat for each in report.match.standings] == [2, 3]
    assert (report.racers, report.entered) == ((), 9)


async def test_a_room_that_shows_spectators_nothing_sends_them_nothing(service):
    scene = await gather(service, 3, spectators="nothing")
    await play(service, scene)
    await scene.teacher.configure(locked=True)
    async with wire(service) as watcher:
        await watcher.ask("watch", code=scene.code)
        await watcher.ask("get_stats")
        [snapshot] = watcher.all_of("snapshot")
        assert (snapshot["seats"], snapshot["runs"], snapshot.get("match")) == ([], [], None)
        assert marks(watcher) == set()
        assert scene.replay.encode() not in watcher.everything
        assert scene.match.encode() not in watcher.everything


async def test_the_host_can_let_spectators_see_names_but_not_figures(service):
    scene = await gather(service, 9, spectator_names=True)
    await play(service, scene)
    async with wire(service) as watcher:
        await watcher.ask("watch", code=scene.code)
        await watcher.ask("get_stats")
        assert marks(watcher) == scene.names


@pytest.mark.parametrize("passing", ["leave", "hand_over"])
async def test_a_new_host_gains_no_figures_of_rounds_that_they_did_not_host(service, passing):
    scene = await gather(service, 9)
    await play(service, scene)
    heir = scene.racers[0]
    await (scene.teacher.leave() if passing == "leave" else scene.teacher.hand_over(2))
    await heir.until(lambda state: state.room.owner == 2)
    with pytest.raises(Refused):
        await heir.share_report(scene.match)
    await heir.close()
    async with wire(service, token=heir.token) as new_host:
        await new_host.ask("join", code=scene.code, takeover=True)
        await ask_everything(new_host, scene)
        assert MISSES not in marks(new_host)

        # The round that they do host is theirs, and the old one stays the teacher's.
        await new_host.ask("start")
        service.skip(5 * SECOND)
        await scene.racers[-1].until(lambda state: state.racing and state.board)
        await service.claim(scene.racers[-1])
        await new_host.ask("end_race")
        await new_host.ask("share_report", id=scene.match, shared=True)
        await ask_everything(new_host, scene)
        assert MISSES not in marks(new_host)
        [*_, report] = new_host.all_of("report")
        [last] = (each for each in report["racers"] if each["seat"] == scene.last)
        assert [each["round"] for each in last["rounds"]] == [2]
    [last] = (e for e in (await scene.teacher.report(scene.match)).racers if e.seat == scene.last)
    assert last.tally.misses == MISSES


async def test_the_sets_taken_name_only_leaders_and_go_only_to_those_still_racing(service):
    scene = await gather(service, 9, format="one")
    await service.start_race(scene.teacher, *scene.racers)
    for step, scorer in enumerate(scene.racers[:6]):
        await scorer.until(lambda state, step=step: state.board.step == step)
        await service.claim(scorer)
    *_, sixth, other, _, last = scene.racers
    leaders = [each.state.seat for each in scene.racers[:4]]
    assert [each.seat for each in await other.sets_taken()] == [*leaders, 0, 0]
    assert [each.seat for each in await sixth.sets_taken()] == [*leaders, 0, sixth.state.seat]
    await last.give_up()
    assert (await last.sets_taken(), await scene.teacher.sets_taken()) == ((), ())
