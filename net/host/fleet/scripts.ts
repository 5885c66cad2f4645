// All that a fleet changes in Redis. Each script is atomic, and tells the time by Redis's clock, so
// the servers' clocks need not agree.
import { MAX_LISTED, PROMISE_MS } from "../../lobby/fleet/registry.ts";
import { LIBRARY } from "./library.ts";

/** Follows a script's last `need`, and comes before its first change. */
const IF_ALL_DECLARED = `if #missing > 0 then return undeclared() end`;

const FOR_MEMBERS = `${LIBRARY}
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
  // Four arguments for each match: first those that the caller owns, then those that it has ended.
  register: `${LIBRARY}
local former, run, firstEnded = ARGV[5], ARGV[6], 8 + 4 * ARGV[7]
for i = 8, #ARGV, 4 do needMatch(ARGV[i]) end
needServer(former)
${IF_ALL_DECLARED}
if redis.call("HGET", eras, "run") ~= run then
  -- What release 1 left is taken as it is, unless the caller has known an era that is not here.
  era, eraSinceMs = me, (era or former ~= "") and nowMs or 0
  redis.call("HSET", eras, "run", run, "id", era, "sinceMs", eraSinceMs)
end
renew(ARGV[3], ARGV[4])
local stored = {}
for i = 8, firstEnded - 1, 4 do table.insert(stored, reassert(unpack(ARGV, i, i + 3))) end
for i = firstEnded, #ARGV, 4 do
  local id, fence, hasMoved, cause = unpack(ARGV, i, i + 3)
  if (tonumber((get(id, "fence"))) or 0) <= tonumber(fence) then
    retire(id, fence, hasMoved == "1", cause)
  end
end
dismiss(former)
return { era, stored }`,

  beat: `${FOR_MEMBERS}
local lapsing = ARGV[5] == "dismiss" and redis.call("ZRANGEBYSCORE", leases, "-inf", nowMs) or {}
for _, server in ipairs(lapsing) do
  if server ~= me then needServer(server) end
end
${IF_ALL_DECLARED}
renew(ARGV[3], ARGV[4])
for _, server in ipairs(lapsing) do
  if server ~= me then dismiss(server) end
end
local members, vacant = {}, {}
local held = redis.call("ZRANGEBYSCORE", leases, nowMs + 1, "+inf", "WITHSCORES")
for i = 1, #held, 2 do table.insert(members, describe(held[i], held[i + 1])) end
for i = 6, 7 do
  for _, id in ipairs(redis.call("SRANDMEMBER", key("vacant", ARGV[i]), ${MAX_LISTED})) do
    table.insert(vacant, id)
  end
end
local lost = redis.call("LRANGE", dropped, 0, ${MAX_LISTED - 1})
if #lost > 0 then redis.call("LTRIM", dropped, #lost, -1) end
return { members, vacant, nowMs, isFull and 1 or 0, lost }`,

  resign: `${LIBRARY}
needServer(me)
${IF_ALL_DECLARED}
dismiss(me)
return 1`,

  locate: `${FOR_MEMBERS}
local name, match, game, opener = key("name", ARGV[3]), ARGV[4], ARGV[5], ARGV[6]
local id = match ~= "" and match or redis.call("GET", name) or ""
-- A name that is promised to a server holds "@" and that server's id.
local promised = string.match(id, "^@(.*)")
local owner, needs, cause
if id ~= "" and not promised then
  if not need("match", id) then return undeclared() end
  owner, needs, cause = get(id, "owner", "needs", "cause")
end
local server = promised or owner
local endMs = redis.call("ZSCORE", leases, server or "")
if endMs then return { promised and "" or id, describe(server, endMs) } end
-- A match that waits for a server of another version does not keep its name from newcomers.
if needs and not isLost(id) and (match ~= "" or needs == game) then return { id } end
if cause and match ~= "" then return { "", false, cause } end
if match == "" and opener ~= "" then
  redis.call("SET", name, "@" .. opener, "PX", ${PROMISE_MS})
end
return {}`,

  create: `${FOR_MEMBERS}
local id, room = ARGV[3], ARGV[4]
local namesake = string.match(redis.call("GET", key("name", room)) or "", "^[^@].*")
if namesake and not need("match", namesake) then return undeclared() end
-- A name is free once its match has closed, which that match's owner knows before Redis does.
local holder = namesake and get(namesake, "owner")
if get(id, "fence") or holder and holder ~= me then return 0 end
if redis.call("EXISTS", key("ended", id)) == 1 then return 0 end
local fence = fenceAfter(ARGV[6])
redis.call("SET", key("name", room), id)
own(id, fence, room, ARGV[5])
set(id, "era", era or "")
return fence`,

  revive: `${FOR_MEMBERS}
needMatch(ARGV[3])
${IF_ALL_DECLARED}
return reassert(unpack(ARGV, 3, 6))`,

  // Its last arguments, if it takes stranded matches, are how long they wait and the keys served.
  claim: `${FOR_MEMBERS}
local id, game, name, waitMs = unpack(ARGV, 3, 6)
needMatch(id)
${IF_ALL_DECLARED}
local owner, fence, room, needs, head = get(id, "owner", "fence", "room", "needs", "head")
if not room then
  for _, it in ipairs({ game, name }) do redis.call("SREM", key("vacant", it), id) end
end
if owner or not room then return {} end
if isLost(id) then
  vacate(id)
  return {}
end
-- A vacant match's keys expire, and so tell how long it has waited.
local isStranded = waitMs and gameToRun(needs) == name and
  KEEP_MS - redis.call("PTTL", key("match", id)) >= tonumber(waitMs)
for i = 7, #ARGV do isStranded = isStranded and ARGV[i] ~= needs end
if needs ~= game and needs ~= name and not isStranded then return {} end
if not head then
  redis.call("HDEL", key("match", id), "moved")
  retire(id, fence, false, "")
  return {}
end
local doubt = isInDoubt(id)
fence = fenceAfter(fence)
own(id, fence, room, needs)
local older = table.concat(redis.call("LRANGE", key("archive", id), 0, -1))
local replay = head .. older .. readJournal(id)
set(id, "bytes", #replay, "moved", 1, "era", not doubt and era or "")
local claims = redis.call("HINCRBY", key("match", id), "claims", 1)
return { fence, room, needs, claims, doubt and 1 or 0, replay }`,

  append: `${FOR_MEMBERS}
local stored = {}
for i = 4, #ARGV, 6 do
  local id, at, isCheckpoint, bytes = ARGV[i], ARGV[i + 3], ARGV[i + 4] == "1", ARGV[i + 5]
  local owner, fence, length = get(id, "owner", "fence", "bytes")
  if owner ~= me or fence ~= ARGV[i + 1] then return lapsed() end
  if length == at then
    if isCheckpoint then
      if ARGV[3] == "archive" then archive(id, readJournal(id)) end
      redis.call("XTRIM", key("journal", id), "MAXLEN", 0)
    end
    redis.call("XADD", key("journal", id), "*", "b", bytes)
    length = at + #bytes
  end
  -- Bytes that are here already are sent again, to show a new era that it has the whole match.
  if tonumber(length) == at + #bytes then written(id, length, ARGV[i + 2]) end
  table.insert(stored, tonumber(length) or 0)
end
return stored`,

  rewrite: `${FOR_OWNERS}
redis.call("DEL", key("journal", id), key("archive", id))
set(id, "head", ARGV[7], "archived", 0)
archive(id, ARGV[8])
redis.call("XADD", key("journal", id), "*", "b", ARGV[9])
written(id, ARGV[6], ARGV[5])
return 1`,

  vacate: `${FOR_OWNERS}
needMatch(id)
${IF_ALL_DECLARED}
if ARGV[5] == "sound" then set(id, "claims", 0) end
vacate(id)
return 1`,

  retire: `${FOR_OWNERS}
needMatch(id)
${IF_ALL_DECLARED}
retire(id, fence, false, ARGV[5])
return 1`,

  standing: `${FOR_MEMBERS}
local fence, room, needs = get(ARGV[3], "fence", "room", "needs")
local isRetired, doubt = fence and not room, room and isInDoubt(ARGV[3])
local hasResult = needs and not gameToRun(needs)
return { tonumber(fence) or 0, isRetired and 1 or 0, doubt and 1 or 0, hasResult and 1 or 0 }`,

  // Three arguments for each epitaph.
  inscribe: `${FOR_MEMBERS}
for i = 3, #ARGV, 3 do redis.call("SET", key("ended", ARGV[i]), ARGV[i + 1], "PX", ARGV[i + 2], "NX") end
return 1`,

  // A script only so that a full Redis takes it: no replay is sent before its builds.
  writeBuild: `${LIBRARY}
return redis.call("SET", key("build", ARGV[3]), ARGV[4], "PX", ARGV[5])`,
} as const;
