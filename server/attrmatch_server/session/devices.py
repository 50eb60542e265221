"""Answers to the requests about a player's devices, within the limits on links and guesses."""

import asyncio

from attrmatch_shared.engine import codes
from attrmatch_shared.protocol import devices as messages
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.lobby.names import clean_name
from attrmatch_shared.rooms.state import Choice, Receipt

from ..buckets import Allowance
from ..cluster.clock import Clock
from ..config import Limits
from ..records import cards, catalog, linking, profiles
from ..records.base import SubmitToRoom
from ..store.base import Store
from .caller import Caller


class DeviceQueries:
    def __init__(self, store: Store, clock: Clock, limits: Limits, submit: SubmitToRoom) -> None:
        self._store = store
        self._clock = clock
        self._submit = submit
        self._new_links = Allowance(limits.max_new_links)
        self._new_profiles = Allowance(limits.max_new_rounds)
        self._wrong_links = Allowance(limits.max_wrong_links)
        # Changes would only conflict, and guesses made together would pass the limit together.
        self._one_at_a_time = asyncio.Lock()

    async def answer(self, caller: Caller, query: messages.DeviceQuery) -> Answer | Receipt:
        if isinstance(query, messages.SetProfile):
            return await self._set_profile(caller, query)
        async with self._one_at_a_time:
            if not isinstance(query, messages.CheckLink | messages.UseLink):
                return await self._about_own(caller, query)
            found = await self._try_code(caller, query)
        if isinstance(found, messages.LinkPreview):
            return found
        await catalog.merge(self._store, found, self._submit, self._clock.now)
        return Receipt(query.seq, "ok")

    async def _set_profile(self, caller: Caller, query: messages.SetProfile) -> Receipt:
        if not self._new_profiles.take(caller.address):
            raise Refusal.TOO_MANY_MESSAGES()
        choice = Choice(query.name and clean_name(query.name), query.avatar)
        await self._store.write(list(profiles.writes(caller.player, choice)))
        return Receipt(query.seq, "ok")

    async def _about_own(
        self,
        caller: Caller,
        query: messages.MakeLink | messages.MakeRecovery | messages.GetDevices | messages.SignOut,
    ) -> Answer | Receipt:
        store, seq, device, now = self._store, query.seq, caller.device, self._clock.now()
        match query:
            case messages.MakeLink():
                self._admit_link(caller)
                return await linking.make_link(store, seq, device, query.label, now)
            case messages.MakeRecovery():
                self._admit_link(caller)
                return await linking.make_recovery(store, seq, device, query.label, now)
            case messages.GetDevices():
                return await linking.devices(store, seq, device, now)
            case messages.SignOut():
                await linking.sign_out(store, device, query.device, now)
                return Receipt(seq, "ok")

    async def _try_code(
        self, caller: Caller, query: messages.CheckLink | messages.UseLink
    ) -> messages.LinkPreview | str:
        """The preview, or the player that the caller has become."""
        store, device, now = self._store, caller.device, self._clock.now()
        is_spent = caller.guesses.spend(0) < 1
        try:
            code = codes.parse_link_code(query.code)
            # A link's secret cannot be guessed, so it is always tried.
            if is_spent and len(code) < codes.LINK_SECRET_LENGTH:
                raise Refusal.WRONG_DEVICE_CODES()
            if len(code) in (codes.CARD_CODE_LENGTH, codes.CARD_SECRET_LENGTH):
                if isinstance(query, messages.CheckLink):
                    return await cards.preview(store, query.seq, device, code, now)
                return await cards.use(store, device, code, query.label, now)
            if isinstance(query, messages.CheckLink):
                return await linking.preview(store, query.seq, device, code, now)
            return await linking.link(store, device, code, query.label, now)
        except Refused as refusal:
            if refusal.code not in ("bad_code", "unknown_link"):
                raise
            if is_spent:
                raise Refusal.WRONG_DEVICE_CODES() from None
            caller.note_wrong_guess(self._wrong_links)
            self._wrong_links.take(caller.address)
            raise

    def _admit_link(self, caller: Caller) -> None:
        if not self._new_links.take(caller.address):
            raise Refusal.TOO_MANY_NEW_LINKS()
