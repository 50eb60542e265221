"""A store's raw contents, read and damaged behind the server's back.

SQLite must be apsw's here too: two copies of it in one process do not see each other's locks.
"""

from contextlib import closing

import apsw
import redis

from attrmatch_server.store.redis import PREFIX
from attrmatch_server.store.sqlite import FILE_NAME


def contents(folder, redis_url):
    """Every log, map and ranked list, in a form that is the same for both stores."""
    found = _everything(folder, redis_url)
    found.pop("map:clock", None)  # It changes all the time.
    return found


def indexes(folder, redis_url):
    """All that is stored but the logs and what is due when, which an import starts afresh."""
    afresh = (
        "log:",
        "list:deadlines",
        "list:merges",
        "list:erasures",
        "list:leavers",
        "list:scrub",
    )
    return {k: v for k, v in contents(folder, redis_url).items() if not k.startswith(afresh)}


def remains(service):
    """The keys that are stored, other than those that an erasure itself leaves."""
    own = ("log:keyrings", "map:tombstones", "list:tombstones-by-age", "list:scrub")
    return [key for key in contents(service.folder, service.redis) if key not in own]


def _everything(folder, redis_url):
    found = {}
    if redis_url:
        with redis.Redis.from_url(redis_url) as connection:
            for key in set(connection.scan_iter()):
                name = key.decode().removeprefix(PREFIX)
                if name.startswith("log:"):
                    found[name] = connection.lrange(key, 1, -1)
                elif name.startswith("map:"):
                    found[name] = {k.decode(): v for k, v in connection.hgetall(key).items()}
                elif name.startswith("list:"):
                    ranked = connection.zrange(key, 0, -1, withscores=True)
                    found[name] = {member.decode(): int(score) for member, score in ranked}
                else:
                    assert name in ("format", "nodes")
        return found
    with closing(apsw.Connection(str(folder / FILE_NAME))) as database:
        for code, data in database.execute("SELECT code, data FROM logs ORDER BY version"):
            found.setdefault(f"log:{code}", []).append(data)
        for kind, table in (("map", "maps"), ("list", "ranks")):
            for key, field, value in database.execute(f"SELECT * FROM {table}"):
                found.setdefault(f"{kind}:{key}", {})[field] = value
    return found


def damage_log(folder, redis_url, code):
    if redis_url:
        with redis.Redis.from_url(redis_url) as connection:
            connection.lset(f"{PREFIX}log:{code}", -1, b"\xc1 rubbish")
    else:
        with closing(apsw.Connection(str(folder / FILE_NAME))) as database:
            database.set_busy_timeout(5000)
            database.execute("UPDATE logs SET data = x'c1' WHERE code = ?", (code,))
