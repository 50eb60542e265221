"""Reading a room's code, within limits that slow a guesser down and shut nobody else out."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

from attrmatch_shared.engine import codes
from attrmatch_shared.refusals import Refusal, Refused

from ..buckets import Allowance
from ..records import groups, rooms
from ..store.base import Store
from .caller import Caller

_LONGEST_WAIT: Final = 8.0
_T = TypeVar("_T")


def network_of(address: str) -> int:
    """Enough of an address to know it again, and too little to tell what it was."""
    return 1 + codes.digest("network", address) % 2**16


class RoomCodes:
    def __init__(self, store: Store, max_wrong: int) -> None:
        self._store = store
        self._wrong = Allowance(max_wrong)
        self._first_tries = Allowance(1)  # By address and code: a repeat is no new guess.

    async def use(self, caller: Caller, typed: str, enter: Callable[[str], Awaitable[_T]]) -> _T:
        """Call `enter` with the id of the room that a code leads to. Raises `Refused`."""
        code = codes.parse_room_code(typed)
        id_ = await groups.room_for(self._store, code, caller.player)
        is_paid = await self._take_turn(caller, id_)
        try:
            if id_ is not None:
                return await enter(id_)
        except Refused as refusal:
            if refusal.code != "unknown_room":
                raise
        caller.note_wrong_guess(self._wrong)
        if self._first_tries.take(f"{caller.address} {code}") and not is_paid:
            self._wrong.take(caller.address)
        if id_ is None or await rooms.has_expired(self._store, code):
            raise Refusal.ROOM_EXPIRED(code=code)
        # Look-alikes were swapped in, and a code that nobody typed would only puzzle.
        if code not in codes.plain(typed):
            raise Refusal.UNKNOWN_ROOM_AS_TYPED()
        raise Refusal.UNKNOWN_ROOM_CODE(code=code)

    async def _take_turn(self, caller: Caller, id_: str | None) -> bool:
        """Returns whether that used up one of the address's guesses."""
        may_guess = caller.guesses.spend(0) >= 1
        if may_guess and not self._wrong.is_spent(caller.address):
            return False
        # A guesser must not learn which guess was right, but nor may they shut out a school.
        if id_ and await rooms.knows(self._store, caller.player, id_):
            return False
        if not may_guess:
            raise Refusal.WRONG_CODES()
        if id_ and await self._is_used_from(caller.address, id_):
            return False
        if (wait := self._wrong.book(caller.address, _LONGEST_WAIT)) is None:
            caller.note_wrong_guess(self._wrong)
            raise Refusal.WRONG_CODES_FROM_NETWORK()
        await asyncio.sleep(wait)
        return True

    async def _is_used_from(self, address: str, id_: str) -> bool:
        room = await rooms.load(self._store, id_)
        held = (seat.connection for seat in room.seats.values()) if room else ()
        return any(each and each.network == network_of(address) for each in held)
