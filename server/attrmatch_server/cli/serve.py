"""`attribute-match serve`."""

import dataclasses
import logging
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from io import StringIO
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import click
import segno

from attrmatch_shared.protocol.events import Network

from ..app import running, until_signalled
from ..config import Config, Limits
from ..logs import configure_logging
from ..opening import open_store
from ..store.base import Store
from ..transport import addresses
from ..transport.site import HOST
from ..tuning import tune_process
from .options import Command, option, run, store_options

log = logging.getLogger(__name__)


def site_address(text: str) -> str:
    url = urlsplit(text.strip())
    # It goes into a header, where a wildcard or a semicolon would let in more than one site.
    host = url.netloc.encode("idna").decode()
    is_site = url.scheme in ("http", "https") and HOST.fullmatch(host) and url.port != 0
    if not is_site or url.path.strip("/") or url.query:
        raise ValueError(
            f"{text!r} is not an address such as https://sets.example.org, with no path."
        )
    return f"{url.scheme}://{host}"


def network(text: str) -> IPv4Network | IPv6Network:
    return ip_network(text, strict=False)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone such as Europe/Paris.") from None


def limit_options(command: Command) -> Command:
    for limit in reversed(dataclasses.fields(Limits)):
        flag, help_ = "--" + limit.name.replace("_", "-"), limit.metadata["help"]
        whole = click.IntRange(min=1)
        command = option(flag, type=whole, metavar="N", default=limit.default, help=help_)(command)
    return command


@click.command()
@option("--host", default="127.0.0.1", help="Where to listen. 0.0.0.0 is all IPv4; :: adds IPv6.")
@option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@option("--lan", is_flag=True, help="Listen on the local network, and use that address in invites.")
@option("--public-url", type=site_address, metavar="URL", help="Where invites point, with no path.")
@store_options
@option(
    "--accept-redis-data-loss",
    is_flag=True,
    help="Start even on a Redis that can evict, or has no append-only file.",
)
@option("--time-zone", type=zone, default="UTC", help="Where the daily puzzle's day is counted.")
@option("--retention-days", type=click.IntRange(min=1), help="Delete older races. Default: keep.")
@option(
    "--trusted-proxy",
    type=network,
    multiple=True,
    help="Believe X-Forwarded-For from this address or network.",
)
@option(
    "--allow-origin",
    type=site_address,
    multiple=True,
    help="Let its pages embed the game, and connect.",
)
@option("--metrics-token", help="Serve /metrics to whoever sends this bearer token.")
@option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info")
@option(
    "--log-json",
    is_flag=True,
    help="Log one JSON object a line: time, level, logger, message and any traceback.",
)
@limit_options
def serve(host: str, port: int, lan: bool, data: Path, redis: str | None, **rest: Any) -> None:
    """Run the game server."""
    as_json, accept_loss = rest.pop("log_json"), rest.pop("accept_redis_data_loss")
    configure_logging(rest.pop("log_level"), as_json=as_json)
    try:
        listener = addresses.bind("0.0.0.0" if lan and host == "127.0.0.1" else host, port)
    except addresses.CannotListenError as error:
        raise click.ClickException(str(error)) from None
    public_url = rest.pop("public_url")
    is_loopback = addresses.is_loopback(listener)
    config = Config(
        public_url=public_url,
        lan=lan and public_url is None and not is_loopback,
        local_only=public_url is None and is_loopback,
        time_zone=rest.pop("time_zone"),
        retention_days=rest.pop("retention_days"),
        trusted_proxies=rest.pop("trusted_proxy"),
        allowed_origins=rest.pop("allow_origin"),
        metrics_token=rest.pop("metrics_token") or None,
        limits=Limits(**rest),
    )

    def ready(lan_url: str | None) -> None:
        if as_json:
            log.info("Attribute Match is at %s", addresses.local_url(listener))
            return
        click.echo(f"Attribute Match is at {addresses.local_url(listener)}")
        if config.lan or public_url:
            _print_address(public_url or lan_url)
        elif config.local_only:
            click.echo(
                "Only this computer can reach it. Add --lan to let phones on your network in."
            )
        click.echo(f"Games are kept in {'Redis' if redis else data}. Press Ctrl+C to stop.")

    store = open_store(data, redis, access="serve", accept_loss=accept_loss)
    with listener, suppress(KeyboardInterrupt):
        run_server(store, config, listener, ready, None if as_json else _print_address)


def run_server(
    opening: AbstractAsyncContextManager[Store],
    config: Config,
    listener: socket.socket,
    ready: Callable[[str | None], None],
    moved: Callable[[str | None], None] | None,
) -> None:
    """Serve until told to stop. Both callbacks get the address on the local network, if any."""

    def on_change(state: Network) -> None:
        if moved and not state.reached:
            moved(state.public_url)

    async def main() -> None:
        async with opening as store, running(store, config, listener) as server:
            tune_process()
            if network := server.clients.network:
                network.on_change.append(on_change)
            await until_signalled(lambda: ready(network.state.public_url if network else None))

    run(main())


def _print_address(url: str | None) -> None:
    if url is None:
        click.echo("No local network was found. Connect to one to let other devices in.")
        return
    click.echo(f"Other devices use {url}")
    segno.make(url, micro=False).terminal(code := StringIO(), compact=True, border=2)
    with suppress(UnicodeEncodeError):  # Some terminals cannot draw the blocks.
        code.getvalue().encode(sys.stdout.encoding)
        click.echo(code.getvalue(), nl=False)
