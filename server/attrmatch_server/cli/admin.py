"""The operator's commands. All of them work beside a running server."""

import asyncio
import os
import re
import sys
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import BinaryIO

import click

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, BadCodeError, parse_room_code
from attrmatch_shared.rooms.inputs import Shut
from attrmatch_shared.rooms.state import Room

from ..archive import backup, races
from ..archive.journal import CorruptLogError, Journal, room_codes
from ..archive.players import player_id
from ..config import Config
from ..live.entering import tidy_id
from ..live.node import Node
from ..serving import open_store
from .options import run, store_options

_PATIENCE = 60
_NOUNS = {
    "room": "rooms",
    "race": "races",
    "challenge": "challenges",
    "seen": "lists of deals seen",
}


@click.command()
@click.argument(
    "file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-"
)
@store_options
def export(file: Path, data: Path, redis: str | None) -> None:
    """Back up everything to FILE, or to standard output."""

    async def main(output: BinaryIO) -> Counter[str]:
        async with open_store(data, redis, create=False) as store:
            return await backup.export(store, output, lambda line: click.echo(line, err=True))

    if str(file) == "-":
        counts = run(main(sys.stdout.buffer))
    else:
        # An export that fails must not cost the last good one.
        partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
        try:
            partial.touch(mode=0o600)
            with partial.open("wb") as output:
                counts = run(main(output))
                output.flush()
                os.fsync(output.fileno())
            partial.replace(file)
        except OSError as error:
            raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None
        finally:
            if partial.exists():
                partial.unlink()
    click.echo(f"Exported {_in_words(counts)}.", err=True)


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@store_options
def import_(file: Path, data: Path, redis: str | None) -> None:
    """Add everything in an export to the store. Nothing there is overwritten."""
    if not file.is_file():
        raise click.ClickException(f"{file} must be a regular file, because it is read twice.")

    async def main() -> tuple[Counter[str], int]:
        backup.check(file)
        async with open_store(data, redis) as store:
            return await backup.restore(store, file)

    added, skipped = run(main())
    click.echo(f"Imported {_in_words(added)}. Already there and left alone: {skipped}.")


@click.group()
def rooms() -> None:
    """List and close rooms."""


@rooms.command("list")
@click.option("--players", is_flag=True, help="Also list who is seated, with their player ids.")
@store_options
def list_rooms(players: bool, data: Path, redis: str | None) -> None:
    """List the rooms that have a code."""

    async def main() -> None:
        async with open_store(data, redis, create=False) as store:
            codes = await room_codes(store)
            click.echo("CODE   KIND    STATE    HERE  SEATS  PUBLIC")
            for code in sorted(code for code in codes if len(code) == ROOM_CODE_LENGTH):
                journal = Journal(store, code)
                try:
                    await journal.catch_up()
                except CorruptLogError:
                    click.echo(f"{code}  ?       damaged")
                if journal.version:
                    _print_room(journal.room, players=players)

    run(main())


@rooms.command("close")
@click.argument("code")
@store_options
def close_room(code: str, data: Path, redis: str | None) -> None:
    """Close a room. Its people are told, and a running race is ended and recorded."""
    try:
        code = parse_room_code(code)
    except BadCodeError as error:
        raise click.ClickException(str(error)) from None

    async def main() -> Room:
        async with _visiting(data, redis) as node, asyncio.timeout(_PATIENCE):
            return await node.bring(code, Shut())

    if run(main()).phase != "closed":
        raise click.ClickException(f"There is no room with the code {code}.")
    click.echo(f"Closed room {code}.")


@click.command("erase-player")
@click.argument("player", required=False)
@click.option("--token", help="The player's token, in place of their id.")
@click.option("--replay", metavar="ID", help="A replay that the player is in. Needs --name.")
@click.option("--name", help="The player's name in that replay.")
@store_options
def erase_player(
    player: str | None,
    token: str | None,
    replay: str | None,
    name: str | None,
    data: Path,
    redis: str | None,
) -> None:
    """Erase a player. Others' replays stay, with the name removed.

    PLAYER is an id from `rooms list --players`, or from the first line of their own download.
    """
    if [player, token, replay].count(None) != 2 or (replay is None) != (name is None):
        raise click.UsageError(
            "Name the player one way: by id, by --token, or by --replay and --name."
        )
    if player is not None and not re.fullmatch("[0-9a-f]{32}", player):
        raise click.UsageError("A player id is 32 characters, each 0 to 9 or a to f.")

    async def main() -> int:
        async with _visiting(data, redis) as node:
            found = player or (token and player_id(token))
            if replay is not None:
                race = await races.find(node.services.store, tidy_id(replay.rpartition("/")[2]))
                entrants = race.entrants.values() if race else ()
                found = next((each.player for each in entrants if each.name == name), None)
            return await node.erase(found) if found else 0

    if not (places := run(main())):
        raise click.ClickException("No room or race has that player in it.")
    click.echo(f"Erased the player. Rooms and races that had them: {places}.")


@asynccontextmanager
async def _visiting(data: Path, redis: str | None) -> AsyncIterator[Node]:
    """A node with no port and no chores, so that a command takes the same path as a move."""
    async with open_store(data, redis, create=False) as store:
        node = Node(store, Config())
        try:
            yield node
        finally:
            await node.stop()


def _print_room(room: Room, *, players: bool) -> None:
    state = "racing" if room.live_race else "results" if room.race else "lobby"
    here = sum(seat.link is not None for seat in room.seats.values())
    public = "yes" if room.settings.public else "no"
    click.echo(f"{room.code}  {room.kind:<8}{state:<9}{here:<6}{len(room.seats):<7}{public}")
    for person in room.people.values() if players else ():
        if person.player:
            click.echo(f"  {person.player}  {person.name or person.alias}")


def _in_words(counts: Counter[str]) -> str:
    return ", ".join(f"{noun}: {counts[kind]}" for kind, noun in _NOUNS.items())
