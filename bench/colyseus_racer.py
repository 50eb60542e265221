"""A racer that speaks Colyseus's protocol to the room in colyseus/server.js."""

import time
from itertools import count
from typing import Final

from msgspec import Struct, json, msgpack

from attrmatch_shared.engine.cards import Cards

from .racer import Party, Racer, Table
from .wire import frame, http

_JOIN_ROOM, _ROOM_DATA = 10, 13


class _Room(Struct, rename="camel"):
    process_id: str
    room_id: str


class _Reservation(Struct, rename="camel"):
    room: _Room
    session_id: str


class _Verdict(Struct, gc=False):
    outcome: str
    table: Table


_tables: Final = msgpack.Decoder(Table)
_verdicts: Final = msgpack.Decoder(_Verdict)


class ColyseusRacer(Racer):
    def __init__(self, party: Party) -> None:
        super().__init__(party)
        self._seqs = count(1)

    async def ask_for_seat(self, port: int) -> None:
        method = "create/race" if self.is_host else f"joinById/{self.party.code}"
        seat = await _reserve(port, method)
        room = seat.room
        self.party.code = room.room_id
        await self.connect(port, f"/{room.process_id}/{room.room_id}?sessionId={seat.session_id}")

    def send_start(self) -> None:
        self._send("start", {"goal": self.party.goal})

    def send_claim(self, cards: Cards) -> None:
        self._send("claim", {"seq": next(self._seqs), "cards": cards})

    def send_pick(self, cards: Cards) -> None:
        self._send("pick", {"cards": cards})

    def send_ping(self) -> None:
        self._send("ping", {"sent": round(time.monotonic() * 1000)})

    def _send(self, kind: str, body: object) -> None:
        self.write(frame(bytes([_ROOM_DATA]) + msgpack.encode(kind) + msgpack.encode(body)))

    def message_received(self, message: bytes) -> None:
        if message[0] == _JOIN_ROOM:
            self.write(frame(bytes([_JOIN_ROOM])))
        elif message[0] == _ROOM_DATA:
            end = 2 + (message[1] & 0x1F)
            match message[2:end]:
                case b"verdict":
                    verdict = _verdicts.decode(message[end:])
                    self.saw(verdict.table)
                    self.judged(verdict.outcome)
                case b"table":
                    self.saw(_tables.decode(message[end:]))
                case b"seated":
                    self.seated(msgpack.decode(message[end:], type=int))
                case b"over":
                    self.race_ended()
                case b"refused":
                    self.refused()


async def _reserve(port: int, method: str) -> _Reservation:
    request = f"POST /matchmake/{method} HTTP/1.0\r\nContent-Length: 2\r\n\r\n{{}}"
    return json.decode(await http(port, request), type=_Reservation)
