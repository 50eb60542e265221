"""The part of the client that is about classes. `code` is a class's room code, `pupil` an id."""

import secrets
from collections.abc import Iterable
from typing import Any

from attrmatch_shared.protocol import classes
from attrmatch_shared.protocol.base import Request
from attrmatch_shared.protocol.classes import ClassPage, PupilCard, Roll

from .queries import Queries


class Classes(Queries):
    async def preview_names(self, text: str, *, reverse: bool = False) -> classes.NameList:
        """The first names in a list as it was pasted. Nothing is stored."""
        return await self._ask(classes.NameList, classes.PreviewNames, text, reverse)

    async def create_class(
        self, title: str, names: Iterable[str] = (), time_zone: str = "UTC", *, name: str = ""
    ) -> ClassPage:
        """`name` is the teacher's. With no `names`, pupils may add themselves."""
        fields = title, tuple(names), time_zone, name, None, _once()
        return await self._page(classes.CreateClass, *fields)

    async def class_page(self, code: str) -> ClassPage:
        return await self._page(classes.GetClassPage, code)

    async def configure_class(
        self, code: str, *, self_add: bool | None = None, time_zone: str | None = None
    ) -> ClassPage:
        return await self._page(classes.ConfigureClass, code, self_add, time_zone)

    async def add_pupils(self, code: str, names: Iterable[str]) -> ClassPage:
        return await self._page(classes.AddPupils, code, tuple(names), _once())

    async def rename_pupil(self, code: str, pupil: str, name: str) -> ClassPage:
        return await self._page(classes.RenamePupil, code, pupil, name)

    async def merge_pupils(self, code: str, pupil: str, into: str) -> ClassPage:
        return await self._page(classes.MergePupils, code, pupil, into)

    async def remove_pupil(self, code: str, pupil: str) -> ClassPage:
        """This erases all of the pupil's data."""
        return await self._page(classes.RemovePupil, code, pupil)

    async def cards(self, code: str) -> tuple[PupilCard, ...]:
        return (await self._ask(classes.PupilCards, classes.GetCards, code)).cards

    async def replace_card(self, code: str, pupil: str) -> PupilCard:
        return (await self._ask(classes.PupilCards, classes.ReplaceCard, code, pupil)).cards[0]

    async def start_lesson(self, code: str) -> ClassPage:
        return await self._page(classes.StartLesson, code)

    async def end_lesson(self, code: str) -> ClassPage:
        return await self._page(classes.EndLesson, code)

    async def free_name(self, code: str, pupil: str) -> ClassPage:
        return await self._page(classes.FreeName, code, pupil)

    async def correct_tap(self, code: str, pupil: str, really: str) -> ClassPage:
        """The two trade their taps, and their results of the latest lesson."""
        return await self._page(classes.CorrectTap, code, pupil, really, _once())

    async def roll(self, code: str) -> Roll:
        return await self._ask(Roll, classes.GetRoll, code)

    async def tap_name(self, code: str, pupil: str | None) -> Roll:
        """`join` then seats this client as that pupil. None gives the name back."""
        return await self._ask(Roll, classes.TapName, code, pupil)

    async def add_own_name(self, code: str, name: str) -> Roll:
        return await self._ask(Roll, classes.AddOwnName, code, name)

    async def _page(self, request: type[Request], *fields: Any) -> ClassPage:
        return await self._ask(ClassPage, request, *fields)


def _once() -> str:
    return secrets.token_urlsafe(9)
