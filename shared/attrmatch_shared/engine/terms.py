"""Simple types that the engine, the rooms and the protocol share."""

from typing import Literal, TypeAlias

SeatId: TypeAlias = int
"""Counts up from 1 within a room and is never used twice."""

SeatKind: TypeAlias = Literal["human", "bot", "ghost"]
BotLevel: TypeAlias = Literal["easy", "medium", "hard", "matched"]
RoomKind: TypeAlias = Literal["hosted", "solo", "quick", "challenge"]
Sight: TypeAlias = Literal["tables", "progress", "nothing"]
Naming: TypeAlias = Literal["typed", "generated", "locked"]
RunStatus: TypeAlias = Literal["racing", "finished", "gave_up"]
EndReason: TypeAlias = Literal["done", "time", "host", "abandoned"]
Reaction: TypeAlias = Literal["clap", "fire", "wow", "laugh", "heart", "luck"]

HintOutcome: TypeAlias = Literal["lit", "on_track", "wrong_picks", "nothing_new"]
Outcome: TypeAlias = Literal["ok", "set", "miss", "repeat", "beaten"] | HintOutcome
