import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.codec import decode_event, decode_request, encode, salvage_seq
from attrmatch_shared.refusals import Refused

KINDS = requests.ClientMessage.__args__
SAMPLE = encode(requests.Claim(7, (1, 2, 3), 1))

scalars = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(0, 90),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(),
    st.text(max_size=30),
    st.binary(max_size=8),
    st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=12)),
)
values = scalars | st.lists(scalars, max_size=5) | st.dictionaries(st.text(max_size=3), scalars)
maps = st.sampled_from(KINDS).flatmap(
    lambda kind: st.fixed_dictionaries(
        {"type": st.just(kind.__struct_config__.tag)},
        optional=dict.fromkeys((*kind.__struct_fields__, "unknown"), values),
    )
)
mutants = st.builds(
    lambda at, cut, new: SAMPLE[:at] + new + SAMPLE[at + cut :],
    st.integers(0, len(SAMPLE)),
    st.integers(0, 3),
    st.binary(max_size=6),
)


@given(st.binary(max_size=200) | maps.map(msgpack.packb) | mutants)
def test_fuzzed_bytes_give_a_request_or_a_refusal(data):
    try:
        request = decode_request(data)
    except Refused as refusal:
        error = events.Error.of(salvage_seq(data), refusal)
        assert decode_event(encode(error)).code == "malformed"
    else:
        assert decode_request(encode(request)) == request


def test_deep_nesting_is_refused():
    with pytest.raises(Refused):
        decode_request(b"\x82\xa1x" + b"\x91" * 100_000)


def test_fields_and_events_from_a_later_release_are_ignored():
    later = {"type": "pong", "sent": 1, "now": 2, "later": [3]}
    assert decode_event(msgpack.packb(later)) == events.Pong(1, 2)
    assert decode_event(msgpack.packb(later | {"type": "later"})) is None
    assert decode_request(msgpack.packb(later | {"type": "ping"})) == requests.Ping(1)


def test_values_from_a_later_release_are_kept_as_text():
    rules = {"mode": "full", "format": "relay", "goal": 0, "hints": False}
    room = {"code": "K7QXM", "kind": "hosted", "host": None, "rules": rules, "racers": 2}
    room |= {"running": False, "open": True, "starts_by": None, "later": 1}
    room |= {"hide_code": False, "rounds": "relay", "teams": 0, "host_key": None}
    answer = decode_event(msgpack.packb({"type": "rooms", "seq": 1, "rooms": [room]}))
    assert answer.rooms[0].rules.format == "relay"
    error = {"type": "error", "seq": None, "code": "later", "reason": "Why.", "key": "why"}
    assert decode_event(msgpack.packb(error)) == events.Error(None, "later", "Why.", "why")
