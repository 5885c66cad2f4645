// A server takes as many rooms as fit, however fast they are asked for.
import { assert, assertEquals, assertGreater, assertLess } from "@std/assert";
import { encodeJoinRequest } from "../../net/protocol/join.ts";
import { rulesOf } from "../../engine/game/rules.ts";
import { busyServer } from "./workload.ts";

const LIMITED = { maxLoad: 0.85 };
const stepsOf = (costMs) => (call, _role, _tick, thread) => call === "step" && thread.spend(costMs);

/** Asks for rooms all at once, and counts those that are opened. No one comes to them. */
async function rush({ clock, server, game }, count: number, role = 0): Promise<number> {
  const replies = await clock.wait(Promise.all(Array.from({ length: count }, (_, i) => {
    const asked = { game: rulesOf(game).identity, room: `rush${role}-${i}`, settings: { role } };
    return server.join(encodeJoinRequest(asked));
  })));
  for (const reply of replies) assert(!reply.refused || reply.retry, reply.message);
  return replies.filter(({ refused }) => !refused).length;
}

async function missedShare({ clock }, players, during): Promise<number> {
  const sum = (name) => players.reduce((sum, { client }) => sum + client.totals[name], 0);
  const missed = sum("missedInputs"), startMs = clock.now();
  await during();
  await clock.run(3000);
  return (sum("missedInputs") - missed) / (players.length * (clock.now() - startMs) * 0.06);
}

Deno.test("a rush of rooms fills a thread to its limit, and those who play keep their inputs", async () => {
  for (const [ownMs, theirsMs] of [[1, 1], [0.05, 1], [0.05, 3], [0.3, 0.3], [2, 2]]) {
    const scene = await busyServer((call, role, _tick, thread) => {
      if (call === "step") thread.spend(role ? theirsMs : ownMs);
    }, LIMITED);
    const players = [scene.join("ours"), scene.join("ours")], name = `${ownMs}, ${theirsMs} ms`;
    await scene.clock.run(2000);
    let opened = 0;
    const missed = await missedShare(scene, players, async () => opened = await rush(scene, 60, 1));
    const load = (ownMs + opened * theirsMs) * 0.06;
    assert(load > 0.6 && load < 0.9, `${name}: ${opened} rooms`);
    assertLess(missed, 0.02, name);
    assertEquals(scene.faults(), [], name);
  }
});

Deno.test("rooms that start with a cheap countdown are counted at what they will cost", async () => {
  const scene = await busyServer((call, _role, tick, thread) => {
    if (call === "step") thread.spend(tick < 180 ? 0.02 : 1);
  }, LIMITED);
  const player = scene.join("ours");
  await scene.clock.run(5000);
  for (let i = 0; i < 40; i++) {
    scene.server.join(encodeJoinRequest({ game: rulesOf(scene.game).identity, room: `r${i}` }));
    await scene.clock.run(100);
  }
  assertGreater((await scene.rates([player], 6))[0], 59);
  assertEquals(scene.faults(), []);
  assertGreater(scene.shard.rooms.length, 9);
});

Deno.test("an empty server learns what rooms cost before it opens many", async () => {
  for (const costMs of [0.5, 1, 3]) {
    const scene = await busyServer(stepsOf(costMs), LIMITED);
    const load = await rush(scene, 60) * costMs * 0.06;
    assert(load > 0.6 && load < 0.9, `${costMs} ms: ${load}`);
  }
});

Deno.test("a rush of cheap rooms is not refused, at any tick rate", async () => {
  for (const tickRate of [10, 60, 120]) {
    const scene = await busyServer(stepsOf(0.005), { ...LIMITED, tickRate });
    assertEquals(await rush(scene, 100), 100, `${tickRate} Hz`);
  }
});

Deno.test("slow setups are spread out, so that those who play keep their inputs", async () => {
  for (const setupMs of [5, 40, 120]) {
    const scene = await busyServer((call, role, _tick, thread) => {
      if (call === "setup" && role) thread.spend(setupMs);
    }, LIMITED);
    const players = [scene.join("ours"), scene.join("ours")];
    await scene.clock.run(2000);
    const missed = await missedShare(scene, players, async () => {
      assertGreater(await rush(scene, 40, 1), 3);
    });
    assertLess(missed, 0.02, `${setupMs} ms`);
  }
});

Deno.test("a neighbour's late ticks, or its hang, get no room refused", async () => {
  for (const lateMs of [40, 150, 900, Infinity]) {
    let isLate = false;
    const scene = await busyServer((call, role, _tick, thread) => {
      if (call !== "step" || !role || !isLate) return;
      thread.spend(lateMs);
      isLate = false;
    }, LIMITED);
    scene.join("sound"), scene.join("late", 1);
    await scene.clock.run(3000);
    isLate = true;
    for (let i = 0; i < 30; i++) {
      await scene.clock.run(100);
      assert(scene.shard.isAvailable, `${lateMs} ms, ${i}`);
    }
    assertEquals(await rush(scene, 5), 5);
  }
});

Deno.test("a thread that stays short of CPU opens no rooms, until it gets its core back", async () => {
  const scene = await busyServer(stepsOf(4), LIMITED), { clock, thread, shard } = scene;
  scene.join("a"), scene.join("b");
  await clock.run(2000);
  assert(shard.isAvailable);
  for (let i = 0; i < 50; i++) {
    thread.pause(40);
    await clock.run(80);
  }
  assert(!shard.isAvailable);
  await clock.run(1500);
  assert(shard.isAvailable);
});

Deno.test("a saturated thread takes no newcomer into its rooms, but takes its players back", async () => {
  let costMs = 1;
  const scene = await busyServer((...call) => stepsOf(costMs)(...call), LIMITED);
  const { clock, server, game } = scene, player = scene.join("a");
  scene.join("b");
  await clock.run(2000);
  costMs = 7.9;
  await clock.run(2000);
  const ask = (more) =>
    clock.wait(server.join(encodeJoinRequest({ game: rulesOf(game).identity, ...more })));
  assertEquals((await ask({ room: "a" })).refused, "unavailable");
  assertEquals((await ask({ room: "a", spectate: true })).refused, "unavailable");
  assertEquals((await ask({ resume: player.grant.resume })).ticket.seat, 0);
  assertEquals(server.lobby.rooms.map(({ seats }) => seats.size), [1, 1]);
});
