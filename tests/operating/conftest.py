import asyncio

import pytest
from click.testing import CliRunner

from attrmatch_server.cli import main


@pytest.fixture
def command(monkeypatch):
    """Runs `attribute-match` in a thread, beside whatever the test's own loop is serving."""
    for name in ("DATA", "REDIS"):
        monkeypatch.delenv(f"ATTRIBUTE_MATCH_{name}", raising=False)

    async def run(*words, on=None, status=0, **options):
        if on is not None:
            words += ("--redis", on.redis) if on.redis else ("--data", on.folder)
        result = await asyncio.to_thread(
            CliRunner().invoke, main, list(map(str, words)), catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        return result

    return run
