"""With a delay, whoever is not racing is sent the race late."""

import pytest

from attrmatch_server.rooms import spectator_delay
from attrmatch_shared.engine.deals import deck_of
from attrmatch_shared.engine.timing import COUNTDOWN
from tests.protocol.test_secrets import cards_sent_to
from tests.protocol.wire import wire
from tests.rooms.stage import FULL, PUZZLE, refused
from tests.support.service import Service, eventually

DELAY = 30_000


async def settled(host, *viewers):
    """The room's settings are not delayed, so a change arrives after all else that was due."""
    await host.configure(hide_code=(hidden := not host.state.room.hide_code))
    for viewer in (host, *viewers):
        await viewer.until(lambda s: s.room.hide_code == hidden)


def skip_to(service, at):
    service.skip(max(0, at - service.clock.now()))


def score(client):
    state = client.state
    return state.match.played, state.match.standings, sum(s.points for s in state.seats.values())


async def win(service, winner, host):
    await service.finish(winner)
    await host.end_race()
    await winner.until(lambda s: s.over)
    return winner.state.race


async def test_nothing_is_on_the_wire_before_its_time(service):
    host, guest = await service.room(2, deal=FULL, goal=2, delay=30)
    async with wire(service) as watcher:

        async def after(at):
            skip_to(service, at)
            await settled(host)
            wanted = host.state.room.hide_code
            while ((await watcher.next()).get("room") or {}).get("hide_code") != wanted:
                pass
            await watcher.ask("list_rooms")  # Boards follow the update.
            return [run for each in watcher.all_of("update") for run in each.get("runs", ())]

        await watcher.ask("watch", code=host.state.room.code)
        await service.start_race(host, guest)
        await service.claim(host)
        service.skip(8000)
        race = await win(service, host, host)
        first, _ = host.state.runs[1].times
        assert (race.late_by, host.state.showing) == (0, ())

        await after(race.starts_at + DELAY - 4000)
        assert cards_sent_to(watcher) == set()
        runs = await after(race.starts_at + first + DELAY)
        assert max(run["sets"] for run in runs) == 1
        assert cards_sent_to(watcher) == set(deck_of(FULL)[:15])
        report = await watcher.ask("get_report", id=host.state.match.id)
        assert not report.get("played")
        secrets = (FULL, race.replay, host.state.match.id, "gained", "finished")
        assert not [secret for secret in secrets if secret.encode() in watcher.everything]
        seats = [seat for each in watcher.all_of("update") for seat in each.get("seats", ())]
        assert not any(seat["points"] or seat["wins"] for seat in seats)

        await after(race.ended_at + DELAY)
        assert all(secret.encode() in watcher.everything for secret in secrets)
        races = [each["race"] for each in watcher.all_of("update") if "race" in each]
        assert {(each["starts_at"], each["late_by"]) for each in races} == {(race.starts_at, DELAY)}


async def test_arriving_or_returning_after_a_restart_shows_the_same_past(service):
    host, guest = await service.room(2, mode="puzzle", delay=30)
    early = await service.spectator(host)
    await service.start_race(host, guest)
    await service.claim(guest)
    first_set_at = service.clock.now()
    service.skip(15_000)
    race = await win(service, host, host)
    skip_to(service, first_set_at + DELAY)
    await early.until(lambda s: s.runs[2].sets and len(s.boards) == 2)
    before = (early.state.race, early.state.runs, early.state.boards, score(early))
    assert (early.state.runs[1].sets, score(early)) == (0, (0, (), 0))

    await service.stop()
    await service.start()
    await early.resume()
    viewers = [early, await service.spectator(host), await service.spectator(host)]
    for each in viewers:
        assert (each.state.race, each.state.runs, each.state.boards, score(each)) == before
    skip_to(service, race.ended_at + DELAY)
    for each in viewers:
        await each.until(lambda s: s.over)
        assert (each.state.runs, score(each)) == (host.state.runs, score(host))


async def test_a_host_who_only_watches_is_late_and_still_in_charge(service):
    host, racer, benched = await service.room(3, goal=1, delay=30)
    await host.take_part(False)
    await host.add_bot("easy")
    await host.set_terms(3, benched=True)
    await host.start()
    assert (host.state.race.phase, host.state.race.late_by) == ("countdown", DELAY)
    await host.end_race()
    assert host.state.race.called_off

    await host.start()
    service.skip(COUNTDOWN)
    await racer.until(lambda s: s.racing)
    race = await win(service, racer, host)
    await host.end_race()  # Their picture has not ended.
    skip_to(service, race.starts_at + DELAY - 400)
    for each in (host, benched):
        await each.until(lambda s: s.showing == (2, 4))
    skip_to(service, race.ended_at + DELAY)
    await host.until(lambda s: s.over)
    with refused("not_racing"):
        await host.end_race()
    await host.start()
    assert (host.state.race.number, host.state.race.phase) == (3, "countdown")


async def test_a_racer_never_gets_tables_and_a_latecomer_turns_live(service):
    host, guest = await service.room(2, seconds=120, delay=10, spectators="tables")
    latecomer = await service.client()
    await service.start_race(host, guest)
    service.skip(11_000)
    await service.claim(host)
    await guest.give_up()
    await latecomer.join(host.state.room.code)
    assert (latecomer.state.race.late_by, latecomer.state.runs[1].sets) == (0, 1)
    second_tab = await service.client(token=latecomer.token)
    await second_tab.watch(host.state.room.code)
    assert (set(second_tab.state.runs), second_tab.state.withheld) == ({1, 2}, True)
    await settled(host, guest, second_tab)
    assert (set(guest.state.boards), second_tab.state.boards) == ({2}, {})
    service.skip(11_000)
    await second_tab.until(lambda s: 3 in s.runs)


async def test_a_rematch_lets_the_late_picture_end(service):
    host, second, out, leaver = racers = await service.room(4, goal=1, delay=30, rounds="knockout")
    watcher = await service.spectator(host)
    await leaver.rename("Typed")
    await service.start_race(*racers)
    await service.finish(second)
    await leaver.leave()
    first = await win(service, host, host)
    after_first = score(host)
    await host.configure(delay=10)
    service.skip(8000)
    await service.start_race(host, second)
    await settled(host, watcher, out)
    assert (watcher.state.race.number, watcher.state.race.late_by) == (1, DELAY)
    assert (score(watcher), watcher.state.seats[3].sits_out) == ((0, (), 0), None)
    # Whoever raced it is not taken back to it.
    assert (out.state.race.number, out.state.race.late_by, score(out)) == (2, 10_000, score(host))
    stranger = await service.spectator(host)
    assert (stranger.state.race.number, score(stranger)) == (1, (0, (), 0))

    await settled(host, watcher)
    skip_to(service, first.ended_at + DELAY)
    await watcher.until(lambda s: s.over)
    assert (watcher.state.race.replay, score(watcher)) == (first.replay, after_first)
    assert watcher.state.runs.keys() <= watcher.state.seats.keys()
    service.skip(10_000)
    await watcher.until(lambda s: s.race.number == 2 and s.showing == (1, 2))


async def test_a_race_keeps_the_delay_that_it_began_with(service):
    host, guest = await service.room(2, goal=1, delay=30)
    watcher = await service.spectator(host)
    await service.start_race(host, guest)
    await host.configure(delay=0)
    race = await win(service, host, host)
    await host.end_match()
    service.skip(5000)
    await host.new_match()
    await settled(host, watcher)
    assert (watcher.state.room.delay, watcher.state.race.phase) == (0, "countdown")
    skip_to(service, race.ended_at + DELAY + 1000)
    await watcher.until(lambda s: s.match.over)
    await service.start_race(host, guest)
    service.skip(6000)
    await watcher.until(lambda s: s.race.number == 2)
    assert (watcher.state.race.late_by, score(watcher)) == (0, (0, (), 0))


async def test_picks_come_as_late_as_the_table_and_are_then_forgotten(tmp_path):
    async with Service(tmp_path) as service:
        host, guest = await service.room(2, delay=30)
        watcher = await service.spectator(host)
        await service.start_race(host, guest)
        service.skip(DELAY)
        await watcher.until(lambda s: s.showing)
        noted = service.nodes[0].rooms.actor(host.state.room.code)._delay._picks
        cards = host.state.board.cards
        for card in cards[:8]:
            await host.pick([card])
            await settled(host)
            service.skip(10_000)
            await eventually(lambda card=card: noted[-1][1].picks == {1: (card,)})
        await settled(host, watcher)
        assert (watcher.state.boards[1].picks, len(noted)) == ((cards[4],), 4)


@pytest.mark.parametrize("store_url", [None], ids=["sqlite"])
async def test_a_crowd_is_late_too_and_few_endings_are_kept(service, monkeypatch):
    monkeypatch.setattr(spectator_delay, "_MAX_ENDINGS", 2)
    host, guest = await service.room(2, goal=1, delay=30)
    crowd = [await service.spectator(host) for _ in range(9)]
    for _ in range(4):
        await service.start_race(host, guest)
        last = await win(service, host, host)
    await settled(host, *crowd)
    assert {(each.state.race.number, score(each)) for each in crowd} == {(1, (0, (), 0))}
    assert len(service.nodes[0].rooms.actor(host.state.room.code)._delay.earlier_races()) == 2
    skip_to(service, last.ended_at + DELAY)
    for each in crowd:
        await each.until(lambda s: s.over and s.race.number == 4)
        assert (each.state.runs, score(each)) == (host.state.runs, score(host))


async def test_an_ending_counts_as_seen_and_its_score_stays_secret_through_a_restart(service):
    host, guest = await service.room(2, deal=PUZZLE, goal=1, delay=30)
    early = await service.spectator(host)
    await service.start_race(host, guest)
    first = await win(service, host, host)
    await service.start_race(host, guest)
    await settled(host, early)
    watcher = await service.spectator(host)
    assert watcher.state.race.number == 1

    await service.stop()
    await service.start()
    await watcher.resume()
    assert (watcher.state.race.number, watcher.state.boards) == (2, {})
    assert score(watcher) == (0, (), 0)
    skip_to(service, first.ended_at + DELAY)
    await watcher.until(lambda s: s.match.played == 1)
    replay = await service.play_solo(watcher, deal=PUZZLE)
    assert (await watcher.replay(replay)).round.no_best == "seen"


async def test_a_late_viewer_learns_nothing_early_from_how_the_racers_behave(service):
    host, winner, beaten = await service.room(3, goal=1, delay=30)
    await host.take_part(False)
    await service.start_race(host, winner, beaten)
    service.skip(10_000)
    race = await win(service, winner, host)
    name = winner.state.seats[2].name
    async with wire(service) as watcher:
        await watcher.ask("watch", code=host.state.room.code)
        await winner.react("clap")
        await winner.rename("I won")
        await winner.ready()
        await beaten.leave()
        await settled(host)
        await watcher.next("update")
        await watcher.ask("list_rooms")
        seats = host.state.seats
        assert (seats[2].name, seats[2].ready, seats[3].presence) == (name, False, "here")
        assert not watcher.all_of("reacted")
        assert b"I won" not in watcher.everything

        skip_to(service, race.ended_at + 2 * DELAY)
        await host.until(lambda s: s.seats[2].name == "I won" and s.seats[3].presence == "left")
        while not watcher.all_of("reacted"):
            await watcher.next()
