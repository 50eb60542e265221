"""The command line of `bench/run`."""

import statistics
from dataclasses import asdict, replace
from typing import Any, TextIO

import click

from attrmatch_server.tuning import raise_socket_limit

from . import report
from .rows import ROWS, Figures, Row
from .servers import pin_generator

_ROW_LIST = "\b\nRows:\n" + "\n".join(f"  {name:9} {row.summary}" for name, row in ROWS.items())


@click.command(epilog=_ROW_LIST)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option("--seconds", type=click.FloatRange(1, 600), help="Measure each run for this long.")
@click.option("--rounds", type=click.IntRange(1, 20), help="Run each case this many times.")
@click.option(
    "--json",
    "json_file",
    type=click.File("w", lazy=False),
    default="-",
    help="Write the JSON here, instead of after the tables.",
)
def main(
    rows: tuple[str, ...], seconds: float | None, rounds: int | None, json_file: TextIO
) -> None:
    """Play real races over loopback sockets, and print what they cost. Runs all rows by default."""
    raise_socket_limit()
    pin_generator()
    outcomes = {name: _run(name, ROWS[name], seconds, rounds) for name in rows or ROWS}
    click.echo(report.as_markdown(outcomes) + "\n")
    click.echo(report.as_json(outcomes), json_file)


def _run(name: str, row: Row, seconds: float | None, rounds: int | None) -> report.Outcome:
    runs: dict[str, list[Figures]] = {title: [] for title in row.cases}
    rounds = rounds or row.rounds
    for round_ in range(1, rounds + 1):
        for title, case in row.cases.items():
            click.echo(f"{name}, round {round_} of {rounds}: {title}", err=True)
            result = case(seconds)
            click.echo(f"  {report.one_line(result)}", err=True)
            runs[title].append(result)
    medians = {title: _median(results) for title, results in runs.items()}
    return report.Outcome(runs, medians, row.judge(*medians.values()))


def _median(results: list[Any]) -> Any:
    """Of each figure by itself, except that no drop is left out."""
    runs = [asdict(result) for result in results]
    combined = {
        name: (sum if name == "drops" else statistics.median)([run[name] for run in runs])
        for name in runs[0]
    }
    return replace(results[0], **combined)


main(prog_name="bench/run")
