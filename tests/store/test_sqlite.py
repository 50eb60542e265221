import sqlite3
from contextlib import closing

import pytest

from attrmatch_server.store.base import FORMAT_VERSION, UnusableStoreError
from attrmatch_server.store.opening import open_store
from attrmatch_server.store.sqlite import FILE_NAME


async def refusal(folder):
    with pytest.raises(UnusableStoreError) as raised:
        async with open_store(folder, None, serving=True):
            pass
    return str(raised.value)


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


async def test_a_newer_format_is_refused_untouched(tmp_path):
    async with open_store(tmp_path, None):
        pass
    file = tmp_path / FILE_NAME
    execute(file, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = file.read_bytes()
    assert f"format {FORMAT_VERSION + 1}" in await refusal(tmp_path)
    assert file.read_bytes() == before


async def test_another_programs_database_is_refused_untouched(tmp_path):
    file = tmp_path / FILE_NAME
    execute(file, "CREATE TABLE recipes (name)")
    before = file.read_bytes()
    assert "another program's database" in await refusal(tmp_path)
    assert file.read_bytes() == before


async def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    file = tmp_path / FILE_NAME
    file.write_text("my notes\n" * 500)
    assert "not a database" in await refusal(tmp_path)
    assert file.read_text() == "my notes\n" * 500


async def test_a_folder_takes_one_server_at_a_time(tmp_path):
    folder = tmp_path / "an odd? name #1 ü"
    async with open_store(folder, None, serving=True):
        assert "Another server is using" in await refusal(folder)
    async with open_store(folder, None, serving=True) as store:
        assert await store.fields("m") == {}
