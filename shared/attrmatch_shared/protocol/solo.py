"""The messages about rounds that a client deals, judges and times itself, in both directions."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from ..engine.avatars import Avatar
from .base import Answer, CardId, Count, Nonce, Query, Shape, Text
from .shapes import Round

MAX_MOVES: Final = 1000
"""So many fit the default limit on a message."""

Elapsed: TypeAlias = Annotated[int, Meta(ge=0, le=2**35)]
"""Milliseconds on a round's own clock, which stands still during a pause."""


class SoloMove(Shape, frozen=True):
    kind: Literal["set", "miss", "hint", "gave_up"]
    at: Elapsed
    """On the round's own clock, which stands still during a pause."""
    cards: Annotated[tuple[CardId, ...], Meta(max_length=3)] = ()
    """Those claimed, or those that are lit after a hint."""


class SoloRound(Shape, frozen=True):
    """A round that has begun. It is over once it is solved, given up or out of time."""

    id: Nonce
    """Random, and made up by the client. A round with one id and one deal counts once."""
    deal: Text
    started_at: Count
    """On the server's clock, as well as the client knows it."""
    time: Elapsed
    """What its clock shows, without any pause."""
    moves: Annotated[tuple[SoloMove, ...], Meta(max_length=MAX_MOVES)]
    seconds: Count = 0
    day: Text | None = None
    pauses: Count = 0
    paused: bool = False
    face_down: bool = False
    """The cards turned up only as the clock started."""
    seen: bool = False
    """The client knows that its player had seen this deal."""
    late: bool = False
    """The client knows that this daily puzzle was begun after its day."""


class UploadRound(Query, frozen=True, tag="upload_round"):
    """Have a round checked, and counted if it is over. Answered by `uploaded`; safe to repeat."""

    round: SoloRound
    name: Text = ""
    avatar: Avatar | None = None


class FindRound(Query, frozen=True, tag="find_round"):
    """Ask what the server knows of a deal or a round. Answered by `found_round`."""

    deal: Text | None = None
    round: Nonce | None = None
    """The id of an upload of that deal, or the `round` of a `solo` request."""


class Uploaded(Answer, frozen=True, tag="uploaded"):
    counted: Round | None
    """Its line of history. Nil if it is not over."""
    seen: bool
    """It is no first attempt at its deal."""


class FoundRound(Answer, frozen=True, tag="found_round"):
    round: SoloRound | None = None
    """The one asked for. Or else a daily puzzle's first solution, or its unfinished attempt."""
    counted: Round | None = None
    """Its line of history, if it is over."""
    seen: bool = False
    """That round, or with none a new one, is no first attempt."""
    challenged: bool = False
    """The deal has a challenge, so its cards should lie face down."""


SoloQuery: TypeAlias = UploadRound | FindRound
SoloAnswer: TypeAlias = Uploaded | FoundRound
