"""The browser client's addresses, and the title that a link preview gives each.

The server and the browser's router both read this table, the router through generated code.
"""

import re
from typing import Final, NamedTuple

TAGLINE: Final = "Attribute Match: race a friend at spotting sets"
FIRST_DAY: Final = "2020-01-01"
"""The earliest daily puzzle that has an address."""


class Route(NamedTuple):
    path: str  # A last segment of `*` stands for any code, date or id.
    title: str = TAGLINE


ROUTES: Final = {
    "home": Route("/"),
    "join": Route("/join"),
    "quick": Route("/quick"),
    "help": Route("/help"),
    "stats": Route("/stats"),
    "days": Route("/days"),
    "learn": Route("/learn", "Learn Attribute Match in two minutes"),
    "practise": Route("/practise/*"),
    "link": Route("/link"),
    "groups": Route("/groups"),
    "kept": Route("/k/*"),
    "today": Route("/daily", "The Attribute Match daily puzzle"),
    "day": Route("/daily/*", "The Attribute Match daily puzzle"),
    "deal": Route("/d/*", "Play my deal of Attribute Match"),
    "room": Route("/r/*", "Come and race at Attribute Match"),
    "watch": Route("/w/*", "Watch a race of Attribute Match"),
    "challenge": Route("/c/*", "Can you beat my run at Attribute Match?"),
    "replay": Route("/replay/*", "A replay from Attribute Match"),
    "report": Route("/m/*", "The report of a match of Attribute Match"),
}
_TITLES: Final = dict(ROUTES.values())
# What sticks to a link in a message: parameters with no question mark, and punctuation.
_STUCK_ON: Final = re.compile(r"&.*|[.,;:!)\]*]{1,8}$")


def page_title(path: str) -> str | None:
    """The title of the page at this path, or None if there is no such page."""
    first, _, rest = _STUCK_ON.sub("", path).lower().strip("/").partition("/")
    return None if "/" in rest else _TITLES.get(f"/{first}/*" if rest else f"/{first}")
