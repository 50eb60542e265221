"""The part of the client that needs no room: records, a player's data and their devices."""

from collections.abc import Iterable
from typing import Any, TypeVar

from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.table import Trio
from attrmatch_shared.protocol import devices as links
from attrmatch_shared.protocol import events as answers
from attrmatch_shared.protocol import kept, progress, reports, requests, solo
from attrmatch_shared.protocol.base import Answer, Request
from attrmatch_shared.protocol.events import Done
from attrmatch_shared.protocol.shapes import Listing

from .connection import Connection

_Answer = TypeVar("_Answer", bound=Answer)


class Queries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def my_rooms(self, *, day: str | None = None) -> tuple[kept.MyRoom, ...]:
        return (await self._ask(kept.MyRooms, kept.GetMyRooms, day)).rooms

    async def sets_taken(self) -> tuple[Trio, ...]:
        return (await self._ask(answers.SetsTaken, requests.GetSetsTaken)).sets

    async def list_rooms(self) -> tuple[Listing, ...]:
        return (await self._ask(answers.Rooms, requests.ListRooms)).rooms

    async def find_room(
        self, code: str | None = None, *, watching: bool = False
    ) -> answers.FoundRoom:
        return await self._ask(answers.FoundRoom, requests.FindRoom, code, watching)

    async def read_code(self, text: str) -> str | None:
        """The address that a typed code or a pasted message leads to, such as `/r/QWCN2`."""
        return (await self._ask(answers.Destination, requests.ReadCode, text)).path

    async def replay(self, id: str, seats: Iterable[int] = ()) -> answers.Replay:
        return await self._ask(answers.Replay, requests.GetReplay, id, tuple(seats))

    async def make_challenge(self, replay: str, *, name: str | None = None) -> answers.Challenge:
        return await self._ask(answers.Challenge, requests.MakeChallenge, replay, name)

    async def challenge(
        self, id: str, *, offset: int = 0, round: str | None = None
    ) -> answers.Challenge:
        return await self._ask(answers.Challenge, requests.GetChallenge, id, offset, round)

    async def report(self, id: str) -> reports.Report:
        return await self._ask(reports.Report, reports.GetReport, id)

    async def share_report(self, id: str, shared: bool = True) -> None:
        await self._command(reports.ShareReport, id, shared)

    async def report_csv(
        self, id: str, *, decimal_comma: bool = False, semicolons: bool = False
    ) -> bytes:
        """A report as a file that Excel and Sheets open.

        The bytes have their byte order mark.
        """
        request = reports.GetReportCsv
        answer = await self._ask(reports.ReportCsv, request, id, decimal_comma, semicolons)
        return answer.text.encode("utf-8-sig")

    async def report_xlsx(self, id: str) -> bytes:
        return (await self._ask(reports.ReportXlsx, reports.GetReportXlsx, id)).file

    async def progress(self, code: str) -> progress.Progress:
        """How a class's pupils have done. Only its teachers may ask."""
        return await self._ask(progress.Progress, progress.GetProgress, code)

    async def progress_csv(
        self, code: str, *, decimal_comma: bool = False, semicolons: bool = False
    ) -> bytes:
        request = progress.GetProgressCsv
        answer = await self._ask(reports.ReportCsv, request, code, decimal_comma, semicolons)
        return answer.text.encode("utf-8-sig")

    async def progress_xlsx(self, code: str) -> bytes:
        return (await self._ask(reports.ReportXlsx, progress.GetProgressXlsx, code)).file

    async def matches(self, *, offset: int = 0) -> reports.Matches:
        return await self._ask(reports.Matches, reports.GetMatches, offset)

    async def upload_round(
        self, round: solo.SoloRound, *, name: str = "", avatar: Avatar | None = None
    ) -> solo.Uploaded:
        """Have a round that was played without the server checked, and counted if it is over."""
        return await self._ask(solo.Uploaded, solo.UploadRound, round, name, avatar)

    async def find_round(
        self, deal: str | None = None, *, round: str | None = None
    ) -> solo.FoundRound:
        return await self._ask(solo.FoundRound, solo.FindRound, deal, round)

    async def stats(self) -> answers.Stats:
        return await self._ask(answers.Stats, requests.GetStats)

    async def history(self, *, offset: int = 0, company: bool = False) -> answers.History:
        return await self._ask(answers.History, requests.GetHistory, offset, company)

    async def download_data(self) -> str:
        """Everything stored about this player, as JSON Lines.

        It fetches every page, and joins them.
        """
        text = ""
        offset: int | None = 0
        while offset is not None:
            page = await self._ask(answers.Data, requests.GetData, offset)
            text, offset = text + page.text, page.next
        return text

    async def erase_data(self) -> None:
        await self._command(requests.EraseMe)

    async def set_profile(self, *, name: str | None = None, avatar: Avatar | None = None) -> None:
        """Choose the name or avatar by which a device that is being linked knows this player."""
        await self._command(links.SetProfile, name, avatar)

    async def make_link(self, *, label: str = "") -> links.Link:
        """A short code and a secret, either of which links one other device to this player."""
        return await self._ask(links.Link, links.MakeLink, label)

    async def make_recovery(self, *, label: str = "") -> str:
        """Make a recovery link, in place of any before it.

        Returns its secret.
        """
        return (await self._ask(links.Recovery, links.MakeRecovery, label)).secret

    async def check_link(self, code: str) -> links.LinkPreview:
        return await self._ask(links.LinkPreview, links.CheckLink, code)

    async def use_link(self, code: str, *, label: str = "") -> None:
        """Merge this player into the one who made the code.

        `token` stays as it is.
        """
        await self._command(links.UseLink, code, label)

    async def devices(self) -> links.Devices:
        return await self._ask(links.Devices, links.GetDevices)

    async def sign_out(self, device: str) -> None:
        await self._command(links.SignOut, device)

    async def _command(self, request: type[Request], *fields: Any) -> Done:
        return await self._ask(Done, request, *fields)

    async def _ask(
        self, kind: type[_Answer], request: type[Request], *fields: Any, **named: Any
    ) -> _Answer:
        answer = await self._connection.ask(request(self._connection.next_seq(), *fields, **named))
        assert isinstance(answer, kind)
        return answer
