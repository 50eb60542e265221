"""The figures as Markdown tables and as JSON."""

import json
import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .rows import Figures, Finding
from .servers import CAN_PIN


@dataclass(frozen=True)
class Outcome:
    """What came of one row."""

    runs: Mapping[str, list[Any]]  # Of `rows.Figures`, by case.
    medians: Mapping[str, Figures]
    findings: list[Finding]


def machine() -> str:
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True)
    # A Python built without profile-guided optimization is markedly slower.
    optimized = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    return (
        f"{platform.system()} {platform.machine()}, {_processor()}, {os.cpu_count()} cores, "
        f"{'pinned' if CAN_PIN else 'not pinned'}. Python {platform.python_version()}, "
        f"{'an' if optimized else 'not an'} optimized build. Node {node.stdout.strip()}."
    )


def _processor() -> str:
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return subprocess.check_output(command, text=True).strip()
    facts = dict(
        re.findall(r"^(model name|cpu MHz)\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M)
    )
    speed = f" at {float(facts['cpu MHz']) / 1000:.1f} GHz" if "cpu MHz" in facts else ""
    return f"{facts.get('model name', 'an unnamed CPU')}{speed}"


def one_line(figures: Figures) -> str:
    return "; ".join(f"{name} {cell}" for name, cell in figures.cells().items())


def as_markdown(outcomes: Mapping[str, Outcome]) -> str:
    findings = [
        [row, finding.what, _number(finding.figure), *_verdict(finding)]
        for row, outcome in outcomes.items()
        for finding in outcome.findings
    ]
    by_columns: dict[tuple[str, ...], list[list[str]]] = {}
    for row, outcome in outcomes.items():
        for case, figures in outcome.medians.items():
            cells = figures.cells()
            by_columns.setdefault(tuple(cells), []).append([row, case, *cells.values()])
    targets = _table(["Row", "Figure", "Measured", "Target", "Met"], findings)
    cases = (_table(["Row", "Case", *columns], lines) for columns, lines in by_columns.items())
    return "\n\n".join([machine(), targets, *cases])


def as_json(outcomes: Mapping[str, Outcome]) -> str:
    rows = {
        row: {
            "findings": [finding._asdict() for finding in outcome.findings],
            "runs": {case: [*map(asdict, results)] for case, results in outcome.runs.items()},
        }
        for row, outcome in outcomes.items()
    }
    return json.dumps({"machine": machine(), "rows": rows})


def _verdict(finding: Finding) -> tuple[str, str]:
    if finding.at_most is not None:
        target, is_met = f"at most {finding.at_most:g}", finding.figure <= finding.at_most
    elif finding.at_least is not None:
        target, is_met = f"at least {finding.at_least:g}", finding.figure >= finding.at_least
    else:
        return "", ""
    return target, "yes" if is_met else "no"


def _number(figure: float) -> str:
    return f"{figure:,.0f}" if abs(figure) >= 100 else f"{round(figure, 2):.3g}"


def _table(heads: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in (heads, ["---"] * len(heads), *lines))
