"""The `attribute-match` command."""

import click

from .admin import erase_player, rooms
from .serve import serve
from .transfer import check, export, import_


@click.group(commands=[serve, export, import_, check, rooms, erase_player])
@click.version_option(package_name="attribute-match")
def main() -> None:
    """Race friends at spotting sets.

    Every option can also be set in the environment: --public-url as ATTRIBUTE_MATCH_PUBLIC_URL.
    """
