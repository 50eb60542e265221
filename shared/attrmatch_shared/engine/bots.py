"""How a bot decides on its next move."""

from random import Random
from typing import Final, NamedTuple

from .cards import Cards, differences
from .codes import digest
from .modes import Mode
from .race import Move, Race, Run
from .timing import BEAT, Millis
from .types import BotLevel


class _Skill(NamedTuple):
    search: Millis  # To spot one particular set of middling difficulty among twelve cards.
    tapping: Millis
    miss_chance: float


_SKILLS: Final[dict[BotLevel, _Skill]] = {
    "easy": _Skill(32_000, 2_200, 0.18),
    "medium": _Skill(13_000, 1_400, 0.09),
    "hard": _Skill(4_200, 900, 0.03),
}
_EFFORT_BY_DIFFERENCES: Final = {1: 0.55, 2: 0.8, 3: 1.05, 4: 1.4}
_STARTER_EFFORT: Final = 0.5

PACES: Final[dict[Mode, dict[BotLevel, Millis]]] = {
    "starter": {"easy": 12_200, "medium": 5_300, "hard": 2_200},
    "full": {"easy": 28_700, "medium": 11_200, "hard": 4_100},
    "puzzle": {"easy": 27_800, "medium": 10_700, "hard": 3_700},
}
"""The mean time a set that those skills come to, on a table of the bot's own."""


def _skill_of(run: Run, mode: Mode) -> _Skill:
    """A matched bot is a medium one, slowed or hurried to its pace. The waits stay as they are."""
    if run.level in _SKILLS:
        return _SKILLS[run.level]
    search, tapping, miss_chance = _SKILLS["medium"]
    usual = PACES[mode]["medium"]
    scale = max((run.terms.pace or usual) - BEAT, BEAT) / (usual - BEAT)
    return _Skill(round(search * scale), round(tapping * scale), miss_chance)


def time_to_spot(cards: Cards, mode: Mode, search: float, dice: Random) -> float:
    search *= _STARTER_EFFORT if mode == "starter" else 1
    return search * _EFFORT_BY_DIFFERENCES[differences(cards)] * dice.gammavariate(3, 1 / 3)


def plan_move(race: Race, run: Run, now: Millis) -> Move:
    """The bot searches for every set at once, and taps the one that it spots first."""
    skill = _skill_of(run, race.config.rules.mode)
    table = race.table_of(run.seat)
    dice = Random(digest("bot", race.config.id, run.seat, len(run.moves), table.taken))
    spotted_after, cards = min(
        (time_to_spot(cards, race.config.rules.mode, skill.search, dice), cards)
        for cards in table.open_sets()
    )
    looks_from = max(now, race.starts_at or 0, run.ready_at, table.face_up_at(table.cards))
    at = looks_from + round(spotted_after) + skill.tapping
    others = [card for card in table.cards if card not in cards]
    if others and dice.random() < skill.miss_chance:
        return Move("miss", at, tuple(sorted((*cards[:2], dice.choice(others)))))
    return Move("set", at, cards)
