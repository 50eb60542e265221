"""A host's change of settings: which are allowed, and what else has to change with them."""

from typing import Final, TypeVar

from msgspec.structs import replace

from ...engine.codes import mode_of, parse_deal_code
from ...engine.formats import FORMATS
from ...engine.modes import Mode
from ...engine.partners import USUAL_TEAMWORK
from ...engine.rules import Rules, why_unplayable
from ...engine.timing import DELAYS, SECOND
from ...protocol.requests import Configure
from ...refusals import Refusal, Refused
from ..match.formats import MATCH_FORMATS
from ..race.teams import MAX_TEAMS
from ..state import Settings

TEAMS: Final = (0, *range(2, MAX_TEAMS + 1))

_T = TypeVar("_T")


def configured(old: Settings, change: Configure) -> Settings:
    """Raises `Refused` for settings that make no sense."""
    entered = parse_deal_code(change.deal) if change.deal else None
    mode = change.mode or (mode_of(entered) if entered else old.rules.mode)
    if entered and mode_of(entered) != mode:
        raise Refusal.DEAL_OF_OTHER_MODE(mode=mode)
    keeps_deal = change.deal is None and mode == old.rules.mode
    rules, teams = _rules(old.rules, change, mode), _either(change.teams, old.teams)
    is_left_open = not teams or (old.fits_teams and change.teams is None)
    fits_teams = FORMATS[rules.format].team_tables and is_left_open
    new = Settings(
        rules,
        old.deal if keeps_deal else entered,
        change.spectators or old.spectators,
        _either(change.locked, old.locked),
        _either(change.hide_code, old.hide_code),
        _either(change.public, old.public),
        _either(change.cutoff, old.cutoff),
        _either(change.delay, old.spectator_delay),
        old.match_format if change.rounds is None else match_format_for(change.rounds),
        (old.teams or TEAMS[1]) if fits_teams else teams,
        change.names or old.names,
        _either(change.spectator_names, old.spectator_names),
        fits_teams,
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
    teamwork = change.teamwork or (
        old.teamwork or USUAL_TEAMWORK if FORMATS[name].partners else None
    )
    rules = Rules(mode, name, goal, _either(change.hints, old.hints), teamwork=teamwork)
    # Those who sit down to play together have a clock only if they ask for one.
    keeps_clock = old.seconds and (FORMATS[name].ranks or name == old.format)
    if change.seconds:
        rules = replace(rules, goal=change.goal or 0, seconds=change.seconds)
    elif change.seconds is None and change.goal is None and keeps_clock:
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
    format_, match_format = FORMATS[settings.rules.format], MATCH_FORMATS[settings.match_format]
    if not format_.ranks and (settings.teams or match_format.eliminates):
        return Refusal.ONE_SIDE_ONLY()
    if settings.teams and match_format.eliminates:
        return Refusal.KNOCKOUT_HAS_NO_TEAMS()
    if not settings.teams and format_.team_tables:
        return Refusal.BAD_TEAMS(allowed=TEAMS[1:])
    if settings.teams and format_.one_table:
        return Refusal.FORMAT_HAS_NO_TEAMS(format=settings.rules.format)
    return why_unplayable(settings.rules)


def _either(new: _T | None, old: _T) -> _T:
    return old if new is None else new
