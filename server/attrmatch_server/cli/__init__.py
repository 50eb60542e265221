"""The `attribute-match` command."""

import click

from .. import __version__
from .admin import erase_player, rooms
from .console import allow_any_text
from .serve import serve
from .start import start
from .transfer import back_up, check, export, import_


@click.group(commands=[start, serve, back_up, export, import_, check, rooms, erase_player])
@click.version_option(__version__)
def main() -> None:
    """Race friends at spotting sets.

    Every option can also be set in the environment: --public-url as ATTRIBUTE_MATCH_PUBLIC_URL.
    A flag wins over its variable. For an option that repeats, separate the values with spaces.
    Put secrets in variables, since other users can read a command line.
    """
    allow_any_text()
