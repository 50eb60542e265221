"""Whatever is done to an export, it is refused with a line number or it can be served."""

import asyncio
import json
from copy import deepcopy
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from attrmatch_server import backup
from attrmatch_server.opening import open_store
from attrmatch_server.records import challenges, history, listings, races, rooms
from attrmatch_server.rooms.log import RoomLog
from attrmatch_server.tasks import Tasks
from attrmatch_shared.engine.timing import DAY, MINUTE
from attrmatch_shared.protocol.codec import encode
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.inputs import CloseRoom, Context, Wake
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot
from tests.support.processes import ROOT

WORDS = ["", "set", "miss", "bot", "ghost", "human", "finished", "puzzle", "one", "solo", "\ud800"]
VALUES = st.one_of(
    st.integers(-2, 90),
    st.sampled_from([None, True, [], {}, 0.5, 2**48, 2**63, 2**70, *WORDS]),
    st.text(max_size=8),
)
BOUNDED = settings(max_examples=min(settings().max_examples, 10_000))  # Minutes, not an hour.
SAMPLE = (ROOT / "tests/golden/format-1/export.jsonl").read_bytes()
MADE_AT = json.loads(SAMPLE.splitlines()[1])["room"]["active_at"]


async def use_everything(store):
    for code in await rooms.ids(store):
        log = RoomLog(store, Tasks(), "node", code, max_bytes=2**30)
        await log.read()
        for later, input_ in ((MINUTE, Wake()), (DAY, CloseRoom())):
            decision = decide(log.room, input_, Context(MADE_AT + later, "seed", {}, frozenset()))
            assert not decision.facts or await log.append(decision)
            if log.room.phase == "open":
                for seat in (None, *log.room.seats):
                    encode(Diff(None, RoomSnapshot(log.room)).events_for(Viewpoint(seat))[0])
        await listings.public_rooms(store)
    for replay, _ in await store.page(races.RACES, 0, 100):
        race = await races.need(store, replay)
        encode(replay_of(0, race.record, race.entrants, race.record.runs[0], ()))
        for entrant in race.entrants.values():
            encode(await history.page(store, 0, entrant.player, 0))
    async for key in store.keys(challenges.CHALLENGE):
        encode(await challenges.describe(store, 0, key.removeprefix(challenges.CHALLENGE), "", 0))


def refused_or_usable(data):
    async def restore():
        async with open_store(file.parent, None) as store:
            await backup.restore(store, file)
            await use_everything(store)

    with TemporaryDirectory() as folder:
        (file := Path(folder) / "export.jsonl").write_bytes(data)
        try:
            backup.check(file)
        except backup.BadBackupError as error:
            return str(error)
        asyncio.run(restore())
        return "usable"


def places_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places_in(value[key], (*path, key))


# Grouped by field name, or nearly every pick would be a card in some list.
PLACES = {}
for place in places_in([json.loads(line) for line in SAMPLE.splitlines()]):
    PLACES.setdefault(tuple(key for key in place if str(key).islower()), []).append(place)


def test_the_sample_itself_is_usable():
    assert refused_or_usable(SAMPLE) == "usable"


@BOUNDED
@given(st.integers(0, 2**16), st.integers(0, 200), st.binary(max_size=20))
def test_any_bytes_spliced_in(start, length, noise):
    start %= len(SAMPLE)
    verdict = refused_or_usable(SAMPLE[:start] + noise + SAMPLE[start + length :])
    assert verdict == "usable" or "line " in verdict.lower()


@BOUNDED
@given(st.integers(0, 2**32), st.sampled_from(["replace", "delete", "borrow"]), VALUES)
def test_any_value_replaced(seed, how, value):
    dice = Random(seed)
    lines = [json.loads(line) for line in SAMPLE.splitlines()]

    def pick():
        *way, key = dice.choice(dice.choice(list(PLACES.values())))
        holder = lines
        for step in way:
            holder = holder[step]
        return holder, key

    (holder, key), (other, other_key) = pick(), pick()
    if how == "delete":
        del holder[key]
    else:
        holder[key] = value if how == "replace" else deepcopy(other[other_key])
    verdict = refused_or_usable("\n".join(map(json.dumps, lines)).encode())
    assert verdict == "usable" or "line " in verdict.lower()
