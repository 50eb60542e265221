"""The steps that must be atomic on Redis, as Lua.

A room's log is a list: the version of its checkpoint, the checkpoint, then one entry a version.
"""

from typing import Final

# Shelf writes follow a script's own arguments: a command's length, then the command.
_RUN_WRITES: Final = """
local function run_writes(at)
  while at <= #ARGV do
    local length = tonumber(ARGV[at])
    redis.call(unpack(ARGV, at + 1, at + length))
    at = at + length + 1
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

# The first line makes Redis 7 refuse the whole script when it is out of memory or disk.
APPEND: Final = f"""#!lua
{_RUN_WRITES}{_VERSIONS}
local expected, kind, data, channel, news = unpack(ARGV, 1, 5)
if version ~= tonumber(expected) then return 0 end
if kind ~= 'entry' then redis.call('DEL', KEYS[1]) end
if kind == 'checkpoint' then redis.call('RPUSH', KEYS[1], version + 1) end
if kind ~= 'close' then redis.call('RPUSH', KEYS[1], data) end
run_writes(6)
redis.pcall('PUBLISH', channel, news)
return 1
"""

WRITE: Final = f"""#!lua
{_RUN_WRITES}
run_writes(1)
return 1
"""

READ: Final = f"""
{_VERSIONS}
if damaged then return {{version, 1, {{''}}, {{}}}} end
if not base then return nil end
local after = tonumber(ARGV[1])
local whole = after < base or after > version
local items = redis.call('LRANGE', KEYS[1], whole and 1 or after - base + 2, -1)
return {{version, whole and 1 or 0, items, redis.call('HGETALL', KEYS[2])}}
"""

LEASE: Final = """
local members = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, member in ipairs(members) do redis.call('ZADD', KEYS[1], ARGV[2], member) end
return members
"""

PULSE: Final = """#!lua
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('SET', KEYS[2], ARGV[3], 'NX')
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
return {now, redis.call('ZRANGE', KEYS[1], 0, -1)}
"""
