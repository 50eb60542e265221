"""The steps that must be atomic on Redis, as Lua.

A room's log is a list: the version of its checkpoint, the checkpoint, then one entry a version.

A script's first line makes Redis 7 refuse all of it, rather than half, when it cannot take writes.
With `allow-oom` a script runs even when Redis is out of memory, and with `no-writes` on a replica
too.
"""

from hashlib import sha1
from typing import Final

from ..base import FORMAT_VERSION

NODE_LIFE_MS: Final = 5000
SOURCES: Final[list[str]] = []


def _script(body: str, flags: str = "") -> bytes:
    """The name that EVALSHA knows the script by."""
    SOURCES.append(source := f"#!lua {flags and 'flags=' + flags}\n{body}")
    return sha1(source.encode(), usedforsecurity=False).hexdigest().encode()


def _by_allow_oom(body: str) -> dict[bool, bytes]:
    return {False: _script(body), True: _script(body, "allow-oom")}


# Index writes follow a script's own arguments. Their commands come as one MessagePack array, which
# is far quicker to send than an argument a word. Lua's cannot hold bytes, so values come after it.
_RUN_WRITES: Final = """
local function run_writes(at)
  for _, command in ipairs(cmsgpack.unpack(ARGV[at])) do
    if command[1] == 'HSET' or command[1] == 'HSETNX' then
      at = at + 1
      command[4] = ARGV[at]
    end
    redis.call(unpack(command))
  end
end
"""

# A key that is no log must fail its own room, not look like an outage. It reads as an empty
# checkpoint, at a version that no reader has.
_VERSIONS: Final = """
local first = redis.pcall('LINDEX', KEYS[1], 0)
local base = tonumber(first)
local length = base and redis.call('LLEN', KEYS[1]) or 0
local damaged = first and length < 2
local version = damaged and 2^48 or base and base + length - 2 or 0
"""

APPEND: Final = _by_allow_oom(f"""{_RUN_WRITES}{_VERSIONS}
local expected, kind, data, channel, message = unpack(ARGV, 1, 5)
if version ~= tonumber(expected) then return 0 end
if kind ~= 'entry' then redis.call('DEL', KEYS[1]) end
if kind == 'checkpoint' then redis.call('RPUSH', KEYS[1], version + 1) end
if kind ~= 'close' then redis.call('RPUSH', KEYS[1], data) end
run_writes(6)
redis.pcall('PUBLISH', channel, message)
return 1
""")

WRITE: Final = _by_allow_oom(f"{_RUN_WRITES} run_writes(1) return 1")

READ: Final = _script(
    f"""{_VERSIONS}
if damaged then return {{version, 1, {{''}}, {{}}}} end
if not base then return nil end
local after = tonumber(ARGV[1])
local whole = after < base or after > version
local items = redis.call('LRANGE', KEYS[1], whole and 1 or after - base + 2, -1)
local maps = {{}}
for i = 2, #KEYS do maps[i - 1] = redis.call('HGETALL', KEYS[i]) end
return {{version, whole and 1 or 0, items, maps}}
""",
    "no-writes",
)

IS_DAMAGED: Final = _script(f"{_VERSIONS} return damaged and 1 or 0", "no-writes")

LEASE: Final = _script(
    """
local members = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, member in ipairs(members) do redis.call('ZADD', KEYS[1], ARGV[2], member) end
return members
""",
    "allow-oom",
)

# `nodes` is a hash of each node's last heartbeat, with the last of anyone's under ''.
_STAMP: Final = f"""
local format, nodes, migrating, life = KEYS[1], KEYS[2], KEYS[3], {NODE_LIFE_MS}
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = tonumber(redis.call('GET', format))
if stored ~= {FORMAT_VERSION} then
  if (stored or 0) > {FORMAT_VERSION} then
    return redis.error_reply('ERR the data is in a newer format')
  end
  if stored then
    redis.call('DEL', nodes)
    redis.call('HSET', migrating, '', '')
  end
  redis.call('SET', format, {FORMAT_VERSION})
end
redis.call('HSETNX', nodes, '', now)
"""

STAMP: Final = _script(f"{_STAMP} return 1", "allow-oom")

# Redis's clock can step. After a step back, a heartbeat from the future counts as made now. A step
# forward looks like a time in which nobody beat, not even the caller, and ages nobody.
HEARTBEAT: Final = _by_allow_oom(f"""{_STAMP}
local silence = now - redis.call('HGET', nodes, '')
local skipped = silence > life / 2 and redis.call('HEXISTS', nodes, ARGV[1]) == 1 and silence or 0
redis.call('HSET', nodes, '', now, ARGV[1], now)
local beats, alive = redis.call('HGETALL', nodes), {{}}
for i = 1, #beats, 2 do
  local node, was = beats[i], tonumber(beats[i + 1])
  local at = math.min(was + skipped, now)
  if at <= now - life then
    redis.call('HDEL', nodes, node)
  elseif node ~= '' then
    if at ~= was then redis.call('HSET', nodes, node, at) end
    alive[#alive + 1] = node
  end
end
return alive
""")
