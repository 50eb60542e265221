"""The figures as Markdown tables and as JSON."""

import json
import os
import platform
import subprocess
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Final

from .load import Result
from .rows import Finding
from .servers import CAN_PIN

_COLUMNS: Final = {
    "Claims/s": "{claims_per_second:,.0f}",
    "CPU/claim, µs": "{cpu_us_per_claim:,.0f}",
    "p50, ms": "{p50_ms:,.1f}",
    "p99, ms": "{p99_ms:,.1f}",
    "KiB/socket": "{kib_per_socket:.1f}",
    "Memory, MiB": "{memory_mib:.0f}",
    "Start, s": "{start_seconds:.2f}",
    "Server busy": "{server_busy_percent:.0f}%",
    "Generator busy": "{generator_busy_percent:.0f}%",
    "Drops": "{drops:,.0f}",
}


@dataclass(frozen=True)
class Outcome:
    """What came of one row."""

    runs: Mapping[str, list[Result]]
    medians: Mapping[str, Result]
    findings: list[Finding]


def machine() -> str:
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True)
    # A Python built without profile-guided optimization is markedly slower.
    optimized = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"{'pinned' if CAN_PIN else 'not pinned'}. Python {platform.python_version()}, "
        f"{'an' if optimized else 'not an'} optimized build. Node {node.stdout.strip()}."
    )


def one_line(result: Result) -> str:
    return "; ".join(f"{name} {cell}" for name, cell in zip(_COLUMNS, _cells(result), strict=True))


def as_markdown(outcomes: Mapping[str, Outcome]) -> str:
    findings = [
        [row, finding.what, _number(finding.figure), *_verdict(finding)]
        for row, outcome in outcomes.items()
        for finding in outcome.findings
    ]
    cases = [
        [row, case, *_cells(result)]
        for row, outcome in outcomes.items()
        for case, result in outcome.medians.items()
    ]
    targets = _table(["Row", "Figure", "Measured", "Target", "Met"], findings)
    return "\n\n".join([machine(), targets, _table(["Row", "Case", *_COLUMNS], cases)])


def as_json(outcomes: Mapping[str, Outcome]) -> str:
    rows = {
        row: {
            "findings": [finding._asdict() for finding in outcome.findings],
            "runs": {case: [*map(asdict, results)] for case, results in outcome.runs.items()},
        }
        for row, outcome in outcomes.items()
    }
    return json.dumps({"machine": machine(), "rows": rows})


def _cells(result: Result) -> list[str]:
    cells = {name: form.format(**asdict(result)) for name, form in _COLUMNS.items()}
    if result.redis_cpu_us_per_claim:
        cells["CPU/claim, µs"] += f" + {result.redis_cpu_us_per_claim:.0f} in Redis"
    return list(cells.values())


def _verdict(finding: Finding) -> tuple[str, str]:
    if finding.at_most is None:
        return "", ""
    return f"at most {finding.at_most:g}", "yes" if finding.figure <= finding.at_most else "no"


def _number(figure: float) -> str:
    return f"{figure:,.0f}" if abs(figure) >= 100 else f"{round(figure, 2):.3g}"


def _table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (heads, ["---"] * len(heads), *lines))
