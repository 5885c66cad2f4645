// The simulator's registry must answer as Redis does, or what is shown on it would mean nothing.
import { assertEquals, assertGreater, assertRejects } from "@std/assert";
import { createHash } from "node:crypto";
import { Random } from "../../mod.ts";
import { redisAt } from "../../net/host/fleet/redis_registry.ts";
import { SCRIPTS } from "../../net/host/fleet/scripts.ts";
import { systemClock } from "../../net/host/system_clock.ts";
import {
  KEEP_BUILD_MS,
  LAPSED,
  type Ownership,
  PROMISE_MS,
  type Registry,
} from "../../net/lobby/fleet/registry.ts";
import { RegistryModel } from "../../net/simulator/stores/registry_model.ts";
import { freePort, until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { Redis } from "./redis.ts";

/** Above any clock, so that a new fence is the old one plus 1 on both sides. */
const FENCE = 5e12;
const LONG_MS = 1e7;
const KEYS = ["tally/1/1/7", "tally/2/1/7", "a/b/1/1/7"];
const BUILDS = [1, 2].map((byte) => {
  const bytes = Uint8Array.of(byte, 0, 255);
  return { hash: createHash("sha256").update(bytes).digest("hex"), bytes };
});

type Call = { [C in keyof Registry]: [C, ...Parameters<Registry[C]>] }[keyof Registry];

/** A fleet of its own in Redis, beside a model, which are given the same commands. */
class Pair {
  model = new RegistryModel(() => Date.now());
  readonly real: Registry;
  /** Each command so far, with Redis's answer and the model's. */
  readonly history: [Call, unknown, unknown][] = [];

  readonly #redis: Redis;

  constructor(redis: Redis, secret: string) {
    this.#redis = redis;
    this.real = redisAt(redis.url, secret).dial();
  }

  async call(...call: Call): Promise<unknown> {
    const [command, ...args] = call;
    const [real, model] = await Promise.all([this.real, this.model].map(async (side) => {
      try {
        return comparable(await Reflect.apply((side as Registry)[command], side, args));
      } catch (error) {
        if (!String(error).includes(LAPSED)) throw error;
        return LAPSED;
      }
    }));
    this.history.push([call, real, model]);
    return real;
  }

  /** As if the data had been loaded by another process. */
  async restart(): Promise<void> {
    for (const key of await this.#redis.command<string[]>("KEYS", "*:era")) {
      await this.#redis.command("HSET", key, "run", "another");
    }
    this.model = this.model.snapshot();
    await this.call("register", "s4", record(), { id: "", owned: [], ended: [] });
  }

  assertAgreed(what: string): void {
    this.history.forEach(([call, real, model], i) => {
      assertEquals(model, real, `${what}, command ${i}: ${JSON.stringify([call, real, model])}`);
    });
  }

  [Symbol.dispose](): void {
    this.real.close();
  }
}

/** Without what no one may rely on: the order of a set, and a lease's very millisecond. */
function comparable(answer: unknown): unknown {
  const text = JSON.stringify(answer ?? null, (name, value) => {
    if (name === "nowMs") return undefined;
    if (name === "leftMs") return value > 0;
    if (value instanceof Uint8Array) return value.toHex();
    if (name === "dropped") return value.map(({ match, room }) => `${match} ${room}`).toSorted();
    if (name === "leases") return value.toSorted((a, b) => a.id.localeCompare(b.id));
    return Array.isArray(value) && typeof value[0] === "string" ? value.toSorted() : value;
  });
  return JSON.parse(text);
}

function record(leaseMs = LONG_MS) {
  const game = { name: "tally", version: 1, simulation: 1, checksum: 7 };
  const load = { rooms: 0, sessions: 0, hasRoom: true, openSeats: 0 };
  return { game, publicUrl: "p", peerUrl: "q", isDraining: false, leaseMs, ...load };
}

/** A command that mostly makes sense in the model's present state, so that runs get somewhere. */
function randomCall(random: Random, model: RegistryModel): Call {
  const pick = <T>(...choices: T[]): T => choices[random.int(0, choices.length - 1)];
  const mostly = <T>(usual: T | undefined, other: T): T =>
    random.int(0, 5) > 0 ? usual ?? other : other;
  const server = () => pick("s1", "s2", "s3"), flip = () => pick(true, false);
  const bytes = () => Uint8Array.from({ length: random.int(1, 3) }, () => random.int(0, 255));
  const match = pick("m1", "m2", "m3"), stored = model.matches.get(match);
  const me = mostly(stored?.owner, server()), room = match === "m3" ? "hall" : "den";
  const fence = mostly(stored?.fence, FENCE + random.int(0, 3));
  const of: Ownership = { match, room, fence, needs: pick(...KEYS, KEYS[0], "tally") };
  // A lease that has run out already stands for one that has been waited out.
  const lease = record(mostly(LONG_MS, -LONG_MS)),
    key = pick(...KEYS),
    name = mostly("tally", "a/b");
  const stranded = {
    afterMs: mostly(0, LONG_MS),
    served: KEYS.filter(() => random.int(0, 2) === 0),
  };
  const segment = { of, at: mostly(stored?.bytes, 2), isCheckpoint: flip(), bytes: bytes() };
  const replay = {
    head: bytes(),
    older: pick(bytes(), new Uint8Array(0)),
    tail: bytes(),
    length: 9,
  };
  const query = { room, match: pick(match, undefined), key, opener: pick(server(), undefined) };
  const former = {
    id: pick("", ...["s1", "s2", "s3"].filter((id) => id !== me)),
    owned: pick([of], []),
    ended: mostly([], [{ match, fence, hasMoved: flip(), cause: pick("why", undefined) }]),
  };
  return pick<Call>(
    ["register", me, lease, former],
    ["register", server(), lease, { id: "", owned: [], ended: [] }],
    ["beat", me, lease, { key, name, dismisses: flip() }],
    ["findStranded", name, stranded],
    ["locate", me, query],
    ["locate", server(), query],
    ["create", me, of],
    pick<Call>(["create", me, of], ["revive", me, of]),
    ["claim", server(), match, { key, name, stranded: pick(stranded, undefined) }],
    ["append", me, [segment], flip()],
    ["append", me, [segment, { ...segment, at: segment.at + segment.bytes.length }], true],
    ["rewrite", me, of, replay],
    ["vacate", me, of, flip()],
    pick<Call>(["retire", me, of, pick("why", undefined)], ["standingOf", me, match]),
    pick<Call>(
      ["resign", me],
      ["inscribe", me, [{ match: mostly("m4", match), text: pick("", "{}"), keepMs: LONG_MS }]],
      ["epitaphOf", pick("m4", match)],
      ["keepBuild", pick(...BUILDS).hash],
      ["writeBuild", me, pick(...BUILDS)],
      ["readBuild", pick(...BUILDS).hash],
    ),
  );
}

testWith("redis-server", "the simulator's registry answers as Redis does", async (test) => {
  await using redis = await Redis.start();
  const commands = await redis.monitor();

  await test.step("to any commands", async () => {
    const answered = new Set<string>();
    for (let seed = 1; seed <= 30; seed++) {
      using pair = new Pair(redis, `${seed}`);
      await pair.real.connect();
      const random = new Random(seed), startMs = Date.now();
      for (let i = 0; i < 120; i++) {
        if (i === 80) await pair.restart();
        await pair.call(...randomCall(random, pair.model));
        // From here on, an answer could hang on which side of a millisecond each clock was.
        if (Date.now() - startMs < PROMISE_MS) continue;
        pair.history.pop();
        break;
      }
      pair.assertAgreed(`Seed ${seed}`);
      for (const [[command], real] of pair.history) answered.add(`${command} ${shapeOf(real)}`);
    }
    const rare = [
      "claim claims,fence,isInDoubt,needs,replay,room",
      "findStranded 0",
      "locate cause",
    ];
    assertEquals(rare.filter((it) => !answered.has(it)), []);
  });

  await test.step("and no script touches a key that it has not declared", async () => {
    await redis.command("ECHO", "the end");
    await until("the last command", () => commands.at(-1)!.includes("the end"));
    const scripts = new Set<string>(), undeclared: string[] = [];
    let declared: string[] = [], touches = 0;
    for (const line of commands) {
      const words = Array.from(line.matchAll(/"((?:[^"\\]|\\.)*)"/g), ([, word]) => word);
      if (words[0] === "EVALSHA") {
        scripts.add(words[1]);
        declared = words.slice(3, 3 + Number(words[2]));
      } else if (/^\S+ \[\d+ lua\]/.test(line)) {
        const keys = words.filter((word) => word.startsWith("tickwire:"));
        touches += keys.length;
        if (keys.some((key) => !declared.includes(key))) undeclared.push(line);
      }
    }
    assertEquals([undeclared, scripts.size], [[], Object.keys(SCRIPTS).length]);
    assertGreater(touches, 10_000);
  });

  await test.step("as time passes", async () => {
    using pair = new Pair(redis, "time");
    await pair.real.connect();
    const [key] = KEYS, abilities = { key, name: "tally" }, bytes = Uint8Array.of(1);
    const of = { match: "m", room: "den", fence: FENCE, needs: key };
    const left = { ...of, match: "left" };
    const query = { room: "hall", match: undefined, key, opener: "s" };
    await pair.call("register", "s", record(), { id: "", owned: [of, left], ended: [] });
    for (const it of [of, left]) {
      await pair.call("rewrite", "s", it, { head: bytes, older: bytes, tail: bytes, length: 3 });
    }
    await pair.call("vacate", "s", of, true);
    await pair.call("vacate", "s", left, true);
    await pair.call("claim", "s", "m", abilities);
    await pair.call("locate", "s", query);
    await systemClock.sleep(PROMISE_MS + 100);
    assertEquals(await pair.call("locate", "s", query), {});
    const stranded = { afterMs: PROMISE_MS, served: [] };
    assertEquals(await pair.call("findStranded", "tally", stranded), ["left"]);
    const claimed = { ...of, fence: FENCE + 1 };
    await pair.call("append", "s", [{ of: claimed, at: 3, isCheckpoint: true, bytes }], false);
    await pair.call("vacate", "s", claimed, true);
    assertEquals((await pair.call("claim", "s", "m", abilities) as { claims: number }).claims, 1);
    pair.assertAgreed("In time");
  });

  await test.step("and keeps a build for a while, but gives out none that was altered", async () => {
    await redis.command("FLUSHALL");
    using pair = new Pair(redis, "builds");
    await pair.real.connect();
    const [build] = BUILDS;
    await pair.real.writeBuild("s", build);
    const key = await redis.key(`build:${build.hash}`);
    const leftMs = await redis.command<number>("PTTL", key);
    assertGreater(leftMs, KEEP_BUILD_MS - 60_000);
    await redis.command("APPEND", key, "!");
    assertEquals(await pair.real.readBuild(build.hash), undefined);
  });
});

testWith("redis-server", "a Redis in cluster mode is refused", async () => {
  await using redis = await Redis.start([
    "--cluster-enabled",
    "yes",
    "--cluster-port",
    `${freePort()}`,
  ]);
  using pair = new Pair(redis, "cluster");
  await assertRejects(() => pair.real.connect(), Error, "cluster mode");
});

function shapeOf(answer: unknown): string {
  return typeof answer === "object" && answer ? Object.keys(answer).sort().join() : typeof answer;
}
