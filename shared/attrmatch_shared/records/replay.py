"""A record played through the engine again, for the replay and the review."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import merge
from itertools import islice
from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from ..engine.cards import Cards, find_sets
from ..engine.finds import LONGEST_LOOK, finds, table_mates
from ..engine.formats import FORMATS
from ..engine.partners import beats_best, likely_hands
from ..engine.race import Hand, Race, Run, called_off, new_race, play
from ..engine.rules import end_of_clock
from ..engine.table import Trio
from ..engine.types import PersonId
from ..protocol.events import Replay
from ..protocol.shapes import (
    BoardView,
    Find,
    Frame,
    RaceView,
    RunView,
    SeatView,
    TableReview,
    Track,
)
from ..views.race import board_view, final_run_views, team_scores
from ..views.visibility import EVERYTHING, Audience, Lens, leaders_of_race
from .record import Entrant, Record, can_challenge

# Past this, only sets get frames, so that hours of misses cannot make a huge answer.
_MAX_FRAMES: Final = 300
_MAX_SHARED_MISSES: Final = 1000
_AT: Final = attrgetter("at")
_TOOK: Final = attrgetter("took")
_NONE: Final[Cards] = ()


def replay_of(
    seq: int,
    record: Record,
    entrants: Mapping[PersonId, Entrant],
    mine: Run | None,
    asked: Sequence[int],
    audience: Audience = EVERYTHING,
) -> Replay:
    """The replay as the owner of the run `mine` sees it, less their line of history."""
    config = record.config
    firsts: dict[int, PersonId] = {}  # A seat for each side, in order of place.
    for run in record.runs:
        firsts.setdefault(run.side_id, run.seat)
    wanted = asked or [*firsts.values()][:2] + ([mine.seat] if mine else [])
    race = RaceView(
        config.number,
        config.rules,
        "over",
        record.started_at,
        None,
        record.ended_at,
        record.end_reason,
        config.known_deal,
        config.deal,
        config.day,
        config.id,
        called_off(record.runs),
        ends_at=end_of_clock(config.rules, record.started_at),
        lopsided=False,
        late_by=0,
        racers=tuple(sorted(run.seat for run in record.runs)),
        racing=0,
        round=config.round,
        best=config.best,
        new_best=beats_best(config, record.runs),
    )
    runs, tables, misses = _same_for_every_reader(record)
    leaders, you = leaders_of_race(record.runs, config.rules), [mine.seat] if mine else []
    lens = Lens(audience, config.match or config.id, leaders, you=you)
    shown = [run for run in record.runs if lens.shows_run(run.seat)]
    # In an order that tells no place. Someone who was not there is not told who was.
    others = (run for run in record.runs if audience.names and not lens.shows_run(run.seat))
    everyone = [*shown, *sorted(others, key=attrgetter("seat"))]
    tracks = (_track_through(lens, record, run) for run in shown if run.seat in wanted)
    return Replay(
        seq,
        race,
        lens.seats(seat_view(run, entrants[run.seat]) for run in everyone),
        lens.runs(runs),
        tuple(tracks),
        tuple(
            replace(
                table, finds=tuple([each for each in table.finds if lens.shows_figures(each.seat)])
            )
            for table in tables
        ),
        mine.seat if mine else None,
        None,
        mine is not None and can_challenge(record, mine),
        tuple([each for each in misses if lens.shows_figures(each.seat)]),
        team_scores(record.runs, config.rules),
        paused=tuple(run.seat for run in shown if run.pauses),
    )


@lru_cache(maxsize=4)  # A whole class opens the same replay at once.
def _same_for_every_reader(
    record: Record,
) -> tuple[tuple[RunView, ...], tuple[TableReview, ...], tuple[Trio, ...]]:
    runs = final_run_views(record.runs, record.config.rules)
    return runs, _table_reviews(record), _shared_misses(record)


def _shared_misses(record: Record) -> tuple[Trio, ...]:
    """A track has only its own racer's misses, but on a shared table all see everyone's."""
    format_ = FORMATS[record.config.rules.format]
    if not format_.shared or format_.team_tables:
        return ()
    return tuple(islice(merge(*map(_misses_of, record.runs), key=_AT), _MAX_SHARED_MISSES))


def _misses_of(run: Run) -> Iterator[Trio]:
    return (Trio(run.seat, move.cards, move.at) for move in run.moves if move.kind == "miss")


def _track_through(lens: Lens, record: Record, run: Run) -> Track:
    track = track_of(record, run, lens.shows_figures(run.seat))
    if lens.shows_takers(table_mates(run, record.runs, record.config.rules)):
        return track

    def unsigned(board: BoardView) -> BoardView:
        taken, plan = (trio and replace(trio, seat=0) for trio in (board.taken, board.plan))
        return replace(board, taken=taken, plan=plan, side=None)

    frames = (replace(frame, board=unsigned(frame.board)) for frame in track.frames)
    return replace(track, frames=tuple(frames))


def track_of(record: Record, run: Run, has_figures: bool = True) -> Track:
    """Without figures it has only the sets: no miss, no hint and no slowest find."""
    seat, mates = run.seat, table_mates(run, record.runs, record.config.rules)
    race = new_race(record.config, map(Run.unplayed, mates), record.started_at)
    timeline = [
        (mate.seat, move)
        for mate in mates
        for index, move in enumerate(mate.moves)
        if move.kind in ("set", "assist") or (has_figures and mate is run and index < _MAX_FRAMES)
    ]
    timeline.sort(key=lambda step: (step[1].at, step[1].kind == "assist"))
    frames = []
    at, lit, sets = record.started_at, _NONE, _sets_of(race, seat)
    for mover, move in timeline:
        coming = Trio(mover, move.cards, move.at) if move.kind in ("set", "miss") else None
        hands = likely_hands(mates, coming) if coming and run.side and move.kind == "set" else {}
        frames.append(Frame(at, _board(race, seat, lit, coming, hands), sets))
        race, at = play(race, mover, move), move.at
        lit = move.cards if move.kind == "hint" else _NONE
        if move.kind == "set":
            sets = _sets_of(race, seat)
    frames.append(Frame(at, _board(race, seat, lit, None, {}), sets))
    looks = (find for find in _finds(record, run) if has_figures and find.took <= LONGEST_LOOK)
    return Track(seat, tuple(frames), max(looks, key=_TOOK, default=None))


def _finds(record: Record, run: Run) -> list[Find]:
    return [Find(run.seat, *each) for each in finds(run, record.runs, record.config.rules)]


def _sets_of(race: Race, seat: PersonId) -> tuple[Cards, ...]:
    return tuple(race.table_of(seat).open_sets())


def _board(
    race: Race, seat: PersonId, lit: Cards, coming: Trio | None, hands: dict[PersonId, Hand]
) -> BoardView:
    board = board_view(replace(race, hands=hands) if hands else race, seat, own=False)
    return replace(board, plan=coming, lit=lit, picks=())


def _table_reviews(record: Record) -> tuple[TableReview, ...]:
    rules = record.config.rules
    tables = FORMATS[rules.format].common_tables(record.config.deal, rules.goal)
    met = list(islice(tables, max(len(run.times) + (run.time is None) for run in record.runs)))
    by_racer = [_finds(record, run) for run in record.runs] if met else []
    reviews = []
    for number, cards in enumerate(met):
        here = sorted((found[number] for found in by_racer if len(found) > number), key=_TOOK)
        taken = {find.cards for find in here}
        unseen = tuple(each for each in find_sets(cards) if each not in taken)
        reviews.append(TableReview(cards, tuple(here), unseen))
    return tuple(reviews)


def seat_view(run: Run, entrant: Entrant) -> SeatView:
    face = entrant.face(run.seat)
    return SeatView(
        *(run.seat, face.name, run.kind, run.level, "here", True, False, 0, 0, None),
        *(face.avatar, entrant.program, run.terms, (), None, face.name_key),
    )
