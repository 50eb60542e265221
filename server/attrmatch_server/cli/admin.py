"""The operator's commands for rooms and players. They work beside a running server."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import click

from attrmatch_shared.engine.codes import ROOM_CODE_LENGTH, parse_id, parse_room_code
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.inputs import CloseRoom
from attrmatch_shared.rooms.state import Room

from ..app import Node
from ..cluster.clock import Clock
from ..config import Config
from ..opening import open_store
from ..records import catalog, device_lists, groups, races
from ..records import rooms as stored_rooms
from ..records.base import DamagedDataError, NewerDataError
from ..records.players import player_id
from ..store.base import StoreError
from .options import run, store_options

_PATIENCE = 5


@click.group()
def rooms() -> None:
    """List and close rooms."""


@rooms.command("list")
@click.option(
    "--players", is_flag=True, help="Also list the people in each, with their player ids."
)
@store_options
def list_rooms(players: bool, data: Path, redis: str | None) -> None:
    """List the rooms that have a code."""

    async def main() -> None:
        async with open_store(data, redis, access="read", create=False) as store:
            ids = await stored_rooms.ids(store)
            click.echo("CODE   KIND    STATE    HERE  SEATS  PUBLIC")
            for code in sorted(code for code in ids if len(code) == ROOM_CODE_LENGTH):
                try:
                    if room := await stored_rooms.load(store, code):
                        _print_room(room, players=players)
                except DamagedDataError:
                    click.echo(f"{code}  ?       damaged")
                except NewerDataError:
                    click.echo(f"{code}  ?       needs a newer release")

    run(main())


@rooms.command("close")
@click.argument("code")
@click.option("--force", is_flag=True, help="Delete it even if it needs a newer release.")
@store_options
def close_room(code: str, force: bool, data: Path, redis: str | None) -> None:
    """Close a room. Its people are told, and a running race is ended and recorded."""
    try:
        code = parse_room_code(code)
    except Refused as refusal:
        raise click.ClickException(refusal.reason) from None

    async def main() -> bool:
        async with _admin_node(data, redis) as node:
            if (id_ := await groups.room_for(node.store, code)) is None:
                return False
            try:
                await stored_rooms.load(node.store, id_)
            except (DamagedDataError, NewerDataError) as error:
                if isinstance(error, NewerDataError) and not force:
                    message = f"Room {code} needs a newer release. Close it with that, or --force."
                    raise click.ClickException(message) from None
                await stored_rooms.discard(node.store, id_)
                return True
            return (await node.rooms.submit(id_, CloseRoom())).phase == "closed"

    if not run(main()):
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
    """Erase a player, on all of their devices. Others' replays stay, with the name removed.

    PLAYER is an id from `rooms list --players`, or from the first line of their own download. It
    exits with 1 for an unknown player, but not for one who is erased already.
    """
    if [player, token, replay].count(None) != 2 or (replay is None) != (name is None):
        raise click.UsageError(
            "Name the player one way: by id, by --token, or by --replay and --name."
        )
    if player is not None and not re.fullmatch("[0-9a-f]{32}", player):
        raise click.UsageError("A player id is 32 characters, each 0 to 9 or a to f.")

    async def main() -> str:
        async with _admin_node(data, redis) as node:
            found = player or (token and player_id(token))
            if replay is not None:
                race = await races.find(node.store, parse_id(replay))
                entrants = race.entrants.values() if race else ()
                found = next((each.player for each in entrants if each.name == name), None)
            places, was_erased = await _erase(node, found, bool(token)) if found else (None, False)
            if places is not None:
                outcome = f"Erased the player. Rooms and races that had them: {places}."
            elif was_erased:
                outcome = "That player was erased already."
            else:
                outcome = "No room or race has that player in it."
            try:
                await node.store.scrub()
            except StoreError as error:
                raise click.ClickException(
                    f"{outcome} Erased bytes are still in the store's files: "
                    f"{str(error).rstrip('.')}. Run this again to remove them."
                ) from None
            outcome += " All that has been erased is now out of the store's files."
            if places is None and not was_erased:
                raise click.ClickException(outcome)
            return outcome

    click.echo(run(main()))


async def _erase(node: Node, device: str, by_token: bool) -> tuple[int | None, bool]:
    """What `catalog.erase` returns, and whether the player had been erased before."""
    (standing,) = await device_lists.standings(node.store, [device])
    # A player's id outlasts the signing out of their first device.
    if standing.owner == "" and (by_token or not await device_lists.exists(node.store, device)):
        raise click.ClickException("That device was signed out, and is no player's now.")
    places = await catalog.erase(node.store, device, node.rooms.submit, node.clock.now)
    return places, bool(standing.erased_at)


@asynccontextmanager
async def _admin_node(data: Path, redis: str | None) -> AsyncIterator[Node]:
    """A node with no sockets, so that a command takes the same path as a move."""
    loop, clock, is_running = asyncio.get_running_loop(), Clock(), True

    def on_health(ok: bool) -> None:
        if is_running:  # A server waits out an outage, but a command gives up.
            limit.reschedule(None if ok else loop.time() + _PATIENCE)

    async with open_store(data, redis, access="admin", create=False) as store:
        await clock.sync(store)
        node = Node(store, Config(), clock, on_health, has_clients=lambda: False)
        try:
            async with asyncio.timeout(None) as limit:
                yield node
        except TimeoutError:
            raise StoreError(f"it took no writes for {_PATIENCE} s") from None
        finally:
            is_running = False
            await node.stop()


def _print_room(room: Room, *, players: bool) -> None:
    state = "racing" if room.live_race else "results" if room.race else "lobby"
    here = sum(seat.connection is not None for seat in room.seats.values())
    public = "yes" if room.settings.public else "no"
    click.echo(f"{room.code}  {room.kind:<8}{state:<9}{here:<6}{len(room.seats):<7}{public}")
    for person in room.people.values() if players else ():
        if person.player:
            click.echo(f"  {person.player}  {person.identity.name or person.identity.alias}")
