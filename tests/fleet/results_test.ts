// A match has one result, whatever befalls its servers, their disks and their registry.
import { assert, assertEquals, assertGreater, assertMatch } from "@std/assert";
import { Random } from "../../mod.ts";
import { AWAITED_LEASES } from "../../net/lobby/fleet/roll_call.ts";
import { Recording } from "../../net/record/recording.ts";
import type { SimulatedMachine } from "../../net/simulator/machine.ts";
import { runners } from "../support/runners.ts";
import { LEASE_MS, type Player, replayOn, roomsOf, Scene, scoreOf } from "./scene.ts";

const FLEETS = ["registry", "both"] as const;
const AWAITED_MS = AWAITED_LEASES * LEASE_MS;

function resultsOf({ fleet }: Scene): string[] {
  return [...new Set(fleet.offered.map((it) => JSON.stringify(it)))];
}

/** Ann has a point on the first of two servers, which know of each other. */
async function twoServers(stores: typeof FLEETS[number]) {
  const scene = new Scene(stores), owner = await scene.start(), ann = await scene.play("ann");
  const other = await scene.start();
  await scene.clock.run(LEASE_MS);
  return { scene, owner, other, ann, registry: scene.fleet.registry! };
}

function unplug({ peer }: Player, untilMs = Infinity): void {
  peer.up.cutUntilMs = peer.down.cutUntilMs = untilMs;
}

/** Any room that runs finishes at once, so that a match which is played twice has two results. */
function finishAll(machines: readonly SimulatedMachine[]): void {
  for (const { world } of machines.flatMap(roomsOf)) world.finish();
}

for (const stores of ["disk", ...FLEETS] as const) {
  Deno.test(`any order of kills, full disks and restarts leaves one result (${stores})`, async () => {
    let reported = 0;
    // Set it to some thousands after a change to the stores.
    const seeds = Number(Deno.env.get("TICKWIRE_TEST_ORDERS") ?? 15);
    for (let seed = 1; seed <= seeds; seed++) {
      await randomOrder(stores, seed).then((count) => reported += count, (cause) => {
        throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
      });
    }
    assertGreater(reported, seeds / 3);
  });
}

/** Gives the number of results: 1, or 0 for a match that was lost. */
async function randomOrder(stores: "disk" | typeof FLEETS[number], seed: number): Promise<number> {
  const scene = new Scene(stores, { seed, leaseMs: 800 }), random = new Random(seed);
  const { fleet, clock } = scene, { registry, machines } = fleet;
  const pick = <T>(choices: readonly T[]): T => choices[random.int(0, choices.length - 1)];
  await scene.start();
  (await scene.play("ann")).kill();
  // Until the first has the second in its census, it would trust its disk as the only server does.
  if (registry) await scene.start().then(() => clock.run(300));
  const snapshots = registry ? [registry.model.snapshot()] : [];
  let isOwed = false;
  for (let step = 0; step < 14; step++) {
    const machine = pick(machines), { disk } = machine, downMs = pick([0, 300, 1500]);
    const toggle = (untilMs: number) => untilMs > 0 ? -Infinity : Infinity;
    const cycle = () => machine.server ? machine.kill() : void machine.start();
    pick([
      ...[cycle, cycle, cycle],
      () => finishAll(machines),
      () => finishAll(machines),
      () => fleet.backendDownUntilMs = toggle(fleet.backendDownUntilMs),
      () => disk && (disk.fullUntilMs = toggle(disk.fullUntilMs)),
      () => disk && (machine.kill(), disk.cutPower()),
      () => registry?.restart({ downMs, isEmpty: true }),
      () => registry?.restart({ downMs, snapshot: pick(snapshots) }),
      () => registry && snapshots.push(registry.model.snapshot()),
    ])();
    await clock.run(random.float() * pick([10, 200, 4000]));
    isOwed ||= resultsOf(scene).length > 0 && machines.some(({ disk }) => {
      return disk?.replays.values().some((file) => new Recording(file).result);
    });
  }
  fleet.backendDownUntilMs = -Infinity;
  for (const machine of machines) {
    if (machine.disk) machine.disk.fullUntilMs = -Infinity;
    if (!machine.server) machine.start();
  }
  for (const _ of [1, 2]) {
    await clock.run(5000);
    finishAll(machines);
  }
  await clock.run(5000);
  const results = resultsOf(scene);
  assert(results.length <= 1, `There are two results: ${results}`);
  assert(!isOwed || fleet.reported.length > 0, "A disk had the result, and it was not reported.");
  for (const { disk } of machines) {
    assertEquals([...disk?.live ?? []], []);
    for (const file of disk?.replays.values() ?? []) {
      const { result, isOver } = new Recording(file);
      if (result || isOver) assertEquals(result?.tick, fleet.offered[0]?.tick);
    }
  }
  return results.length;
}

for (const stores of FLEETS) {
  Deno.test(`a snapshot brings back no match that has ended, whoever lives (${stores})`, async () => {
    for (const fate of ["lives", "dies", "restarts"]) {
      for (const end of ["finish", "throw"]) {
        const { scene, owner, other, ann, registry } = await twoServers(stores);
        const snapshot = registry.model.snapshot();
        ann.client.sendCommand(end);
        await scene.clock.run(5000);
        const replays = owner.disk?.replays, offered = [...scene.fleet.offered];
        if (fate !== "lives") owner.kill();
        registry.restart({ downMs: 500, snapshot });
        if (fate === "restarts") await scene.start({}, owner);
        await scene.clock.run(4 * LEASE_MS);
        assertEquals([scene.logged("restored"), scene.fleet.offered], [[], offered], fate);
        assertEquals([owner.disk?.replays, other.disk?.replays.size ?? 0], [replays, 0], fate);
        assertEquals(registry.model.usedBytes, 0);
        await scene.play("bob");
      }
    }
  });

  Deno.test(`a match is not played on from an old copy that its owner had no time to renew (${stores})`, async () => {
    for (let afterMs = 0; afterMs < 300; afterMs += 60) {
      const { scene, owner, ann, registry } = await twoServers(stores);
      const snapshot = registry.model.snapshot();
      ann.client.sendCommand("finish");
      await scene.until("the result", () => scene.fleet.reported.length);
      registry.restart({ downMs: 0, snapshot });
      await scene.until("the owner", () => scene.logged("redis-recovered")[0]);
      await scene.clock.run(afterMs);
      owner.kill();
      await scene.clock.run(3 * LEASE_MS);
      finishAll(scene.fleet.machines);
      await scene.clock.run(LEASE_MS);
      assertEquals(resultsOf(scene).length, 1);
    }
  });

  Deno.test(`a long outage that takes one server with it costs the other nothing (${stores})`, async () => {
    const { scene, other, ann, registry } = await twoServers(stores);
    other.kill();
    registry.restart({ downMs: 5 * LEASE_MS, isEmpty: true });
    await scene.clock.run(7 * LEASE_MS);
    await scene.finish(ann);
    assertEquals([scene.fleet.reported.length, scene.logged("match-lost")], [1, []]);
  });

  Deno.test(`a paused owner keeps its room's name and its players through an empty registry (${stores})`, async () => {
    for (const pauseMs of [1.5 * LEASE_MS, AWAITED_MS / 2]) {
      const { scene, owner, ann, registry } = await twoServers(stores),
        { match } = ann.peer.ticket!;
      owner.pausedUntilMs = scene.clock.now() + pauseMs;
      registry.restart({ downMs: 200, isEmpty: true });
      await scene.clock.run(1000);
      await scene.start();
      const bob = scene.fleet.join("bob", { room: "den" });
      if (pauseMs > 5 * LEASE_MS) await scene.play("cy", "hall");
      await scene.until("both", () => scoreOf(bob) === 0 && ann.client.status === "live", 40_000);
      assertEquals([ann.peer.ticket!.match, bob.peer.ticket!.match, scoreOf(ann)], [
        match,
        match,
        1,
      ]);
      await scene.finish(ann);
      assertEquals(scene.fleet.reported.length, 1);
    }
  });

  Deno.test(`a deposed owner gets no result from a registry that has forgotten its heir (${stores})`, async () => {
    for (const how of ["paused", "cut off"]) {
      for (const heir of ["lives", "is slow", "dies"]) {
        const { scene, owner, other, ann, registry } = await twoServers(stores);
        // Only another server can tell one that was cut off from one whose registry was down.
        if (how === "cut off" && heir === "dies") await scene.start({ game: runners });
        unplug(ann);
        if (how === "paused") owner.pausedUntilMs = scene.clock.now() + 6 * LEASE_MS;
        else owner.line.cutUntilMs = scene.clock.now() + 6 * LEASE_MS;
        await scene.until("a takeover", () => roomsOf(other).length);
        finishAll([other]);
        await scene.clock.run(2 * LEASE_MS);
        finishAll([owner]);
        if (heir === "dies") other.kill();
        if (heir === "is slow") {
          other.pausedUntilMs = scene.clock.now() + (how === "paused" ? 6 : 2) * LEASE_MS;
        }
        registry.restart({ downMs: 200, isEmpty: true });
        await scene.clock.run(AWAITED_MS + 5 * LEASE_MS);
        const facts = [resultsOf(scene).length, owner.disk?.replays.size ?? 0];
        assertEquals(facts, [1, 0], `It was ${how}, and its heir ${heir}.`);
      }
    }
  });

  Deno.test(`a full registry opens no room, takes results, and so drains (${stores})`, async () => {
    for (const isKilled of [false, true]) {
      const { scene, owner, other, ann, registry } = await twoServers(stores);
      registry.model.maxBytes = 1;
      await scene.clock.run(LEASE_MS);
      const usedBytes = registry.model.usedBytes, bob = scene.fleet.join("bob", { room: "hall" });
      await scene.clock.run(3000);
      assertMatch(bob.refusal!.message, /Redis is full/);
      assertEquals(registry.model.usedBytes, usedBytes);
      if (isKilled) await scene.returnsAfter(ann, () => owner.kill());
      await scene.finish(ann);
      await scene.until("a room", () => bob.client.status === "live");
      assertEquals([
        scene.fleet.reported.length,
        other.server!.store!.report!().mishaps["redis-full"] > 0,
      ], [1, true]);
    }
  });
}

Deno.test("a result that came while the registry was dead is reported by the next process", async () => {
  for (const end of ["kill", "stop"] as const) {
    const { scene, owner, ann, registry } = await twoServers("both");
    registry.restart({ downMs: 15_000, isEmpty: true });
    await scene.finish(ann);
    await (end === "kill" ? owner.kill() : scene.stop(owner, 0));
    await scene.clock.run(15_000);
    await scene.start({}, owner);
    await scene.until("the result", () => scene.fleet.reported.length);
    await scene.clock.run(LEASE_MS);
    assertEquals([replayOn(owner).result!.tick, owner.disk!.live.size], [
      scene.fleet.reported[0].tick,
      0,
    ]);
  }
});

Deno.test("a result from the disk is not held up by a snapshot of its match's earlier self", async () => {
  const { scene, owner, ann, registry } = await twoServers("both"), { fleet } = scene;
  const snapshot = registry.model.snapshot();
  fleet.backendDownUntilMs = Infinity;
  await scene.finish(ann);
  owner.kill();
  registry.restart({ downMs: 0, isEmpty: true });
  await scene.start({}, owner);
  await scene.clock.run(2 * LEASE_MS);
  registry.restart({ downMs: 0, snapshot });
  fleet.backendDownUntilMs = scene.clock.now() + LEASE_MS;
  await scene.clock.run(3 * LEASE_MS);
  assertEquals([fleet.reported.length, owner.disk!.live.size, registry.model.usedBytes], [1, 0, 0]);
});

Deno.test("a result that the registry never took is only logged, once another may have been", async () => {
  const { scene, owner, other, ann, registry } = await twoServers("both");
  registry.readOnlyUntilMs = Infinity;
  await scene.finish(ann);
  owner.kill();
  registry.readOnlyUntilMs = 0;
  await scene.until("a takeover", () => roomsOf(other).length);
  finishAll([other]);
  await scene.clock.run(5000);
  other.kill();
  registry.restart({ downMs: 0, isEmpty: true });
  await scene.start({}, owner);
  await scene.clock.run(3 * LEASE_MS);
  assertEquals([resultsOf(scene).length, owner.disk!.replays.size], [1, 0]);
  assertMatch(
    scene.logged("result-unstored").at(-1)!.message,
    /forgotten.*"id":"ann".*"scores":\[1\]/,
  );
});

Deno.test("a server does not play on a match that has faulted on its own disk", async () => {
  const scene = new Scene("both"), owner = await scene.start(), ann = await scene.play("ann");
  owner.line.cutUntilMs = Infinity;
  owner.line.isCutSilently = true;
  ann.client.sendCommand("throw");
  await scene.clock.run(1000);
  owner.kill();
  owner.line.cutUntilMs = 0;
  await scene.start({}, owner);
  await scene.clock.run(4 * LEASE_MS);
  assertEquals([scene.logged("restored"), owner.disk!.live.size], [[], 0]);
  assert(new Recording([...owner.disk!.replays.values()][0]).fault);
});

Deno.test("a match that loses its server and its registry together is lost, and says so", async () => {
  const { scene, owner, ann, registry } = await twoServers("both");
  owner.kill();
  registry.restart({ downMs: 0 });
  await scene.start({}, owner);
  await scene.until("the refusal", () => ann.client.closed);
  assertEquals([ann.refusal!.refused, scene.logged("match-lost").length], ["ended", 1]);
});

Deno.test("a server is ready only while its registry would take a match", async () => {
  const { scene, owner, registry } = await twoServers("registry"), { lobby, store } = owner.server!;
  const upsets = [
    () => registry.restart({ downMs: 6000 }),
    () => registry.readOnlyUntilMs = scene.clock.now() + 6000,
    () => registry.hungUntilMs = scene.clock.now() + 6000,
  ];
  for (const upset of upsets) {
    upset();
    await scene.clock.run(3000);
    assertMatch(lobby.refusalToOpen!.message, /Redis/);
    assertEquals(store!.report!().failing, { redis: true });
    await scene.clock.run(6000);
    assertEquals([lobby.refusalToOpen, store!.report!().failing], [undefined, { redis: false }]);
  }
});
