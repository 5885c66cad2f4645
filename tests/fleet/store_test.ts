// What a fleet's stores do through a real Redis, in the corners that whole servers are slow to reach.
import {
  assertEquals,
  assertGreater,
  assertGreaterOrEqual,
  assertMatch,
  assertRejects,
} from "@std/assert";
import { Buffer } from "node:buffer";
import { startServer } from "../../host.ts";
import { Replay } from "../../mod.ts";
import { epochChunk, SavedReplay } from "../../net/lobby/matches/saved_replay.ts";
import type { Chunk } from "../../net/lobby/store.ts";
import { concatBytes } from "../../net/record/container.ts";
import { SECRET } from "../host/support.ts";
import tally from "../record/games/tally.ts";
import patched from "../record/games/tally_patched.ts";
import { Recorded, replayPaths, verified } from "../record/support.ts";
import { freePort, until } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { testWith } from "../support/programs.ts";
import { Member, type MemberOptions } from "./member.ts";
import { Redis } from "./redis.ts";

/** For tests that something waits a lease period: so long that no busy machine is that slow. */
const leaseMs = 1500;
const recorded = new Recorded(tally).run(25).say(0, "score").say(0, "finish").run(1);
const result = new SavedReplay("match-1", recorded.file).result!, { chunks } = recorded;
const [early, middle, ending] = [chunks.slice(0, 250), chunks.slice(250, 450), chunks.slice(450)];

function bytesOf(...parts: Chunk[][]): Uint8Array {
  return concatBytes(parts.flat().map(({ bytes }) => bytes));
}

interface Scene {
  redis: Redis;
  start(options?: MemberOptions): Promise<Member>;
  folder(): string;
  /** Waits until Redis has the match up to the end of these chunks. */
  stored(...parts: Chunk[][]): Promise<unknown>;
}

type Body = (scene: Scene) => Promise<void>;

const scenes: [string, Body][] = [];

function fleetTest(name: string, body: Body): void {
  scenes.push([name, body]);
}

async function onOwnRedis(body: Body): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const redis = stack.use(await Redis.start());
  const storedBytes = async () => redis.command("HGET", await redis.key("match:match-1"), "bytes");
  await body({
    redis,
    start: async (options) => stack.use(await Member.start(redis, options)),
    folder: () => stack.use(scratchFolder()).path,
    stored: (...parts) =>
      until("the journal", async () => +await storedBytes() >= bytesOf(...parts).length),
  });
}

// A few at a time, since each spends its time waiting for leases.
testWith("redis-server", "a fleet's stores", async (test) => {
  const waiting = scenes.values();
  const shared = { sanitizeOps: false, sanitizeResources: false, sanitizeExit: false };
  await Promise.all([1, 2, 3, 4].map(async () => {
    for (const [name, body] of waiting) {
      await test.step({
        name,
        fn: () => onOwnRedis(body),
        ...shared,
      });
    }
  }));
});

function lastTickOf(replay: Uint8Array): number {
  return Replay.open(replay).lastTick;
}

const takenOver = (heir: Member) => until("a takeover", () => heir.restored[0]);

fleetTest(
  "the stream is trimmed at each checkpoint, and only an epitaph is left of a match that ends",
  async (scene) => {
    const { redis } = scene, owner = await scene.start();
    await owner.open(early);
    await scene.stored(early);
    owner.append(middle);
    await scene.stored(early, middle);
    // One entry, from the checkpoint at 20 s on. Without --data no one wants what came before.
    assertEquals(await redis.command<number>("XLEN", await redis.key("journal:match-1")), 1);
    assertEquals(await redis.key("archive:match-1"), undefined);
    owner.store.close("match-1", "finished");
    await until(
      "no keys",
      async () => `${await redis.keys()}` === "ended:match-1,era,leases,servers",
    );
  },
);

fleetTest(
  "an owner that was cut off can write nothing and report nothing, even after the match",
  async (scene) => {
    const [old, heir] = [await scene.start({ data: scene.folder() }), await scene.start()];
    const epoch = await old.open(early);
    await scene.stored(early);
    old.cut();
    await old.logged("redis-failed");
    assertEquals(await old.route("den", "match-1"), old.url);
    assertEquals(await old.route("den"), "unavailable");
    old.append([...middle, ...ending]);
    old.store.finish(result);

    const saved = await takenOver(heir);
    assertEquals(lastTickOf(saved.bytes), lastTickOf(bytesOf(early)));
    assertGreater(saved.epoch, epoch);
    heir.store.close("match-1", "finished");
    await until("the end", async () => await heir.route("den", "match-1") === "ended");
    old.mend();
    await old.logged("fenced");
    assertEquals([old.released, old.reported], [["match-1"], []]);
    assertEquals(await scene.redis.keys(), [
      "ended:match-1",
      "era",
      "leases",
      "match:match-1",
      "servers",
    ]);
  },
);

fleetTest("fences do not go down when Redis comes back empty", async (scene) => {
  const [old, heir] = [await scene.start(), await scene.start()];
  await old.open(early);
  await scene.stored(early);
  old.cut();
  const { epoch } = await takenOver(heir);
  heir.cut();
  await scene.redis.command("FLUSHALL");
  // The deposed owner registers first, and so seems to own the match. Then it dies.
  old.mend();
  await scene.stored(early);
  const third = await scene.start();
  old.cut();
  assertGreater((await takenOver(third)).epoch, epoch);
  heir.mend();
  await heir.logged("fenced");
  assertEquals(await heir.route("den", "match-1"), third.url);
});

fleetTest("the higher of two fences wins, whichever registers first", async (scene) => {
  const [old, heir] = [await scene.start(), await scene.start()];
  await old.open(early);
  await scene.stored(early);
  old.cut();
  await takenOver(heir);
  heir.cut();
  await scene.redis.command("FLUSHALL");
  old.mend();
  await old.logged("redis-recovered");
  heir.mend();
  await heir.logged("redis-recovered");
  old.append(middle);
  await old.logged("fenced");
  assertEquals(heir.released, []);
});

fleetTest("a new server takes no room over for a lease period", async (scene) => {
  const owner = await scene.start();
  await owner.open(early);
  await scene.stored(early);
  owner.cut();
  const backMs = performance.now();
  await takenOver(await scene.start({ leaseMs }));
  assertGreaterOrEqual(performance.now() - backMs, leaseMs);
});

fleetTest("an empty Redis opens no room while its name may yet be registered", async (scene) => {
  const [owner, other] = [await scene.start(), await scene.start({ leaseMs })];
  await owner.open(early);
  owner.cut();
  const flushedMs = performance.now();
  await scene.redis.command("FLUSHALL");
  await until("an answer", async () => await other.route("den") !== "unavailable");
  assertGreaterOrEqual(performance.now() - flushedMs, leaseMs);
});

for (const state of ["empty", "out of date"]) {
  fleetTest(`a Redis that comes back ${state} is given the whole replay again`, async (scene) => {
    const { redis } = scene, owner = await scene.start({ data: scene.folder() });
    await owner.open(early);
    await scene.stored(early);
    if (state !== "empty") await redis.command("SAVE");
    owner.append(middle);
    await scene.stored(early, middle);
    await redis.kill();
    owner.append(ending);
    await redis.start();
    await scene.stored(chunks);
    owner.cut();
    const data = scene.folder(), heir = await scene.start({ data });
    await takenOver(heir);
    await until(
      "the file",
      () => verified(replayPaths(data)[0]).lastTick === lastTickOf(recorded.file),
    );
  });
}

fleetTest(
  "a result that a dead server did not deliver is delivered by one of any version",
  async (scene) => {
    const data = scene.folder();
    const [owner, heir] = [
      await scene.start({ data: scene.folder() }),
      await scene.start({ game: patched, data }),
    ];
    owner.delivers = false;
    await owner.open(chunks);
    owner.store.finish(result);
    await until("the first try", () => owner.reported[0]);
    owner.cut();
    assertEquals(await until("the second", () => heir.reported[0]), result);
    await until("the end", async () => await heir.route("den", "match-1") === "ended");
    assertEquals([heir.restored, verified(replayPaths(data)[0]).result], [[], result.result]);
  },
);

fleetTest(
  "a match waits for a server of its own version, and keeps no name meanwhile",
  async (scene) => {
    const [owner, other] = [await scene.start(), await scene.start({ game: patched })];
    await owner.open(early);
    await scene.stored(early);
    owner.cut();
    await until("the name", async () => await other.route("den") === other.url);
    const { bytes } = await takenOver(await scene.start());
    assertEquals([lastTickOf(bytes), other.restored], [
      lastTickOf(bytesOf(early)),
      [],
    ]);
  },
);

fleetTest("a match that no server can run is given up", async (scene) => {
  const [owner, heir] = [await scene.start(), await scene.start()];
  heir.isBroken = true;
  await owner.open(early);
  await scene.stored(early);
  owner.cut();
  await until("the end", async () => await heir.route("den", "match-1") === "ended");
  assertEquals(heir.restored.length, 4);
  assertMatch(heir.log.at(-1)!.message, /is given up/);
});

fleetTest(
  "a result that Redis has lost with its server comes back from the disk",
  async (scene) => {
    const data = scene.folder(), first = await Member.start(scene.redis, { data });
    first.delivers = false;
    await first.open(chunks);
    first.store.finish(result);
    await until("the first try", () => first.reported[0]);
    first.store.close("match-1", "restarting");
    await first[Symbol.asyncDispose]();
    await scene.redis.command("FLUSHALL");
    const second = await scene.start({ data });
    assertEquals(await until("the second", () => second.reported[0]), result);
  },
);

fleetTest("a Redis that stops answering counts as down, and costs no one a room", async (scene) => {
  const [owner, other] = [await scene.start(), await scene.start()];
  await owner.open(early);
  scene.redis.process.signal("SIGSTOP");
  assertEquals(await other.route("den"), "unavailable");
  owner.append(middle);
  scene.redis.process.signal("SIGCONT");
  await scene.stored(early, middle);
  await until("the route", async () => await other.route("den") === owner.url);
  assertEquals([other.restored, owner.released], [[], []]);
});

fleetTest("a burst of joins is spread, but for those that belong together", async (scene) => {
  const [first] = [await scene.start({ leaseMs }), await scene.start({ leaseMs })];
  await until("company", () => first.store.peers!().length === 2);
  const servers = async (...rooms: (string | undefined)[]) =>
    new Set(await Promise.all(rooms.map((room) => first.route(room)))).size;
  assertEquals(await servers("a", "b", "c", "d"), 2);
  assertEquals(await servers("e", "e", "e", "e"), 1);
  assertEquals(await servers(undefined, undefined, undefined), 1);
});

fleetTest(
  "a Redis that is full opens no room, and is sent the rest when it has space",
  async (scene) => {
    const owner = await scene.start();
    await owner.open(early);
    await scene.redis.command("CONFIG", "SET", "maxmemory", "1");
    await owner.logged("redis-full");
    assertMatch(owner.store.refusalToOpen!.message, /Redis is full/);
    owner.append(middle);
    await scene.redis.command("CONFIG", "SET", "maxmemory", "0");
    await scene.stored(early, middle);
    assertEquals(owner.store.refusalToOpen, undefined);
  },
);

fleetTest("what release 1 left in Redis is restored, and reported", async (scene) => {
  // The commands that make a copy of it, with bytes in hexadecimal.
  const lines = Deno.readTextFileSync(new URL("fixtures/release-1.jsonl", import.meta.url));
  for (const line of lines.trim().split("\n")) {
    const words: string[] = JSON.parse(line);
    // Its lease has run out, whatever the date is here.
    if (words[0] === "ZADD") words[2] = "1";
    await scene.redis.command(
      ...words.map((word) => word.startsWith("0x") ? Buffer.from(word.slice(2), "hex") : word),
    );
  }
  const heir = await scene.start();
  const saved = await until(
    "a takeover",
    () => heir.restored.find((it) => it.label.id === "running"),
  );
  Replay.open(saved.bytes).verify(tally);
  const { match, result } = await until("the result", () => heir.reported[0]);
  assertEquals([match, result], ["finished", { scores: [1, 0] }]);
});

fleetTest("a Redis that withholds INFO still serves a fleet", async (scene) => {
  await scene.redis.command("ACL", "SETUSER", "default", "-info");
  const [owner, heir] = [await scene.start(), await scene.start()];
  await owner.open(early);
  await scene.stored(early);
  owner.cut();
  await takenOver(heir);
});

fleetTest("a match that Redis has lost with its server comes back from the disk", async (scene) => {
  const data = scene.folder(), first = await Member.start(scene.redis, { data });
  // A room would have written its fence into the head.
  first.append([epochChunk(await first.open(early))]);
  await until("the census", () => Deno.readTextFile(`${data}/census.json`));
  first.store.close("match-1", "restarting");
  await first[Symbol.asyncDispose]();
  await scene.redis.command("FLUSHALL");
  const { bytes } = await takenOver(await scene.start({ data }));
  assertEquals(lastTickOf(bytes), lastTickOf(bytesOf(early)));
});

fleetTest("a first replica starts an era, which costs no running match", async (scene) => {
  const { redis } = scene, owner = await scene.start();
  await using replica = await Redis.start();
  await owner.open(early);
  await scene.stored(early);
  const markOf = async () => await redis.command("HGET", await redis.key("match:match-1"), "era");
  const before = await markOf();
  await replica.command("REPLICAOF", "127.0.0.1", `${redis.port}`);
  await until("a new mark", async () => await markOf() !== before);
  owner.cut();
  const { bytes } = await takenOver(await scene.start());
  assertEquals(lastTickOf(bytes), lastTickOf(bytesOf(early)));
});

fleetTest("servers with different secrets are different fleets", async (scene) => {
  const [ours, theirs] = [await scene.start(), await scene.start({ secret: `another ${SECRET}` })];
  await ours.open(early);
  assertEquals([await theirs.route("den"), theirs.store.peers!()], [theirs.url, [theirs.url]]);
});

Deno.test("a Redis that cannot be reached is one line, without its password", async () => {
  const port = freePort(), redis = `redis://user:hunter2@127.0.0.1:${port}`;
  const start = () => startServer({ game: tally, port: 0, secret: SECRET, redis });
  const { message } = await assertRejects(start, Error, `Cannot use Redis at 127.0.0.1:${port}`);
  assertMatch(message, /^(?!.*hunter2).*Check --redis\.$/);
  const mistyped = () => startServer({ game: tally, secret: SECRET, redis: `${redis}[` });
  assertMatch((await assertRejects(mistyped, Error)).message, /^--redis must be (?!.*hunter2)/);
});
