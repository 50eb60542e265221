"""A host's change of settings: which are allowed, and what else has to change with them."""

from collections.abc import Iterable
from typing import Final, TypeVar

from msgspec.structs import replace

from ..engine.codes import BadCodeError, mode_of, parse_deal_code
from ..engine.formats import FORMATS
from ..engine.modes import MODES, Mode
from ..engine.rules import Rules, why_unplayable
from ..engine.timing import DELAYS, SECOND
from ..protocol.errors import Refused
from ..protocol.requests import Configure
from .state import Settings

ROUNDS: Final = (0, 3, 5, 10, "knockout")
TEAMS: Final = (0, 2, 3, 4)

_T = TypeVar("_T")


def configured(old: Settings, change: Configure) -> Settings:
    """Raises `Refused` for settings that make no sense."""
    try:
        entered = parse_deal_code(change.deal) if change.deal else None
    except BadCodeError as error:
        raise Refused("bad_code", str(error)) from None
    mode = change.mode or (mode_of(entered) if entered else old.rules.mode)
    if entered and mode_of(entered) != mode:
        raise Refused("bad_settings", f"That deal code is not one for {MODES[mode].title}.")
    keeps_deal = change.deal is None and mode == old.rules.mode
    new = Settings(
        _rules(old.rules, change, mode),
        old.deal if keeps_deal else entered,
        change.spectators or old.spectators,
        _either(change.locked, old.locked),
        _either(change.hide_code, old.hide_code),
        _either(change.public, old.public),
        _either(change.cutoff, old.cutoff),
        _either(change.delay, old.delay),
        old.rounds if change.rounds is None else change.rounds,
        _either(change.teams, old.teams),
        change.names or old.names,
    )
    if reason := why_senseless(new):
        raise Refused("bad_settings", reason)
    return new


def _rules(old: Rules, change: Configure, mode: Mode) -> Rules:
    """A rule that was not asked for is kept only if it still fits."""
    name = change.format or old.format
    goals = FORMATS[name].goals(mode)
    keeps_goal = name == old.format and old.goal in goals
    goal = _either(change.goal, old.goal if keeps_goal else goals[0])
    rules = Rules(mode, name, goal, _either(change.hints, old.hints))
    if change.seconds:
        rules = replace(rules, goal=change.goal or 0, seconds=change.seconds)
    elif change.seconds is None and change.goal is None and old.seconds:
        rules = _if_playable(replace(rules, goal=0, seconds=old.seconds)) or rules
    evened = replace(rules, evened=_either(change.evened, old.evened))
    return evened if change.evened else _if_playable(evened) or rules


def _if_playable(rules: Rules) -> Rules | None:
    return None if why_unplayable(rules) else rules


def why_senseless(settings: Settings) -> str | None:
    """A sentence for the host, if no race or match can be played with these settings."""
    format_ = FORMATS[settings.rules.format]
    if settings.delay * SECOND not in DELAYS:
        return (
            f"The delay, in seconds, must be one of {_listed(each // SECOND for each in DELAYS)}."
        )
    if settings.rounds not in ROUNDS:
        return f"The rounds must be one of {_listed(ROUNDS)}."
    if settings.teams not in TEAMS:
        return f"The number of teams must be one of {_listed(TEAMS)}."
    if settings.teams and settings.rounds == "knockout":
        return "A knockout drops single racers, so it cannot be played in teams."
    if settings.teams and format_.shared:
        return f"Teammates would take each other's sets on {format_.title}. Choose another format."
    return why_unplayable(settings.rules)


def _listed(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))


def _either(new: _T | None, old: _T) -> _T:
    return old if new is None else new
