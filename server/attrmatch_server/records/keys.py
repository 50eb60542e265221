"""Every key on the shelves. They are a stored format. Values are msgpack unless said otherwise."""

from typing import Final

from attrmatch_shared.engine.modes import Mode
from attrmatch_shared.engine.terms import SeatId

# Maps
ROSTER: Final = "roster/"  # + room code: seat -> Person
PUBLIC: Final = "public"  # room code -> Listing
RACE: Final = "race/"  # + replay id: RECORD -> Record, and seat -> Entrant
RECORD: Final = "record"
CHALLENGE: Final = "challenge/"  # + challenge id: INFO -> ChallengeInfo
INFO: Final = "info"
SEEN: Final = "seen/"  # + player: deal code -> id of the race it was first seen in, as ASCII
ROOMS_OF: Final = "rooms/"  # + player: code of a room that has their name -> nothing
RUNS_OF: Final = "runs/"  # + player: id of a run that has their name, ghosts too -> nothing
SUMMARIES: Final = "summaries/"  # + player: replay id -> Summary
ATTEMPTS: Final = "attempts/"  # + player: challenge id -> nothing
RANKED: Final = "ranked/"  # + player: challenge id -> id of the run that ranks, as ASCII

# Ranked lists
DEADLINES: Final = "deadlines"  # room codes, by when to wake them
EXPIRED: Final = "expired"  # room codes, by when they closed
RACES: Final = "races"  # replay ids, by end
RANKING: Final = "ranking/"  # + challenge id: run ids, best first
TAKERS: Final = "takers/"  # + challenge id: run ids, by start
HISTORY: Final = "history/"  # + player: replay ids, by start
CONTESTS: Final = "contests/"  # + player: the same, for races with rivals
WINS: Final = "wins/"  # + player: the same, for races won
DAYS: Final = "days/"  # + player: replay ids of daily puzzles solved, by day number
STREAK: Final = "streak/"  # + player: the same, for those solved on their day


def bests(player: str, mode: Mode) -> str:
    """A ranked list of replay ids, by time."""
    return f"bests/{player}/{mode}"


def run_id(replay: str, seat: SeatId) -> str:
    return f"{replay}/{seat}"


def split_run_id(run: str) -> tuple[str, SeatId]:
    replay, seat = run.split("/")
    return replay, int(seat)
