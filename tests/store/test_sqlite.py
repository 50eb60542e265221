import stat
from contextlib import closing

import apsw
import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import FORMAT_VERSION, Change, Put, UnusableStoreError
from attrmatch_server.store.sqlite import FILE_NAME


async def refusal(folder):
    with pytest.raises(UnusableStoreError) as raised:
        async with open_store(folder, None, access="serve"):
            pass
    return str(raised.value)


def execute(path, statement):
    with closing(apsw.Connection(str(path))) as database:
        database.execute(statement).fetchall()


async def test_a_newer_format_is_refused_untouched(tmp_path):
    async with open_store(tmp_path, None, access="admin"):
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
    async with open_store(folder, None, access="serve"):
        assert "Another server is using" in await refusal(folder)
    async with open_store(folder, None, access="serve") as store:
        assert await store.fields("m") == {}


async def test_only_its_owner_can_read_the_data(tmp_path):
    folder = tmp_path / "data"
    async with open_store(folder, None, access="serve"):
        modes = [stat.S_IMODE(each.stat().st_mode) for each in folder.glob(f"{FILE_NAME}*")]
    assert (stat.S_IMODE(folder.stat().st_mode), modes) == (0o700, [0o600] * 3)


async def test_an_upgrade_clears_what_format_1_left_in_free_pages(tmp_path):
    async with open_store(tmp_path, None, access="admin") as store:
        await store.write([Put("m", "gone", b"Erased" * 5000), Put("m", "kept", b"v")])
    file = tmp_path / FILE_NAME
    as_format_1 = "PRAGMA user_version = 1; PRAGMA secure_delete = FAST"
    execute(file, f"{as_format_1}; DELETE FROM maps WHERE field = 'gone'")
    assert b"Erased" in file.read_bytes()
    async with open_store(tmp_path, None, access="serve") as store:
        assert await store.fields("m") == {"kept": b"v"}
        assert not any(b"Erased" in each.read_bytes() for each in tmp_path.iterdir())


async def test_reading_makes_no_folder(tmp_path):
    with pytest.raises(UnusableStoreError, match="There is no data"):
        async with open_store(tmp_path / "typo", None, access="read"):
            pass
    assert not list(tmp_path.iterdir())


async def problems(folder):
    async with open_store(folder, None, access="read") as store:
        return await store.check()


async def test_a_check_finds_a_missing_step_and_a_damaged_page(tmp_path):
    async with open_store(tmp_path, None, access="serve") as store:
        await store.write([Put("m", str(n), b"x" * 100) for n in range(1000)])
        for version, kind in enumerate(["checkpoint", "entry", "entry"]):
            await store.append(Change("R", version, kind, b""))
    assert await problems(tmp_path) == []

    file = tmp_path / FILE_NAME
    execute(file, "DELETE FROM logs WHERE version = 2")
    assert await problems(tmp_path) == ["The log of room R has steps missing."]

    file.write_bytes(file.read_bytes()[:-4096] + bytes(4096))
    assert {line.partition(":")[0] for line in await problems(tmp_path)} == {
        f"{FILE_NAME} is damaged"
    }
