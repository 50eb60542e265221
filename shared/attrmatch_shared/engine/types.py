"""Simple types that the engine, the rooms and the protocol share."""

from typing import Literal, TypeAlias

PersonId: TypeAlias = int
"""Counts up from 1 within a room, and is never used twice. Messages and runs call it `seat`."""

RacerKind: TypeAlias = Literal["human", "bot", "ghost"]
BotLevel: TypeAlias = Literal["easy", "medium", "hard", "matched"]
RoomKind: TypeAlias = Literal["hosted", "solo", "quick", "challenge"]
Visibility: TypeAlias = Literal["tables", "progress", "nothing"]
Naming: TypeAlias = Literal["typed", "generated", "locked"]
Role: TypeAlias = Literal["member", "teacher", "pupil"]
RunStatus: TypeAlias = Literal["racing", "finished", "gave_up"]
EndReason: TypeAlias = Literal["done", "time", "host", "abandoned"]
SittingOut: TypeAlias = Literal["benched", "knocked_out", "late", "people_only"]
Teamwork: TypeAlias = Literal["pairs", "turns", "free"]
NoBest: TypeAlias = Literal["untimed", "partial", "evened", "hinted", "paused", "seen"]
RaceTiebreak: TypeAlias = Literal["sooner", "misses", "hints"]
MatchTiebreak: TypeAlias = Literal["points", "wins", "last_round", "lasted", "fraction"]
AwardKind: TypeAlias = Literal["most_improved", "climber", "fastest_find", "steadiest"]
Reaction: TypeAlias = Literal["clap", "fire", "wow", "laugh", "heart", "luck"]

HintOutcome: TypeAlias = Literal[
    "lit",  # One more card is in the board's `lit`.
    "on_track",  # The picks lie in a set, and nothing more may be lit.
    "wrong_picks",  # The picks lie in no set. Clear them.
    "nothing_new",  # The hint is not counted.
]
PartnerOutcome: TypeAlias = Literal[
    "shared",  # Partner `by` had just taken that set, and the sender shares the credit.
    "needs_partner",  # The set must be left to a partner. Two of its cards become the picks.
    "not_your_turn",  # The claim is not judged. One of its cards becomes the pick.
]
PlainOutcome: TypeAlias = Literal[
    "ok",  # The command has no verdict.
    "set",  # It scored.
    "miss",  # It is no set, and the cooldown runs.
    "repeat",  # No point or miss: the Puzzle set was found before, or a shared race is decided.
    "beaten",  # Seat `by` took some of the cards first. It is no miss.
]
Outcome: TypeAlias = PlainOutcome | HintOutcome | PartnerOutcome
