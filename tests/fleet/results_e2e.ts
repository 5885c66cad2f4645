// Real servers on a redis-server with its stock settings, which goes back in time, fills up and fails.
import { assert, assertEquals, assertMatch } from "@std/assert";
import { fileURLToPath } from "node:url";
import { rulesOf } from "../../engine/game/rules.ts";
import type { MatchResult, ServerOptions } from "../../host.ts";
import { admit, grant, host, http, outcome, SECRET } from "../host/support.ts";
import tally from "../record/games/tally.ts";
import { play, replayPaths, TALLY } from "../record/support.ts";
import { freePort, spawnServer, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { Redis, untilAcquainted } from "./redis.ts";

const STOCK: string[] = [];
const game = rulesOf(tally).identity;

function member(redis: Redis, results: MatchResult[], options: Partial<ServerOptions> = {}) {
  const onResult = (result: MatchResult) => results.push(result);
  const fleet = { redis: redis.url, secret: SECRET, leaseSeconds: 1, drainSeconds: 0 };
  return host({ game: TALLY, ...fleet, onResult, ...options });
}

async function untilReadiness(server: { url: string }, status: number): Promise<string> {
  return await until(`a ${status}`, async () => {
    const answer = await http(server, "/readyz");
    return answer.status === status && answer.text;
  });
}

async function hasMatches(redis: Redis): Promise<boolean> {
  return (await redis.keys()).some((key) => key.startsWith("journal:"));
}

for (const isOwnerAlive of [true, false]) {
  const name = `a snapshot brings back no match whose server ${isOwnerAlive ? "lives" : "is gone"}`;
  testWith("redis-server", name, async () => {
    await using redis = await Redis.start(STOCK);
    using data = scratchFolder();
    const results: MatchResult[] = [];
    await using owner = await member(redis, results, { data: data.path });
    using ann = await play(owner, { room: "den", admission: admit("ann") });
    await until("the journal", () => hasMatches(redis));
    await redis.command("SAVE");
    await ann.scores(2);
    ann.sendCommand("finish");
    await until(
      "the end",
      () => ann.closed && [...Deno.readDirSync(`${data.path}/live`)].length === 0,
    );
    if (!isOwnerAlive) await owner.stop();
    const replays = () => replayPaths(data.path).map((path) => Deno.readFileSync(path));
    const before = replays();
    await redis.kill();
    await redis.start();
    await using heir = await member(redis, results, isOwnerAlive ? {} : { data: data.path });
    await until("the old copy to go", async () => !await hasMatches(redis));
    const restores = [...owner.log, ...heir.log].filter(({ event }) => event === "restored");
    assertEquals([restores, results.map(({ result }) => result)], [[], [{ scores: [2] }]]);
    assertEquals(replays(), before);
    await until("a new room", () => grant(heir, { game, room: "den", admission: admit("bob") }));
  });
}

testWith("redis-server", "a Redis that is full drains, and readiness follows it", async () => {
  await using redis = await Redis.start(STOCK);
  const results: MatchResult[] = [];
  await using server = await member(redis, results);
  using ann = await play(server, { room: "den", admission: admit("ann") });
  await until("the journal", () => hasMatches(redis));
  // As if the match had grown so long that Redis is full for as long as it is there.
  const usedBytes = Number(/used_memory:(\d+)/.exec(await redis.command("INFO", "memory"))![1]);
  const journal = (await redis.keys()).find((key) => key.startsWith("journal:"))!;
  await redis.command(
    "RPUSH",
    (await redis.key(journal)).replace("journal", "archive"),
    "x".repeat(4e6),
  );
  await redis.command("CONFIG", "SET", "maxmemory", `${usedBytes + 2e6}`);
  assertMatch(await untilReadiness(server, 503), /Redis is full/);
  assertEquals(
    await outcome(server, { game, room: "hall", admission: admit("bob") }),
    "unavailable",
  );
  // A server that starts now, or has lost its connection, has to register first.
  await redis.command("CLIENT", "KILL", "TYPE", "normal");
  await server.logged("redis-recovered");
  await ann.scores();
  ann.sendCommand("finish");
  assertEquals((await until("the result", () => results[0])).result, { scores: [1] });
  await untilReadiness(server, 200);

  await redis.command("REPLICAOF", "127.0.0.1", `${freePort()}`);
  await untilReadiness(server, 503);
  await redis.command("REPLICAOF", "NO", "ONE");
  await untilReadiness(server, 200);
  await redis.kill();
  await untilReadiness(server, 503);
  const metrics = await http(server, "/metrics", {
    headers: { authorization: `Bearer ${SECRET}` },
  });
  assertMatch(metrics.text, /^tickwire_store_failing\{store="redis"\} 1$/m);
  assertMatch(metrics.text, /^tickwire_store_errors_total\{event="redis-full"\} 1$/m);
});

testWith("redis-server", "a paused owner keeps its room through an empty Redis", async () => {
  await using redis = await Redis.start(STOCK);
  const flags = ["--redis", redis.url, "--lease-seconds", 2, "--max-load-percent", 100];
  await using owner = await spawnServer(
    ["--game", fileURLToPath(TALLY), "--webtransport", "off", ...flags],
    { env: { TICKWIRE_SECRET: SECRET } },
  );
  const asking = (player: string, room: string) => ({ game, room, admission: admit(player) });
  const { ticket, resume } = await grant(owner, asking("ann", "den"));
  await using other = await member(redis, [], { leaseSeconds: 2 });
  await untilAcquainted([owner, other]);
  using cy = await play(other, { room: "den", admission: admit("cy") });
  // A room's name takes two beats to get round.
  await cy.playsOn(45);
  owner.signal("SIGSTOP");
  await redis.kill();
  await redis.start();
  await until("another room", () => grant(other, asking("bob", "hall")));
  const answers = [
    await outcome(other, asking("di", "den")),
    await outcome(other, { game, resume }),
  ];
  owner.signal("SIGCONT");
  assertEquals(answers, ["unavailable", "unavailable"]);
  const later = await until("the room", () => grant(other, asking("di", "den")));
  assert(later.ticket.match === ticket.match && later.udp.port === owner.port);
});
