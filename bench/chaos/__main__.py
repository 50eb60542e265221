"""`python -m bench.chaos`. It exits with 1 if a move was lost or doubled, or viewers disagree."""

import asyncio
import random
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import AsyncExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click

from attrmatch_shared.engine.formats import FORMATS
from tests.support.cluster import Cluster
from tests.support.processes import wait_for

from .audit import audit
from .faults import BY_STORE, Fault, node_killed
from .party import Party, playing

_ROOMS: Final = 6
# Some end before anything times out, some after a request does, some after a node counts as dead.
_LENGTHS: Final = (0.2, 0.5, 1.0, 1.0, 2.5, 7.0)


async def run(cluster: Cluster, faults: Sequence[Fault], dice: random.Random) -> bool:
    resumed: list[float] = []
    async with AsyncExitStack() as stack:
        parties = [
            await stack.enter_async_context(
                playing([cluster.url], format_, bot=number % 2 == 1, seed=dice.getrandbits(32))
            )
            for number, format_ in enumerate(islice(cycle(FORMATS), _ROOMS))
        ]
        for number, fault in enumerate(faults, 1):
            await asyncio.sleep(dice.uniform(0.3, 1.2))
            held = fault(cluster, dice.randrange(len(cluster.nodes)))
            began = time.monotonic()
            await asyncio.to_thread(held.__enter__)
            if fault is node_killed and cluster.on_redis:
                resumed.append(await _all_answered(parties) - began)
            await asyncio.sleep(dice.choice(_LENGTHS))
            await asyncio.to_thread(held.__exit__, None, None, None)
            for node in cluster.nodes:
                await asyncio.to_thread(wait_for, node.is_ready, "a node to be ready")
            await _all_answered(parties)
            verdicts = sum(party.verdicts for party in parties)
            click.echo(f"  {number}/{len(faults)} {fault.__name__}: {verdicts} moves", err=True)

    async with cluster.store() as store:
        findings = await audit(store, [told for party in parties for told in party.races])
    refusals = Counter(code for party in parties for code in party.refusals)
    click.echo(f"  faults: {_listed(Counter(fault.__name__ for fault in faults))}")
    click.echo(f"  {_listed(vars(findings))}")
    click.echo(f"  claims refused: {_listed(refusals) or 'none'}")
    if resumed:
        click.echo(
            f"  seconds from kill -9 until every racer was answered, over {len(resumed)} kills: "
            f"median {statistics.median(resumed):.2f}, worst {max(resumed):.2f}"
        )
    for log in cluster.tracebacks():
        click.echo(log)
    return findings.clean and not cluster.tracebacks()


async def _all_answered(parties: Sequence[Party]) -> float:
    return max(await asyncio.gather(*(party.answered() for party in parties)))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


@click.command()
@click.option("--redis", default=90, type=click.IntRange(0, 1000), help="Faults on Redis.")
@click.option("--sqlite", default=32, type=click.IntRange(0, 1000), help="Faults on SQLite.")
@click.option("--seed", default=1, help="Decides the order and length of the faults.")
def main(seed: int, **counts: int) -> None:
    """Inject faults into running races, and compare what clients were told with the store."""
    dice, clean = random.Random(seed), True
    for store, kinds in BY_STORE.items():
        faults = list(islice(cycle(kinds), counts[store]))
        dice.shuffle(faults)
        if faults:
            click.echo(f"{store}:")
            with TemporaryDirectory() as folder, Cluster(Path(folder), store) as cluster:
                clean &= asyncio.run(run(cluster, faults, dice))
    raise SystemExit(not clean)


if __name__ == "__main__":
    main()
