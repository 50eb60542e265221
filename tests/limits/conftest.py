import logging
from contextlib import AsyncExitStack

import pytest

from attrmatch_server.config import Config, Limits
from tests.support.raw import Raw
from tests.support.service import Service


class Limited(Service):
    @property
    def url(self):
        return self.urls[0]

    async def raw(self, **options):
        return await self._clients.enter_async_context(Raw(self.url, **options))

    async def greeted(self, headers=None, **options):
        raw = await self.raw(**options)
        await raw.greet(headers)
        return raw

    def cut_offs(self, limit):
        registry = self.nodes[0].metrics.registry
        return registry.get_sample_value("attribute_match_cut_offs_total", {"limit": limit}) or 0


@pytest.fixture
async def serve(tmp_path, caplog):
    """Starts a node with these settings and limits. Nothing sent to it may cause a log line."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            limits = {name: settings.pop(name) for name in vars(Limits()).keys() & settings.keys()}
            config = Config(limits=Limits(**limits), **settings)
            return await stack.enter_async_context(Limited(tmp_path, None, config))

        yield start
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.WARNING]
