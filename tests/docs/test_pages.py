"""The manual's links lead somewhere, and each page speaks to its reader."""

import re
import subprocess
from functools import cache

import pytest

from tests.support.processes import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
PLAIN_PAGES = [page for page in PAGES if page.parent.name in ("players", "teachers")]
LINK = re.compile(r"\]\(([^)]+)\)")
TECHNICAL = {
    "code": r"`",
    "a flag": r"(?<![\w-])--?[a-z]",
    "a message": r"\w_\w",
    "a file": r"\w\.[a-z]{2,6}\b",
    "a path": r"[/\\]\w",
}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


@cache
def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links_of(page):
    for link in LINK.findall(prose_of(page)):
        if not link.startswith("https://"):
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_link_and_anchor_leads_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{name_of(target)}#{anchor}"


def test_the_readme_lists_every_page_and_every_picture_is_shown_and_small():
    assert set(PAGES[1:]) <= {target for target, _ in links_of(ROOT / "README.md")}
    linked = {target for page in PAGES for target, _ in links_of(page)}
    for picture in (DOCS / "pictures").iterdir():
        assert picture in linked
        assert picture.stat().st_size < 100_000


def test_every_page_that_the_code_mentions_exists():
    command = ["git", "grep", "--only-matching", "-hIE", r"\bdocs/[a-z/-]+\.[a-z]+"]
    mentioned = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert [path for path in mentioned if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("page", PLAIN_PAGES, ids=name_of)
def test_players_and_teachers_get_pictures_and_no_flag_message_or_file_name(page):
    assert any(target.parent.name == "pictures" for target, _ in links_of(page))
    text = LINK.sub("]", page.read_text())
    for kind, pattern in TECHNICAL.items():
        assert re.findall(f".*{pattern}.*", text) == [], f"It names {kind}."
