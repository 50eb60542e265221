"""`python -m bench.chaos`. It exits with 1 if anything was lost, doubled, disputed or damaged.

To save time, three clusters on Redis and one on SQLite run side by side, each with its own faults.
"""

import asyncio
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack, ExitStack
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import click

from tests.support.cluster import Cluster
from tests.support.processes import wait_for

from .audit import audit
from .faults import BY_STORE, HARMLESS, TIMED, Fault
from .party import Party, playing

_CLUSTERS: Final = {"redis": 3, "sqlite": 1}
_ROOMS: Final[tuple[dict[str, Any], ...]] = (
    {"format": "own", "rounds": 3, "teams": 2, "delay": 10},
    {"format": "same", "rounds": "knockout", "bot": True},
    {"format": "one"},
    {"format": "own", "rounds": 5, "goal": 10, "evened": True, "bot": True},
    {"format": "same", "seconds": 60, "evened": True},
    {"format": "one", "rounds": 3, "seconds": 60, "bot": True},
    {"format": "together"},
    {"format": "together", "teamwork": "turns", "seconds": 60},
    {"format": "teams", "rounds": 3, "goal": 10},
)
# Some end before anything times out, some after a request does, some after a node counts as dead.
_LENGTHS: Final = (0.2, 0.5, 1.0, 1.0, 2.5, 7.0)


async def run(name: str, cluster: Cluster, faults: Sequence[Fault], dice: random.Random) -> bool:
    resumed: dict[str, list[float]] = defaultdict(list)
    async with AsyncExitStack() as stack:
        parties = [
            await stack.enter_async_context(
                playing([cluster.url], seed=dice.getrandbits(32), **settings)
            )
            for settings in _ROOMS
        ]
        for number, fault in enumerate(faults, 1):
            await asyncio.sleep(dice.uniform(0.3, 1.2))
            held = fault(cluster, dice.randrange(len(cluster.nodes)))
            await asyncio.to_thread(held.__enter__)
            began = time.monotonic()
            if fault in TIMED and cluster.on_redis:
                resumed[fault.__name__].append(await _all_answered(parties) - began)
            elif fault in HARMLESS:
                await asyncio.gather(*(party.moves_on() for party in parties))
            await asyncio.sleep(dice.choice(_LENGTHS))
            await asyncio.to_thread(held.__exit__, None, None, None)
            for node in cluster.nodes:
                await asyncio.to_thread(wait_for, node.is_ready, "a node to be ready")
            await _all_answered(parties)
            verdicts = sum(party.verdicts for party in parties)
            click.echo(
                f"{name}: {number}/{len(faults)} {fault.__name__}, {verdicts} moves", err=True
            )

    async with cluster.store() as store:
        findings = await audit(store, [told for party in parties for told in party.races])
    refusals = Counter(code for party in parties for code in party.refusals)
    click.echo(
        f"{name}:\n  {len(faults)} faults: {_listed(Counter(fault.__name__ for fault in faults))}"
    )
    click.echo(f"  {_listed(vars(findings))}")
    click.echo(f"  claims refused: {_listed(refusals) or 'none'}")
    for kind, seconds in sorted(resumed.items()):
        click.echo(
            f"  seconds from {kind} until every racer was answered, over {len(seconds)}: "
            f"median {statistics.median(seconds):.2f}, worst {max(seconds):.2f}"
        )
    return findings.clean and not cluster.tracebacks()


async def _side_by_side(plans: dict[str, tuple[Cluster, list[Fault]]], seed: int) -> bool:
    async with asyncio.TaskGroup() as group:
        runs = [
            group.create_task(run(name, cluster, faults, random.Random(f"{seed} {name}")))
            for name, (cluster, faults) in plans.items()
        ]
    return all(each.result() for each in runs)


def _show_tracebacks(cluster: Cluster) -> None:
    for log in cluster.tracebacks():
        click.echo(log)


async def _all_answered(parties: Sequence[Party]) -> float:
    return max(await asyncio.gather(*(party.answered() for party in parties)))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in sorted(counts.items()))


@click.command()
@click.option("--redis", default=224, type=click.IntRange(0, 1000), help="Faults on Redis.")
@click.option("--sqlite", default=81, type=click.IntRange(0, 1000), help="Faults on SQLite.")
@click.option("--seed", default=1, help="Decides the order and length of the faults.")
def main(seed: int, **counts: int) -> None:
    """Inject faults into running races, and compare what clients were told with the store."""
    dice, plans = random.Random(seed), {}
    with ExitStack() as stack:
        for store, kinds in BY_STORE.items():
            faults, clusters = list(islice(cycle(kinds), counts[store])), _CLUSTERS[store]
            dice.shuffle(faults)
            for number in range(min(clusters, len(faults))):
                folder = Path(stack.enter_context(TemporaryDirectory()))
                cluster = stack.enter_context(Cluster(folder, store))
                stack.callback(_show_tracebacks, cluster)
                plans[f"{store} {number + 1}"] = (cluster, faults[number::clusters])
        raise SystemExit(not asyncio.run(_side_by_side(plans, seed)))


if __name__ == "__main__":
    main()
