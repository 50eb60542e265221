"""Random joins, drops, claims, host actions and passing time, thrown at a room."""

from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec import json, msgpack
from msgspec.structs import replace

from attrmatch_client.state import RoomState, advance
from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.formats import FORMATS
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.timing import DAY, MINUTE
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.codec import decode_event, encode
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms import facts
from attrmatch_shared.rooms.apply import apply, apply_all
from attrmatch_shared.rooms.inputs import Erase, NewRoom
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot
from tests.rooms.stage import Stage

players = st.sampled_from([f"secret-player-{number}" for number in range(5)])
choices = st.integers(0, 30)
teamworks = st.sampled_from([None, "pairs", "turns", "free"])
settings_ = st.fixed_dictionaries(
    {},
    optional={
        "mode": st.sampled_from(list(MODES)),
        "format": st.sampled_from(list(FORMATS)),
        "goal": st.sampled_from([0, 1, 2, 5]),
        "spectators": st.sampled_from(["tables", "progress", "nothing"]),
        "locked": st.booleans(),
        "public": st.booleans(),
        "seconds": st.sampled_from([0, 60]),
        "evened": st.booleans(),
        "cutoff": st.booleans(),
        "teamwork": teamworks,
        "names": st.sampled_from(["typed", "generated", "locked"]),
    },
)
own_commands = st.sampled_from(
    [
        (requests.Hint,),
        (requests.GiveUp,),
        (requests.Leave,),
        (requests.Ready,),
        (requests.TakePart, True),
        (requests.TakePart, False),
        (requests.Rename, "Ada"),
        (requests.SetAvatar, Avatar("fox", "amber")),
    ]
)
host_commands = st.one_of(
    st.sampled_from([(requests.EndRace,), (requests.AddBot, "hard"), (requests.AddBot, "matched")]),
    st.sampled_from([(requests.NewMatch,), (requests.EndMatch,)]),
    st.tuples(
        st.sampled_from([requests.Remove, requests.Readmit, requests.HandOver, requests.ResetName]),
        st.integers(1, 6),
    ),
    st.tuples(
        st.just(requests.SetTerms),
        st.integers(1, 6),
        st.sampled_from([None, 0, 2]),
        st.booleans(),
        st.sampled_from([None, 0, 2]),
        st.booleans(),
    ),
)


def one_of(items, choice):
    items = list(items)
    return items[choice % len(items)]


class Mirror:
    """A client that is sent only what changed."""

    def __init__(self, seat):
        self.viewpoint, self.told, self.state = Viewpoint(seat), None, RoomState(seat=seat)

    def catch_up(self, snapshot):
        events, self.viewpoint = Diff(self.told, snapshot).events_for(self.viewpoint)
        self.told = snapshot
        sent = list(map(encode, events))
        for data in sent:
            advance(self.state, decode_event(data))
        return b"".join(sent)


class RandomRoom(RuleBasedStateMachine):
    @initialize(
        rules=st.sampled_from([(n, mode) for n, each in FORMATS.items() for mode in each.modes]),
        short=st.booleans(),
        bot=st.booleans(),
        extras=st.fixed_dictionaries(
            {
                "seconds": st.sampled_from([None, 60]),
                "evened": st.booleans(),
                "rounds": st.sampled_from([0, 3, "knockout"]),
                "teams": st.sampled_from([0, 2]),
                "teamwork": teamworks,
            }
        ),
        round_trips=st.lists(st.sampled_from([0, 60, 900]), min_size=3, max_size=3),
    )
    def open_and_start(self, rules, short, bot, extras, round_trips):
        self.stage = stage = Stage()
        self.refolded, self.folded, self.checked = Room(stage.room.code), 0, 0
        self.mirrors, self.slow_mirror = {}, Mirror(None)
        self.announced, self.steps, self.was_listed = {}, 0, False
        for number, round_trip in enumerate(round_trips):
            seat = stage.join(f"secret-player-{number}", opening=None if number else NewRoom())
            stage.round_trips[seat] = round_trip
        format_, mode = rules
        goal = min(filter(None, FORMATS[format_].goals(mode))) if short else None
        stage.send(1, requests.Configure, mode, format_, goal, hints=True)
        for name, value in extras.items():
            self.send(1, requests.Configure, **{name: value})
        if bot:
            self.send(1, requests.AddBot, "hard")
        stage.start()

    def present(self):
        return [number for number, seat in self.stage.room.seats.items() if seat.connection]

    def racing(self):
        race = self.stage.race
        return [seat for seat in self.present() if race and race.is_racing(seat)]

    def send(self, seat, kind, *fields, **named):
        with suppress(Refused):
            self.stage.send(seat, kind, *fields, **named)

    @rule(player=players, tab=st.sampled_from(["a", "b"]), takeover=st.booleans())
    def join(self, player, tab, takeover):
        with suppress(Refused):
            self.stage.join(player, tab=tab, takeover=takeover)

    @precondition(present)
    @rule(choice=choices)
    def drop(self, choice):
        self.stage.drop(one_of(self.present(), choice))

    @precondition(racing)
    @rule(taps=st.lists(st.tuples(choices, choices, st.integers(0, 400)), min_size=1, max_size=9))
    def claim_sets(self, taps):
        """Each taps a set as it stood before the last claim, so that some collide."""
        seen = self.stage.race
        for racer, choice, pause in taps:
            self.stage.wait(pause)
            if not self.racing():
                return
            seat = one_of(self.racing(), racer)
            is_stale = seen.format.shared and seat in seen.runs
            sets = (seen if is_stale else self.stage.race).table_of(seat).open_sets()
            seen = self.stage.race
            self.send(seat, requests.Claim, one_of(sets, choice))

    @precondition(racing)
    @rule(racer=choices, slots=st.tuples(choices, choices, choices))
    def claim_any_cards(self, racer, slots):
        seat = one_of(self.racing(), racer)
        cards = self.stage.table(seat).cards
        self.send(seat, requests.Claim, tuple(one_of(cards, slot) for slot in slots))

    @precondition(lambda self: self.racing() and self.stage.race.has_sides)
    @rule(taps=st.lists(st.tuples(choices, st.integers(0, 3), st.integers(0, 2)), max_size=6))
    def select_cards(self, taps):
        """Partners pick parts of one set, and go on after it was taken. Nobody misses by it."""
        race, racing = self.stage.race, self.racing()
        for racer, first, count in taps:
            seat = one_of(racing, racer)
            self.send(seat, requests.Select, race.table_of(seat).open_sets()[0][first:][:count])
        assert all(self.stage.race.runs[n].misses == run.misses for n, run in race.runs.items())

    @precondition(present)
    @rule(choice=choices, command=own_commands)
    def act(self, choice, command):
        self.send(one_of(self.present(), choice), *command)

    @precondition(lambda self: self.stage.room.host in self.present())
    @rule(command=host_commands, change=settings_)
    def act_as_host(self, command, change):
        host = self.stage.room.host
        self.send(host, requests.Configure, **change)
        self.send(host, *command)

    @precondition(lambda self: self.stage.room.host in self.present() and not self.racing())
    @rule(pause=st.sampled_from([0, 2600, 3000]))
    def rematch(self, pause):
        self.send(self.stage.room.host, requests.Start)
        self.stage.wait(pause)

    @rule(pause=st.sampled_from([1, 100, 250, 5000, 21_000, 2 * MINUTE, 31 * MINUTE]))
    def wait(self, pause):
        self.stage.wait(pause)

    @precondition(lambda self: self.steps > 15)
    @rule(player=players)
    def forget(self, player):
        self.stage.bring(Erase(player))

    @invariant()
    def the_log_and_a_checkpoint_each_give_the_room(self):
        room = self.stage.room
        for fact in msgpack.decode(encode(self.stage.facts[self.folded :]), type=list[facts.Fact]):
            self.refolded = apply(self.refolded, fact)
        self.folded = len(self.stage.facts)
        assert self.refolded == room
        self.refolded = msgpack.decode(encode(room), type=Room)
        assert self.refolded == room == json.decode(json.encode(room), type=Room)

    @invariant()
    def the_room_is_sound_and_has_nothing_overdue(self):
        room = self.stage.room
        if room.phase == "open":
            check_room(room)
            assert next_deadline(room) > self.stage.now

    @invariant()
    def an_owner_who_is_here_is_the_host(self):
        room = self.stage.room
        assert room.owner not in self.present() or room.host == room.owner

    @invariant()
    def standings_and_awards_name_seats_that_clients_know(self):
        if self.stage.room.phase == "open" and (seen := self.stage.seen_by()).match:
            match = seen.match
            assert {each.seat for each in (*match.standings, *match.awards)} <= set(seen.seats)
            assert all(each.points == seen.seats[each.seat].points for each in match.standings)

    @invariant()
    def each_race_ends_once_before_the_next_starts(self):
        turns = [type(f) for f in self.stage.facts if isinstance(f, facts.Started | facts.Ended)]
        assert set(turns[::2]) == {facts.Started}
        assert facts.Started not in turns[1::2]
        assert turns.count(facts.Ended) == len(self.stage.records)

    @invariant()
    def an_announced_place_never_changes(self):
        race = self.stage.race
        for seat, run in race.runs.items() if race else ():
            key = (race.config.id, seat)
            key += (sum(each.removed for each in race.runs.values()),)  # Unless someone is removed.
            if run.place is not None or key in self.announced:
                assert self.announced.setdefault(key, run.place) == run.place

    @invariant()
    def a_record_replays_to_the_tables_that_the_race_ended_on(self):
        for record in self.stage.records[self.checked :]:
            entrants = {run.seat: Entrant("", "name") for run in record.runs}
            check_record(record, entrants)
            replay = replay_of(0, record, entrants, record.runs[0], list(entrants))
            if (race := self.stage.race) and race.config == record.config:
                for track in replay.tracks:
                    assert track.frames[-1].board.cards == race.table_of(track.seat).cards
        self.checked = len(self.stage.records)

    @invariant()
    def news_adds_up_to_a_snapshot_and_holds_no_secret(self):
        room, race = self.stage.room, self.stage.room.live_race
        if room.phase != "open":
            return
        snapshot = RoomSnapshot(room)
        self.steps += 1
        self.mirrors = {n: self.mirrors.get(n) or Mirror(n) for n in (None, *self.present())}
        for mirror in [*self.mirrors.values(), *[self.slow_mirror] * (self.steps % 5 == 0)]:
            sent, seat = mirror.catch_up(snapshot), mirror.viewpoint.seat
            assert mirror.state == self.stage.seen_by(seat)
            assert b"secret-player" not in sent
            if race is not None:
                assert race.config.deal.encode() not in sent
                assert race.config.id.encode() not in sent
                assert race.dealt or not mirror.state.boards
                assert not race.is_racing(seat) or set(mirror.state.boards) <= {seat}
                if race.format.team_tables and seat in race.runs:
                    assert set(mirror.state.boards) <= {seat}
            self.was_listed |= room.settings.public
            if self.was_listed:
                assert b"Ada" not in sent

    def teardown(self):
        if hasattr(self, "stage"):
            assert apply_all(Room(self.stage.room.code), self.stage.facts) == self.stage.room
            self.stage.wait(3 * DAY)
            assert self.stage.room == replace(Room(self.stage.room.code), phase="closed")
            self.each_race_ends_once_before_the_next_starts()
            self.a_record_replays_to_the_tables_that_the_race_ended_on()
            assert sum(type(fact) is facts.Started for fact in self.stage.facts) == self.checked


TestRandomRoom = RandomRoom.TestCase
TestRandomRoom.settings = settings(stateful_step_count=40)
