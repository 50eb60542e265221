"""`attribute-match export`, `backup`, `import` and `check`. All work beside a running server."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from io import BufferedReader, RawIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast

import click
from platformdirs import user_documents_path

from .. import backup
from ..opening import open_store
from ..records import catalog
from ..store.sqlite import FILE_NAME
from .options import data_option, run, store_options


@click.command()
@click.argument(
    "file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-"
)
@store_options
def export(file: Path, data: Path, redis: str | None) -> None:
    """Back up everything to FILE, or to standard output."""
    click.echo(f"Exported {_in_words(_export(file, data, redis))}.", err=True)


def _export(file: Path, data: Path, redis: str | None) -> Counter[str]:
    async def main(output: BinaryIO) -> Counter[str]:
        async with open_store(data, redis, access="read", create=False) as store:
            return await backup.export(store, output, lambda line: click.echo(line, err=True))

    try:
        with _writing(file) as output:
            return run(main(output))
    except OSError as error:
        place = "the export" if str(file) == "-" else file
        raise click.ClickException(f"Cannot write {place}: {error.strerror}.") from None


@click.command("backup")
@data_option
def back_up(data: Path) -> None:
    """Export this computer's games to a dated file in your Documents folder."""
    if not (data / FILE_NAME).exists():
        raise click.ClickException("This computer has no games to back up yet.")
    documents = user_documents_path()
    folder = documents if documents.is_dir() else Path.home()
    file = folder / f"Attribute Match {datetime.now():%Y-%m-%d %H.%M}.jsonl"
    _export(file, data, None)
    click.echo(
        f"The backup is {file}\n"
        "Copy it to somewhere off this computer. It holds names, so keep it private.\n"
        "To open your groups on another computer, you also need your recovery link."
    )


@click.command("import")
@click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@store_options
def import_(file: Path, data: Path, redis: str | None) -> None:
    """Add everything in an export to the store. Nothing is overwritten, or revived once erased.

    FILE can be - for standard input.
    """

    async def main() -> tuple[Counter[str], int]:
        with _rereadable(file) as path:
            backup.check(path)
            async with open_store(data, redis) as store:
                return await backup.restore(store, path)

    try:
        added, skipped = run(main())
    except OSError as error:
        raise click.ClickException(f"Cannot read {file}: {error.strerror}.") from None
    click.echo(f"Imported {_in_words(added)}. Already there, or ended since: {skipped}.")


@click.command()
@store_options
def check(data: Path, redis: str | None) -> None:
    """Verify the store and every record in it. Repairs nothing, and exits with 1 on a problem.

    It also names an unfinished erasure, and records that an erasure or a merge left behind.
    """
    problems: list[str] = []

    def report(problem: str) -> None:
        problems.append(problem)
        click.echo(problem)

    async def main() -> Counter[str]:
        async with open_store(data, redis, access="read", create=False) as store:
            for problem in await store.check():
                report(problem)
            return await backup.verify(store, report)

    click.echo(f"Sound: {_in_words(run(main()))}.")
    if problems:
        raise click.ClickException(f"Problems found: {len(problems)}.")


@contextmanager
def _writing(file: Path) -> Iterator[BinaryIO]:
    """An export that fails must not cost the last good one, so a file is replaced when whole."""
    if str(file) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif file.exists() and not file.is_file():  # A pipe or a device.
        with file.open("wb") as output:
            yield output
    else:
        file = file.resolve()
        partial = file.with_name(f".{file.name}.{os.getpid()}.partial")
        partial.touch(mode=0o600)
        try:
            with partial.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output.fileno())
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _rereadable(file: Path) -> Iterator[Path]:
    """The whole file is checked before any is imported, so a pipe is first copied."""
    if str(file) != "-" and file.is_file():
        yield file
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "export.jsonl"
        with click.open_file(file, "rb") as source, copy.open("wb") as target:
            target.writelines(backup.read_lines(BufferedReader(cast(RawIOBase, source))))
        yield copy


def _in_words(counts: Counter[str]) -> str:
    present = (kind.plural for kind in catalog.EXPORTED if counts[kind.plural])
    return ", ".join(f"{plural}: {counts[plural]}" for plural in present) or "no records"
