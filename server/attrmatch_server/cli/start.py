"""`attribute-match start`, which is also what a double click in the Windows zip runs."""

import socket
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Final

import apsw
import click

from .. import __version__
from ..config import Config
from ..logs import configure_logging
from ..opening import open_store
from ..store.sqlite.file import unusable
from ..transport import addresses
from .console import ignoring_clicks
from .instance import FIRST_PORT, Instance
from .options import data_option, option
from .serve import run_server

_FIREWALL: Final = {
    "win32": "If Windows asks about Python, allow it on private and public networks.",
    "darwin": "If macOS asks whether Python may accept incoming connections, allow it.",
}
_NOT_THE_USUAL_ADDRESS: Final = """\
Another program has the game's usual address, so your browser may not know you today.
Nothing is lost. Close that program and start again, or paste your recovery link
under "Join or watch".
"""


@click.command()
@data_option
@option(
    "--port",
    type=click.IntRange(1, 65535),
    help=f"The port to try first. Default: the usual one, at first {FIRST_PORT}.",
)
def start(data: Path, port: int | None) -> None:
    """Host games on this computer for the local network, and open the browser."""
    configure_logging("warning", as_json=False)
    with Instance(data) as instance, ignoring_clicks(), suppress(KeyboardInterrupt):
        try:
            if _claim(instance):
                with instance.bind(port) as listener:
                    _host(instance, listener, data, port)
            else:
                url = f"http://127.0.0.1:{instance.record.port}"
                click.echo(f"Attribute Match is already running, at {url}")
                webbrowser.open(url)
        except addresses.CannotListenError as error:
            raise click.ClickException(str(error)) from None
        except (OSError, apsw.Error) as error:
            raise click.ClickException(str(unusable(data, error))) from None


def _claim(instance: Instance) -> bool:
    if instance.claim():
        return True
    if not instance.record.is_older:
        return False
    # It may be in the middle of a lesson, so its host chooses the moment.
    click.echo(
        f"An older Attribute Match ({instance.record.version}) is running in another window.\n"
        f"Close that window, and this one ({__version__}) takes over with all the games.\n"
    )
    return instance.claim_when_free()


def _host(instance: Instance, listener: socket.socket, data: Path, wanted: int | None) -> None:
    url, port = addresses.local_url(listener), listener.getsockname()[1]

    def ready(lan_url: str | None) -> None:
        instance.announce(port)
        click.echo(f"Attribute Match {__version__} is running. Your browser opens {url}\n")
        if port not in (wanted, *(instance.record.ports[:1] or [port])):
            click.echo(_NOT_THE_USUAL_ADDRESS)
        _print_address(lan_url)
        if advice := _FIREWALL.get(sys.platform):
            click.echo(advice)
        click.echo(f"\nThe games are kept in {data.absolute()}")
        click.echo("Keep this window open while you play. To stop, close it. Nothing is lost.")
        # With some browsers this returns only when they quit.
        Thread(target=webbrowser.open, args=[url], daemon=True).start()

    config = Config(lan=True, local_only=False, time_zone=None)
    run_server(open_store(data, None, access="serve"), config, listener, ready, _print_address)


def _print_address(url: str | None) -> None:
    click.echo(
        f"Phones and tablets on the same Wi-Fi use {url}"
        if url
        else "This computer is on no network. Connect it to the Wi-Fi to let phones in."
    )
