import pytest

from attrmatch_server.opening import open_store


@pytest.fixture
async def store(tmp_path, store_url):
    async with open_store(tmp_path, store_url, access="serve") as opened:
        yield opened
