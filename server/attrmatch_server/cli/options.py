"""What the commands share: options that are also variables, and one-line errors."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

import click
from platformdirs import user_data_path

from attrmatch_shared.refusals import Refused

from .. import app
from ..backup import BadBackupError
from ..store.base import StoreError, UnusableStoreError
from ..transport.assets import MissingClientError

Command = TypeVar("Command", bound=Callable[..., Any])
_T = TypeVar("_T")


def option(flag: str, **settings: Any) -> Callable[[Command], Command]:
    variable = "ATTRIBUTE_MATCH_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, **{"show_default": True, **settings})


def data_option(command: Command) -> Command:
    return option(
        "--data",
        type=click.Path(path_type=Path, readable=False),
        default=lambda: user_data_path("attribute-match", appauthor=False),
        show_default="your user data folder",
        metavar="DIR",
        help="Holds the SQLite file. It must be on a local disk, and takes one server at a time.",
    )(command)


def store_options(command: Command) -> Command:
    redis = option("--redis", metavar="URL", help="Keep everything in Redis instead.")
    return data_option(redis(command))


def run(main: Coroutine[Any, Any, _T]) -> _T:
    try:
        return app.run(main)
    except (UnusableStoreError, MissingClientError) as error:
        raise click.ClickException(str(error)) from None
    except Refused as refusal:
        raise click.ClickException(refusal.reason) from None
    except BadBackupError as error:
        raise click.ClickException(f"{str(error).rstrip('.')}. Nothing was imported.") from None
    except StoreError as error:
        cause = str(error).rstrip(".")
        raise click.ClickException(f"The store failed: {cause}. It is safe to try again.") from None
