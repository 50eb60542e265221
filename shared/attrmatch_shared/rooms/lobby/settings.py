"""A host's change of settings: which are allowed, and what else has to change with them."""

from typing import Final, TypeVar

from msgspec.structs import replace

from ...engine.codes import mode_of, parse_deal_code
from ...engine.formats import FORMATS
from ...engine.modes import Mode
from ...engine.rules import Rules, why_unplayable
from ...engine.timing import DELAYS, SECOND
from ...protocol.requests import Configure
from ...refusals import Refusal, Refused
from ..match.formats import MATCH_FORMATS
from ..state import Settings

TEAMS: Final = (0, 2, 3, 4)

_T = TypeVar("_T")


def configured(old: Settings, change: Configure) -> Settings:
    """Raises `Refused` for settings that make no sense."""
    entered = parse_deal_code(change.deal) if change.deal else None
    mode = change.mode or (mode_of(entered) if entered else old.rules.mode)
    if entered and mode_of(entered) != mode:
        raise Refusal.DEAL_OF_OTHER_MODE(mode=mode)
    keeps_deal = change.deal is None and mode == old.rules.mode
    new = Settings(
        _rules(old.rules, change, mode),
        old.deal if keeps_deal else entered,
        change.spectators or old.spectators,
        _either(change.locked, old.locked),
        _either(change.hide_code, old.hide_code),
        _either(change.public, old.public),
        _either(change.cutoff, old.cutoff),
        _either(change.delay, old.spectator_delay),
        old.match_format if change.rounds is None else match_format_for(change.rounds),
        _either(change.teams, old.teams),
        change.names or old.names,
        _either(change.spectator_names, old.spectator_names),
    )
    if refusal := why_senseless(new):
        raise refusal
    return new


def match_format_for(rounds: int | str) -> str:
    names = {format_.rounds: name for name, format_ in MATCH_FORMATS.items()}
    if rounds not in names:
        raise Refusal.BAD_ROUNDS(allowed=tuple(names))
    return names[rounds]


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


def why_senseless(settings: Settings) -> Refused | None:
    """Why no race or match can be played with these settings, if none can."""
    if settings.spectator_delay * SECOND not in DELAYS:
        return Refusal.BAD_DELAY(allowed=tuple(each // SECOND for each in DELAYS))
    if settings.teams not in TEAMS:
        return Refusal.BAD_TEAMS(allowed=TEAMS)
    if settings.teams and MATCH_FORMATS[settings.match_format].eliminates:
        return Refusal.KNOCKOUT_HAS_NO_TEAMS()
    if settings.teams and FORMATS[settings.rules.format].shared:
        return Refusal.FORMAT_HAS_NO_TEAMS(format=settings.rules.format)
    return why_unplayable(settings.rules)


def _either(new: _T | None, old: _T) -> _T:
    return old if new is None else new
