// Each way in which a real Redis can go back in time starts a new era.
import { assertEquals, assertNotEquals, assertRejects } from "@std/assert";
import { redisAt } from "../../net/host/fleet/redis_registry.ts";
import { until } from "../support/processes.ts";
import { testWith } from "../support/programs.ts";
import { Redis } from "./redis.ts";

const game = { name: "tally", version: 1, simulation: 1, checksum: 7 };
const load = { rooms: 0, sessions: 0, hasRoom: true, openSeats: 0 };
const record = { game, publicUrl: "p", peerUrl: "q", isDraining: false, leaseMs: 1e6, ...load };
const NEW = { id: "", owned: [], ended: [] };
const BEAT = { key: "tally/1/1/7", name: "tally", dismisses: true };

async function register(url: string, me: string = crypto.randomUUID(), leaseMs = record.leaseMs) {
  const registry = redisAt(url, "secret").dial();
  await registry.connect();
  const answer = await registry.register(me, { ...record, leaseMs }, NEW);
  return { ...answer, beat: () => registry.beat(me, record, BEAT), close: () => registry.close() };
}

async function eraAt(url: string): Promise<string> {
  const { era, close } = await register(url);
  close();
  return era;
}

for (const isDenied of [false, true]) {
  testWith("redis-server", `a restart is seen ${isDenied ? "without" : "with"} INFO`, async () => {
    const rules = ["on", ">pw", "~*", "+@all", ...isDenied ? ["-@dangerous"] : []];
    await using redis = await Redis.start(["--save", "", "--user", "tw", ...rules]);
    const url = redis.url.replace("//", "//tw:pw@"), eras = new Set<string>();
    for (let starts = 1; starts <= 3; starts++) {
      const servers = await Promise.all([1, 2, 3].map(() => register(url)));
      for (const { era, beat, close, missesFailbacks } of servers) {
        await beat().finally(close);
        eras.add(era);
        assertEquals(missesFailbacks, isDenied);
      }
      assertEquals(eras.add(await eraAt(url)).size, starts);
      if (starts === 1) await redis.command("SAVE");
      await redis.kill();
      await redis.start();
    }
  });
}

testWith("redis-server", "a primary that is demoted and promoted again starts an era", async () => {
  await using redis = await Redis.start();
  await using other = await Redis.start();
  const { era, beat, close } = await register(redis.url);
  using _ = { [Symbol.dispose]: close };
  await redis.command("REPLICAOF", "127.0.0.1", `${other.port}`);
  await assertRejects(beat, Error, "READONLY").then(({ message }) => {
    assertEquals(/[\da-f]{40}/.exec(message), null);
  });
  await redis.command("REPLICAOF", "NO", "ONE");
  await assertRejects(beat);
  assertNotEquals(await eraAt(redis.url), era);
});

testWith(
  "redis-server",
  "no server is dismissed by a Redis that its address has left",
  async () => {
    await using old = await Redis.start();
    await using promoted = await Redis.start();
    using address = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    let primary = old, open = 0;
    (async () => {
      for await (const near of address) {
        open++;
        const far = await Deno.connect({ hostname: "127.0.0.1", port: primary.port });
        Promise.allSettled([near.readable.pipeTo(far.writable), far.readable.pipeTo(near.writable)])
          .then(() => open--);
      }
    })();
    const { beat, close } = await register(`redis://127.0.0.1:${address.addr.port}`);
    const isListed = async (id: string) =>
      await old.command("HEXISTS", await old.key("servers"), id);
    (await register(old.url, "dead", -1)).close();
    await beat();
    (await register(old.url, "moved", -1)).close();
    primary = promoted;
    await assertRejects(beat, Error, "leads to another").finally(close);
    assertEquals([await isListed("dead"), await isListed("moved")], [0, 1]);
    await until("the connections to close", () => open === 0);
  },
);
