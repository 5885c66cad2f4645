// The Lua that the fleet's scripts share. docs/fleet.md lists the keys.
import { KEEP_MS, LAPSED, MAX_ARCHIVE_BYTES, MAX_DROPPED } from "../../lobby/fleet/registry.ts";

/** A script that needs more keys than it was given answers with this, and their names. */
export const UNDECLARED = "!undeclared";

/** Every script is given these keys, after the fleet's prefix, and its caller's `owned:` set. */
export const COMMON_KEYS = ["servers", "leases", "era", "probe", "dropped"];

export const LIBRARY = `
local prefix, me = ARGV[1], ARGV[2]
local servers, leases, eras, probe, dropped = unpack(KEYS, 1, ${COMMON_KEYS.length})
local clock = redis.call("TIME")
local nowMs = clock[1] * 1000 + math.floor(clock[2] / 1000)
local era, eraSinceMs = unpack(redis.call("HMGET", eras, "id", "sinceMs"))
local KEEP_MS, MAX_ARCHIVE_BYTES = ${KEEP_MS}, ${MAX_ARCHIVE_BYTES}

-- A full Redis refuses a script only if its first write takes memory. Memory is freed by ending
-- matches, which takes leases and results, so no script is refused, and the servers hold back.
local isFull = (redis.pcall("SET", probe, "", "XX") or {}).err ~= nil
if isFull then redis.call("DEL", probe) end

local function key(kind, id) return prefix .. kind .. ":" .. id end
local function get(id, ...) return unpack(redis.call("HMGET", key("match", id), ...)) end
local function set(id, ...) redis.call("HSET", key("match", id), ...) end
local function lapsed() return redis.error_reply("${LAPSED} no lease") end

-- Some keys are named only in others. So a script first reads its way to all that it will touch,
-- and if the caller has not declared them all, changes nothing and asks to be run again with them.
local declared, missing = {}, {}
for _, name in ipairs(KEYS) do declared[name] = true end

local function need(kind, id)
  local name = id and key(kind, id)
  if name and declared[name] == nil then
    declared[name] = false
    table.insert(missing, name)
  end
  return name and declared[name]
end

local function needMatch(id)
  if not need("match", id) then return end
  local owner, needs, room = get(id, "owner", "needs", "room")
  if not room then return end
  need("journal", id); need("archive", id); need("name", room)
  need("owned", owner); need("vacant", needs)
end

local function needServer(server)
  if not need("owned", server) then return end
  for _, id in ipairs(redis.call("SMEMBERS", key("owned", server))) do needMatch(id) end
end

local function undeclared() return { "${UNDECLARED}", missing } end

-- The clock keeps fences rising when Redis has forgotten the last one.
local function fenceAfter(fence) return math.max(fence + 1, nowMs) end

-- Servers of release 1 name no era, but their fences tell when they took a match.
local function isInDoubt(id)
  local written, fence = get(id, "era", "fence")
  if written then return written ~= era end
  return (tonumber(fence) or 0) < (tonumber(eraSinceMs) or 0)
end

-- The game's name, if these needs are those of a match that is still to be played.
local function gameToRun(needs) return string.match(needs, "^(.*)/%d+/%d+/%-?%d+$") end

local function isLost(id)
  local needs = get(id, "needs")
  return needs and gameToRun(needs) and isInDoubt(id)
end

local function eachKey(id, command, ...)
  local room = get(id, "room")
  for _, kind in ipairs({ "match", "journal", "archive" }) do
    redis.call(command, key(kind, id), ...)
  end
  if redis.call("GET", key("name", room)) == id then redis.call(command, key("name", room), ...) end
end

local function disown(id)
  local owner, needs = get(id, "owner", "needs")
  if owner then redis.call("SREM", key("owned", owner), id) end
  if needs then redis.call("SREM", key("vacant", needs), id) end
end

local function own(id, fence, room, needs)
  disown(id)
  set(id, "owner", me, "fence", fence, "room", room, "needs", needs)
  redis.call("SADD", key("owned", me), id)
  redis.call("SET", key("name", room), id, "NX")
  eachKey(id, "PERSIST")
end

local function vacate(id)
  local needs = get(id, "needs")
  if not needs then return end
  disown(id)
  redis.call("HDEL", key("match", id), "owner")
  if isLost(id) then
    local head, room = get(id, "head", "room")
    if head then
      redis.call("RPUSH", dropped, cjson.encode({ match = id, room = room }))
      redis.call("LTRIM", dropped, -${MAX_DROPPED}, -1)
      redis.call("PEXPIRE", dropped, KEEP_MS)
    end
    redis.call("DEL", key("journal", id), key("archive", id))
    redis.call("HDEL", key("match", id), "head", "bytes")
  else
    redis.call("SADD", key("vacant", needs), id)
    redis.call("PEXPIRE", key("vacant", needs), KEEP_MS)
  end
  eachKey(id, "PEXPIRE", KEEP_MS)
end

local function retire(id, fence, hasMoved, cause)
  local room, moved = get(id, "room", "moved")
  if room then
    disown(id)
    eachKey(id, "DEL")
  end
  if not (moved or hasMoved) then return end
  -- An earlier owner may yet wake, and must not take the match for one that Redis has lost.
  set(id, "fence", fence)
  if cause ~= "" then set(id, "cause", cause) end
  redis.call("PEXPIRE", key("match", id), KEEP_MS)
end

-- Gives the bytes that are stored of the match, or -1 if it is not the caller's.
local function reassert(id, fence, room, needs)
  local known, bytes, knownNeeds = get(id, "fence", "bytes", "needs")
  known, fence = tonumber(known) or 0, tonumber(fence)
  if known > fence or (known == fence and not knownNeeds) then return -1 end
  -- Needs change with the bytes, so that they never promise a result that is not here.
  own(id, fence, room, knownNeeds or needs)
  if known == fence then return tonumber(bytes) or 0 end
  -- What an earlier epoch wrote is no start of what this one has to write.
  set(id, "bytes", 0, "moved", 1, "era", "")
  return 0
end

local function dismiss(server)
  for _, id in ipairs(redis.call("SMEMBERS", key("owned", server))) do vacate(id) end
  redis.call("DEL", key("owned", server))
  redis.call("HDEL", servers, server)
  redis.call("ZREM", leases, server)
end

local function renew(leaseMs, record)
  redis.call("ZADD", leases, nowMs + leaseMs, me)
  redis.call("HSET", servers, me, record)
end

local function describe(server, endMs)
  return { server, endMs - nowMs, redis.call("HGET", servers, server) }
end

local function readJournal(id)
  local parts = {}
  for i, entry in ipairs(redis.call("XRANGE", key("journal", id), "-", "+")) do
    parts[i] = entry[2][2]
  end
  return table.concat(parts)
end

local function archive(id, bytes)
  local total = (get(id, "archived") or 0) + #bytes
  if #bytes == 0 or total > MAX_ARCHIVE_BYTES then return end
  redis.call("RPUSH", key("archive", id), bytes)
  set(id, "archived", total)
end

-- An owner always sends all that it has, so after any write the match is whole in this era.
local function written(id, length, needs)
  set(id, "bytes", length, "needs", needs, "era", era or "", "claims", 0)
end
`;
