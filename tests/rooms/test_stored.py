"""A node never drops a field that a newer node stored, and a client never trips over one."""

import msgspec
import pytest
from msgspec import inspect, msgpack

from attrmatch_shared.engine.stored import Stored
from attrmatch_shared.protocol.codec import decode_event, encode
from attrmatch_shared.protocol.events import Board, Update
from attrmatch_shared.records.record import ChallengeInfo, Entrant, Record
from attrmatch_shared.rooms.facts import Fact
from attrmatch_shared.rooms.state import Room
from tests.rooms.stage import race


def structs_in(info):
    if isinstance(info, inspect.StructType):
        yield info.cls
    inner = [field.type for field in getattr(info, "fields", ())]
    inner += [*getattr(info, "types", ()), *getattr(info, "item_types", ())]
    inner += [getattr(info, name, None) for name in ("item_type", "value_type")]
    for each in filter(None, inner):
        yield from structs_in(each)


ROOTS = (Room, Fact, Record, Entrant, ChallengeInfo)
STORED = {cls for root in ROOTS for cls in structs_in(inspect.type_info(root))}


def test_every_stored_type_forbids_unknown_fields_and_omits_defaults():
    assert {"Clue", "FaceDown", "Person", "Bid", "Receipt"} <= {cls.__name__ for cls in STORED}
    for cls in STORED:
        assert issubclass(cls, Stored), cls
        assert cls.__struct_config__.forbid_unknown_fields, cls
        assert cls.__struct_config__.omit_defaults or cls.__name__ == "FaceDown", cls


def played():
    stage = race()
    stage.claim(1)
    return stage


@pytest.mark.parametrize(
    "grow",
    [
        lambda room: room.update(later=1),
        lambda room: room["settings"]["rules"].update(later=1),
        lambda room: room["race"]["tables"][1]["face_down"][0].update(later=1),
        lambda room: room["race"]["runs"][1]["moves"][0].append(1),
    ],
)
def test_a_room_from_a_later_release_is_refused(grow):
    room = msgpack.decode(encode(played().room))
    grow(room)
    with pytest.raises(msgspec.ValidationError):
        msgpack.decode(encode(room), type=Room)


def test_a_fact_from_a_later_release_is_refused():
    for fact in msgpack.decode(encode(played().facts)):
        with pytest.raises(msgspec.ValidationError):
            msgpack.decode(encode([*fact, 1]), type=Fact)


def test_a_client_ignores_unknown_fields_in_stored_types_that_are_also_sent():
    seen = played().seen_by(1)
    board, update = Board(seen.board), Update(race=seen.race)
    later_board, later_update = msgpack.decode(encode([board, update]))
    assert later_board["board"]["face_down"][0]["extra"] is False
    later_board["board"]["face_down"][0]["later"] = 1
    later_board["board"]["taken"]["later"] = 1
    later_update["race"]["rules"]["later"] = 1
    assert decode_event(encode(later_board)) == board
    assert decode_event(encode(later_update)) == update
