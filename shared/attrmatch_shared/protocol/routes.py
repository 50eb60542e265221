"""The browser client's addresses, and the title that a link preview gives each.

The server and the browser's router both read this table, the router through generated code.
"""

import re
from contextlib import suppress
from typing import Final, NamedTuple

from ..engine import codes
from ..refusals import Refused

TAGLINE: Final = "Attribute Match: race a friend at spotting sets"
FIRST_DAY: Final = "2020-01-01"
"""The earliest daily puzzle that has an address."""


class Route(NamedTuple):
    path: str  # A second segment of `*` stands for any code, date or id.
    title: str = TAGLINE


# The comments go into the reference. A hidden room code shows as `-`, which works only in its tab.
ROUTES: Final = {
    "home": Route("/"),  # A table: Starter on a first visit, then the last mode.
    "join": Route("/join"),  # The code field, my kept rooms and public rooms.
    "quick": Route("/quick"),  # A quick race.
    "help": Route("/help"),  # How to play.
    "stats": Route("/stats"),  # My stats, devices and data.
    "days": Route("/days"),  # The calendar of daily puzzles.
    "learn": Route("/learn", "Learn Attribute Match in two minutes"),  # The lessons.
    "practise": Route("/practise/*"),  # A drill: `color`, `shape`, `number`, `fill`, or `1` to `4`.
    "homework": Route("/homework"),  # A pupil's homework.
    "assignment": Route("/homework/*"),  # One piece of it.
    "classHomework": Route("/k/*/homework"),  # A class's homework, for its teachers.
    "oneScreen": Route("/two"),  # Two at one screen.
    "link": Route("/link"),  # Linking this device, or using a pupil's card: `/link#SECRET`.
    "groups": Route("/groups"),  # My kept rooms and classes.
    "kept": Route("/k/*"),  # The page of a kept room or class, by an id that outlasts its code.
    "progress": Route("/k/*/progress"),  # A class's progress.
    "cards": Route("/k/*/cards"),  # A class's cards, to print.
    "host": Route("/class"),  # Making a class.
    "today": Route("/daily", "The Attribute Match daily puzzle"),  # Today's puzzle.
    "day": Route("/daily/*", "The Attribute Match daily puzzle"),  # As in `/daily/2027-01-31`.
    "deal": Route("/d/*", "Play my deal of Attribute Match"),  # `DEAL`, or timed: `DEAL-2min`.
    "room": Route("/r/*", "Come and race at Attribute Match"),  # `CODE`, or `CODE#SECRET`.
    "watch": Route("/w/*", "Watch a race of Attribute Match"),  # The same, as a spectator.
    "challenge": Route("/c/*", "Can you beat my run at Attribute Match?"),  # A challenge.
    "replay": Route("/replay/*", "A replay from Attribute Match"),  # A replay.
    "report": Route("/m/*", "The report of a match of Attribute Match"),  # A match's report.
}
_TITLES: Final = dict(ROUTES.values())
# What sticks to a link in a message: parameters with no question mark, and punctuation.
_STUCK_ON: Final = re.compile(r"&.*|[.,;:!)\]*]{1,8}$")
_HOST: Final = re.compile(r"//[^/?#]*")
_PATH: Final = re.compile(r"(/[A-Z]+)(?:/([^/?#&]+))?")
_ID_IN_PATH: Final = re.compile(r"[0-9A-Z-]*")
_BY_LENGTH: Final = {
    codes.ROOM_CODE_LENGTH: "/r",
    codes.DEAL_CODE_LENGTH: "/d",
    **dict.fromkeys(codes.LINK_LENGTHS, "/link"),
}


def page_title(path: str) -> str | None:
    """The title of the page at this path, or None if there is no such page."""
    first, *rest = _STUCK_ON.sub("", path).lower().strip("/").split("/")
    return _TITLES.get("/".join(["", first, *["*"] * bool(rest), *rest[1:]]))


def path_meant(typed: str) -> str | None:
    """Where a code, one of these addresses or a message with either leads, if anywhere."""
    words, front_door = [], None
    for word in map(codes.plain, typed.split()):
        for start, rest in _PATH.findall(_HOST.sub("", word)):
            page = start.lower()
            if page == "/join":  # "Go to /join and enter this code."
                front_door = page
            elif rest and f"{page}/*" in _TITLES:
                return _with_id(page, rest, word)
            elif page in _TITLES:
                secret = _ID_IN_PATH.findall(word.partition("#")[2])[0]
                return f"{page}#{secret}" if page == "/link" and secret else page
        if "://" not in word:
            words.append(word)
        elif re.search(r"://[^/]+/?([?#]|$)", word):
            front_door = front_door or "/"
    text = " ".join(words)
    with suppress(Refused):
        code = codes.find_code(text, *_BY_LENGTH)
        is_one_word = code.isascii() and code in text.replace("-", "")  # If mistyped.
        if len(code) in _BY_LENGTH and (codes.is_spellable(code) or is_one_word):
            page = _BY_LENGTH[len(code)]
            return f"{page}#{code}" if page == "/link" else _with_id(page, code, text)
    return front_door


def _with_id(page: str, id_: str, text: str) -> str:
    """A mistyped id stays as it is, for its page to say what is wrong."""
    if page == "/d":
        with suppress(Refused):
            deal, limit = codes.parse_deal_code(id_), codes.TIME_LIMIT.search(text)
            return f"/d/{deal}-{limit[1]}min" if limit else f"/d/{deal}"
    secret = codes.parse_invitation(text) if page in ("/r", "/w") else ""
    return f"{page}/{_ID_IN_PATH.findall(id_)[0]}{secret and '#'}{secret}"
