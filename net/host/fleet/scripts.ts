// All that a fleet does in Redis. Each script is atomic, and tells the time by Redis's clock, so
// the servers' clocks need not agree. docs/fleet.md lists the keys.
import {
  KEEP_MS,
  LAPSED,
  MAX_ARCHIVE_BYTES,
  MAX_LISTED,
  PROMISE_MS,
  PROVEN_MS,
} from "../../lobby/fleet/registry.ts";

/** Keys that one search for stranded matches looks at: about a millisecond's worth. */
const KEYS_PER_SEARCH = 2000;

const COMMON = `
local prefix, me = ARGV[1], ARGV[2]
local servers, leases = prefix .. "servers", prefix .. "leases"
local clock = redis.call("TIME")
local nowMs = clock[1] * 1000 + math.floor(clock[2] / 1000)

local KEEP_MS, PROMISE_MS, PROVEN_MS = ${KEEP_MS}, ${PROMISE_MS}, ${PROVEN_MS}
local MAX_ARCHIVE_BYTES, MAX_LISTED = ${MAX_ARCHIVE_BYTES}, ${MAX_LISTED}

local function key(kind, id) return prefix .. kind .. ":" .. id end
local function get(id, ...) return unpack(redis.call("HMGET", key("match", id), ...)) end
local function set(id, ...) redis.call("HSET", key("match", id), ...) end
local function forgetClaims(id) redis.call("HDEL", key("match", id), "claims", "claimedMs") end
local function lapsed() return redis.error_reply("${LAPSED} no lease") end

-- The clock keeps fences rising when Redis has forgotten the last one.
local function fenceAfter(fence) return math.max(fence + 1, nowMs) end

local function eachKey(id, command, ...)
  for _, kind in ipairs({ "match", "journal", "archive" }) do
    redis.call(command, key(kind, id), ...)
  end
  local room = get(id, "room")
  if room and redis.call("GET", key("name", room)) == id then
    redis.call(command, key("name", room), ...)
  end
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
  redis.call("SADD", key("vacant", needs), id)
  redis.call("PEXPIRE", key("vacant", needs), KEEP_MS)
  eachKey(id, "PEXPIRE", KEEP_MS)
end

local function retire(id, cause)
  local fence, room, moved = get(id, "fence", "room", "moved")
  disown(id)
  if redis.call("GET", key("name", room)) == id then redis.call("DEL", key("name", room)) end
  eachKey(id, "DEL")
  if not moved then return end
  -- An earlier owner may yet wake, and must not take the match for one that Redis has lost.
  set(id, "fence", fence)
  if cause ~= "" then set(id, "cause", cause) end
  redis.call("PEXPIRE", key("match", id), KEEP_MS)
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

-- For a script whose arguments from "at" on are a game's name, a wait, and the keys that are served.
local function isUnserved(needs, at)
  for i = at + 2, #ARGV do
    if ARGV[i] == needs then return false end
  end
  return string.match(needs, "^(.*)/%d+/%d+/%-?%d+$") == ARGV[at]
end

-- A vacant match's keys expire, and so tell how long it has waited.
local function hasWaited(id, at)
  return KEEP_MS - redis.call("PTTL", key("match", id)) >= tonumber(ARGV[at + 1])
end

local function listVacant(needs)
  local waiting, found = key("vacant", needs), {}
  for _, id in ipairs(redis.call("SRANDMEMBER", waiting, MAX_LISTED)) do
    if get(id, "room") then table.insert(found, id) else redis.call("SREM", waiting, id) end
  end
  return found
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
`;

const FOR_MEMBERS = `${COMMON}
if not redis.call("ZSCORE", leases, me) then return lapsed() end
`;

/** For a script whose next two arguments are a match and the fence under which it is held. */
const FOR_OWNERS = `${FOR_MEMBERS}
local id = ARGV[3]
local owner, fence = get(id, "owner", "fence")
if owner ~= me or fence ~= ARGV[4] then return lapsed() end
`;

/** Each script's source. `redis_registry.ts` gives their arguments and answers names and types. */
export const SCRIPTS = {
  register: `${COMMON}
renew(ARGV[3], ARGV[4])
local stored = {}
for i = 6, #ARGV, 4 do
  local id, fence = ARGV[i], tonumber(ARGV[i + 1])
  local known, bytes, room = get(id, "fence", "bytes", "room")
  known = tonumber(known) or 0
  if known > fence or (known == fence and not room) then
    table.insert(stored, -1)
  else
    own(id, fence, ARGV[i + 2], ARGV[i + 3])
    -- What an earlier epoch wrote is no start of what this one has to write.
    bytes = known == fence and tonumber(bytes) or 0
    set(id, "bytes", bytes)
    if known ~= fence then set(id, "moved", 1) end
    table.insert(stored, bytes)
  end
end
dismiss(ARGV[5])
return stored`,

  beat: `${FOR_MEMBERS}
renew(ARGV[3], ARGV[4])
local members, vacant = {}, {}
local held = redis.call("ZRANGE", leases, 0, -1, "WITHSCORES")
for i = 1, #held, 2 do
  if tonumber(held[i + 1]) > nowMs then
    table.insert(members, describe(held[i], held[i + 1]))
  elseif ARGV[5] == "dismiss" then
    dismiss(held[i])
  end
end
for i = 6, 7 do
  for _, id in ipairs(listVacant(ARGV[i])) do table.insert(vacant, id) end
end
return { members, vacant }`,

  // No key lists the versions that have vacant matches, since servers of release 1 would not keep it.
  stranded: `${FOR_MEMBERS}
local sets, found = key("vacant", ""), {}
local page = redis.call("SCAN", ARGV[3], "MATCH", sets .. "*", "COUNT", ${KEYS_PER_SEARCH})
for _, name in ipairs(page[2]) do
  local needs = string.sub(name, #sets + 1)
  for _, id in ipairs(isUnserved(needs, 4) and listVacant(needs) or {}) do
    if hasWaited(id, 4) then table.insert(found, id) end
  end
end
return { page[1], found }`,

  resign: `${COMMON}
dismiss(me)
return 1`,

  locate: `${FOR_MEMBERS}
local name, match, game, opener = key("name", ARGV[3]), ARGV[4], ARGV[5], ARGV[6]
local id = match ~= "" and match or redis.call("GET", name) or ""
-- A name that is promised to a server holds "@" and that server's id.
local promised = string.match(id, "^@(.*)")
local owner, needs, cause = get(id, "owner", "needs", "cause")
local server = promised or owner
local endMs = redis.call("ZSCORE", leases, server or "")
if endMs then return { promised and "" or id, describe(server, endMs) } end
-- A match that waits for a server of another version does not keep its name from newcomers.
if needs and (match ~= "" or needs == game) then return { id } end
if cause and match ~= "" then return { "", false, cause } end
if match == "" and opener ~= "" then redis.call("SET", name, "@" .. opener, "PX", PROMISE_MS) end
return {}`,

  create: `${FOR_MEMBERS}
local id, room = ARGV[3], ARGV[4]
-- A name is free once its match has closed, which that match's owner knows before Redis does.
local holder = get(redis.call("GET", key("name", room)) or "", "owner")
if get(id, "fence") or holder and holder ~= me then return 0 end
local fence = fenceAfter(ARGV[6])
redis.call("SET", key("name", room), id)
own(id, fence, room, ARGV[5])
return fence`,

  claim: `${FOR_MEMBERS}
local id = ARGV[3]
local owner, fence, room, needs, head = get(id, "owner", "fence", "room", "needs", "head")
if owner or not room then return {} end
local isStranded = ARGV[6] and isUnserved(needs, 5) and hasWaited(id, 5)
if needs ~= ARGV[4] and needs ~= ARGV[5] and not isStranded then return {} end
if not head then
  redis.call("HDEL", key("match", id), "moved")
  retire(id, "")
  return {}
end
fence = fenceAfter(fence)
own(id, fence, room, needs)
local older = table.concat(redis.call("LRANGE", key("archive", id), 0, -1))
local replay = head .. older .. readJournal(id)
set(id, "bytes", #replay, "moved", 1, "claimedMs", nowMs)
return { fence, room, needs, redis.call("HINCRBY", key("match", id), "claims", 1), replay }`,

  append: `${FOR_MEMBERS}
local stored = {}
for i = 4, #ARGV, 6 do
  local id, at, isCheckpoint, bytes = ARGV[i], ARGV[i + 3], ARGV[i + 4] == "1", ARGV[i + 5]
  local owner, fence, length, claimedMs = get(id, "owner", "fence", "bytes", "claimedMs")
  if owner ~= me or fence ~= ARGV[i + 1] then return lapsed() end
  if length == at then
    if isCheckpoint then
      if ARGV[3] == "archive" then archive(id, readJournal(id)) end
      redis.call("XTRIM", key("journal", id), "MAXLEN", 0)
    end
    if claimedMs and nowMs - claimedMs > PROVEN_MS then forgetClaims(id) end
    redis.call("XADD", key("journal", id), "*", "b", bytes)
    length = at + #bytes
    set(id, "bytes", length, "needs", ARGV[i + 2])
  end
  table.insert(stored, tonumber(length) or 0)
end
return stored`,

  rewrite: `${FOR_OWNERS}
redis.call("DEL", key("journal", id), key("archive", id))
set(id, "needs", ARGV[5], "bytes", ARGV[6], "head", ARGV[7], "archived", 0)
archive(id, ARGV[8])
redis.call("XADD", key("journal", id), "*", "b", ARGV[9])
return 1`,

  vacate: `${FOR_OWNERS}
if ARGV[5] == "sound" then forgetClaims(id) end
vacate(id)
return 1`,

  retire: `${FOR_OWNERS}
retire(id, ARGV[5])
return 1`,

  standing: `${FOR_MEMBERS}
local fence, room = get(ARGV[3], "fence", "room")
return { tonumber(fence) or 0, fence and not room and 1 or 0 }`,
} as const;
