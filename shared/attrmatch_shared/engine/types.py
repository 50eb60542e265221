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

HintOutcome: TypeAlias = Literal["lit", "on_track", "wrong_picks", "nothing_new"]
PartnerOutcome: TypeAlias = Literal["shared", "needs_partner", "not_your_turn"]
Outcome: TypeAlias = Literal["ok", "set", "miss", "repeat", "beaten"] | HintOutcome | PartnerOutcome
