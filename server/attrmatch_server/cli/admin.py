"""The operator's commands for rooms and players. They work beside a running server."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, BadCodeError, parse_room_code
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.rooms.inputs import Shut
from attrmatch_shared.rooms.state import Room

from ..config import Config
from ..live.entering import tidy_id
from ..live.node import Node
from ..records import races
from ..records.journal import CorruptLogError, Journal, room_codes
from ..records.players import player_id
from ..store.base import StoreError
from ..store.opening import open_store
from .options import run, store_options

_PATIENCE = 5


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
        async with _visiting(data, redis) as node:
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
                race = await races.find(node.services.store, tidy_id(replay))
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
            if store.shared:
                await node.services.health.pulse()  # To go by the servers' clock, not this one.
            async with asyncio.timeout(None) as limit:
                # A node waits out an outage. A command gives up.
                health, loop = node.services.health, asyncio.get_running_loop()
                health.on_change = lambda: limit.reschedule(
                    None if health.ok else loop.time() + _PATIENCE
                )
                try:
                    yield node
                finally:
                    health.on_change = lambda: None
        except TimeoutError:
            raise StoreError(f"it took no writes for {_PATIENCE} s") from None
        except Refused as refusal:
            raise click.ClickException(refusal.reason) from None
        finally:
            await node.stop()


def _print_room(room: Room, *, players: bool) -> None:
    state = "racing" if room.live_race else "results" if room.race else "lobby"
    here = sum(seat.connection is not None for seat in room.seats.values())
    public = "yes" if room.settings.public else "no"
    click.echo(f"{room.code}  {room.kind:<8}{state:<9}{here:<6}{len(room.seats):<7}{public}")
    for person in room.people.values() if players else ():
        if person.player:
            click.echo(f"  {person.player}  {person.name or person.alias}")
