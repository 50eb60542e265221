"""A room with no server round it. Time passes only when a test says so."""

from itertools import combinations, count

import pytest
from msgspec.structs import replace

from attrmatch_client.state import RoomState, advance
from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.cards import is_set
from attrmatch_shared.engine.codes import long_id, mode_of
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.kept import KeepRoom
from attrmatch_shared.records.record import ghost_moves, record_of
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms import facts
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.decision import Decision, TooEarly
from attrmatch_shared.rooms.inputs import (
    Act,
    Arrive,
    Context,
    Depart,
    Ghost,
    Manage,
    NewChallenge,
    NewRoom,
    NewSolo,
    Wake,
)
from attrmatch_shared.rooms.race import lifecycle
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import ConnectionId, Identity, Person, Room
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot

STARTER, FULL, PUZZLE = "TX2Q-4KNC-XTM4", "FJTR-CJQT-TQ2C", "PV9K-QMX2-W82W"
NO_OPENING_SET = "FQJ9-VP3C-FFCJ"


def refused(code):
    return pytest.raises(Refused, check=lambda refusal: refusal.code == code)


def a_miss(cards):
    return next(trio for trio in combinations(cards, 3) if not is_set(trio))


class Stage:
    def __init__(self, seed="seed"):
        self.room = Room("K5M2G")
        self.now = 1_800_000_000_000
        self.seed = seed
        self.round_trips = {}
        self.nodes = None
        self.facts = []
        self.records = []
        self.seqs = count(1)
        self._connections = count(1)

    @property
    def race(self):
        return self.room.race

    def bring(self, input_):
        context = Context(self.now, self.seed, self.round_trips, self.nodes)
        context.deadline = next_deadline(self.room)
        decision = decide(self.room, input_, context)
        self.room = decision.room
        self.facts += decision.facts
        if decision.ended_room is not None:
            self.records.append(record_of(decision.ended_room))
        assert decision.deadline == next_deadline(self.room)

    def wait(self, milliseconds):
        self.wait_until(self.now + milliseconds)

    def wait_until(self, end):
        """Wake the room at each of its deadlines, and at no other time."""
        while (due := next_deadline(self.room)) is not None and due <= end:
            self.now = max(self.now, due)
            self.bring(Wake())
        self.now = max(self.now, end)

    def join(
        self, player, name="", *, tab="tab", node="node", takeover=False, opening=None, **more
    ):
        connection = ConnectionId(node, next(self._connections), tab)
        self.bring(Arrive(player, connection, name, takeover, opening, **more))
        return self.room.id_of(player)

    def drop(self, seat):
        self.bring(Depart(seat, self.room.seats[seat].connection, self.now))

    def keep(self, title="Club", by="p1"):
        self.bring(Manage(by, KeepRoom(0, "", title)))
        return self

    def act(self, seat, kind, /, *fields, seq=None, **named):
        """A command as it reaches the server now."""
        command = kind(seq or next(self.seqs), *fields, **named)
        lag = self.round_trips.get(seat, 0) // 2
        return Act(seat, self.room.seats[seat].connection, command, self.now, lag)

    def send(self, seat, kind, /, *fields, **named):
        """Bring a command, holding it if it is early. Returns its outcome, if it has one yet."""
        act = self.act(seat, kind, *fields, **named)
        while True:  # On a shared table, a rival's set can hold it again.
            try:
                self.bring(act)
                break
            except TooEarly as early:
                self.wait_until(early.until)
        receipt = self.room.receipt(seat, act.command.seq)
        return receipt and receipt.outcome

    def table(self, seat):
        return self.race.table_of(seat)

    def claim(self, seat, cards=None, **named):
        return self.send(seat, requests.Claim, cards or self.table(seat).open_sets()[0], **named)

    def miss(self, seat):
        return self.claim(seat, a_miss(self.table(seat).cards))

    def hint(self, seat, picks=()):
        """Press Hint as soon as one is on offer."""
        self.wait_until(self.race.hint_at(seat) or 0)
        return self.send(seat, requests.Hint, picks)

    def enter(self, seat, terms):
        """Put a seat in the running race on these terms."""
        decision = Decision(self.room, Context(self.now, self.seed, self.round_trips))
        decision.add(facts.Entered(replace(lifecycle.new_run(self.room, seat), terms=terms)))
        self.room = decision.room
        self.facts += decision.facts

    def finish(self, seat, pace=1000):
        while self.race.is_racing(seat):
            self.wait(pace)
            self.claim(seat)

    def start(self):
        self.send(self.room.host, requests.Start)
        self.wait_until(self.race.starts_at)
        return self

    def play_round(self, *order):
        """Start a race to one set, which these seats finish in this order. The rest find none."""
        self.start()
        for seat in order:
            self.finish(seat)
        if self.room.live_race:
            self.send(self.room.host, requests.EndRace)
        return self

    def places(self):
        return {seat: run.place for seat, run in self.race.runs.items()}

    def name_of(self, seat):
        identity = self.room.identity_of(seat)
        return identity.name or identity.alias

    def seen_by(self, seat=None):
        """What a client that enters now is told."""
        state = RoomState(seat=seat)
        for event in Diff(None, RoomSnapshot(self.room)).events_for(Viewpoint(seat))[0]:
            advance(state, event)
        return state


def lobby(people=2, *, seed="seed", **settings):
    """Players `p1`, `p2` and so on in seats 1, 2 and so on. The first is the host."""
    stage = Stage(seed)
    stage.join("p1", opening=NewRoom())
    for number in range(2, people + 1):
        stage.join(f"p{number}")
    stage.send(1, requests.Configure, **settings)
    return stage


def race(people=2, **settings):
    return lobby(people, **settings).start()


def solo(deal=FULL):
    stage = Stage()
    rules = Rules(mode_of(deal), "own", 0, hints=True)
    stage.join("p1", opening=NewSolo(RaceConfig(long_id(deal), deal, rules, from_first_tap=True)))
    return stage


def attempt_at(record, ghosts=1):
    stage = Stage()
    ghost = Ghost(
        Person("maker", Identity("Ada", Avatar("fox", "teal"), "Ada"), "ghost"),
        ghost_moves(record, record.runs[0]),
    )
    config = replace(record.config, id=long_id("attempt"), face_down=record.config.from_first_tap)
    stage.join("taker", opening=NewChallenge(config, long_id("challenge"), (ghost,) * ghosts))
    return stage
