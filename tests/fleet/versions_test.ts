// What becomes of a running match when the game changes under it.
import { assert, assertEquals, assertGreaterOrEqual, assertLess, assertMatch } from "@std/assert";
import { STRANDED_LEASES } from "../../net/lobby/fleet/membership.ts";
import { runners } from "../support/runners.ts";
import { defineTally } from "../record/games/tally.ts";
import patched from "../record/games/tally_patched.ts";
import { buildOf, LEASE_MS, replayOn, roomsOf, Scene } from "./scene.ts";

const WAIT_MS = STRANDED_LEASES * LEASE_MS;

for (
  const [change, game, why] of [
    ["another version", patched, /version 1 of tally, not 2/],
    ["edited rules of the same version", defineTally({ driftTick: 2 }), /ick 2\b/],
  ] as const
) {
  Deno.test(`a lone server with ${change} closes a match whole, once, and says why`, async () => {
    const scene = new Scene("disk"), machine = await scene.start({ build: buildOf(1) });
    const ann = await scene.play("ann");
    machine.kill();
    await scene.start({ game, build: buildOf(2) }, machine);
    await scene.until("the refusal", () => ann.client.closed);
    assertEquals(ann.refusal!.refused, "ended");
    assertMatch(ann.refusal!.message, why);
    await scene.stop(machine);
    await scene.start({ game }, machine);
    assertEquals(scene.logged("restore-failed").length, 1);
    const { isOver, builds } = replayOn(machine);
    assertEquals([isOver, builds], [true, [{ hash: buildOf(1).hash, epoch: 1 }]]);
  });
}

Deno.test("a player who returns two restarts later is still told why the match is over", async () => {
  const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
  ann.peer.pausedUntilMs = Infinity;
  for (const _ of [1, 2]) {
    await scene.stop(machine);
    await scene.start({ game: patched }, machine);
  }
  ann.peer.pausedUntilMs = 0;
  ann.peer.path.send(new Uint8Array(1));
  await scene.until("the refusal", () => ann.client.closed);
  assertMatch(ann.refusal!.message, /^That match is over.*version 1 of tally, not 2/);
});

Deno.test("a match that kills its lone server at every start is given up", async () => {
  const scene = new Scene("disk", { threadDelayMs: 100 }), machine = await scene.start();
  await scene.play("ann");
  for (let starts = 0; starts < 4; starts++) {
    machine.kill();
    machine.start();
    await scene.until("a restore", () => roomsOf(machine).length);
  }
  machine.kill();
  await scene.start({}, machine);
  await scene.clock.run(1000);
  assertMatch(scene.logged("restore-failed")[0].message, /given up/);
  assertEquals([replayOn(machine).isOver, machine.disk!.live.size], [true, 0]);
});

for (const stores of ["disk", "both"] as const) {
  Deno.test(`a start with the wrong game changes nothing, and takes no result (${stores})`, async () => {
    const scene = new Scene(stores), { fleet } = scene, machine = await scene.start();
    const [ann, bob] = [await scene.play("ann"), await scene.play("bob", "hall")];
    fleet.backendDownUntilMs = Infinity;
    await scene.finish(bob);
    ann.peer.up.cutUntilMs = Infinity;
    machine.kill();
    fleet.registry?.restart({ downMs: 0, isEmpty: true });
    fleet.backendDownUntilMs = 0;
    const before = machine.disk!.replays;
    await scene.start({ game: runners }, machine);
    await scene.clock.run(2 * WAIT_MS);
    await scene.stop(machine);
    assertEquals([machine.disk!.replays, machine.disk!.live.size, fleet.reported], [before, 2, []]);
    await scene.start({}, machine);
    await scene.clock.run(3 * LEASE_MS);
    await scene.returnsAfter(ann, () => ann.peer.up.cutUntilMs = 0);
    assertEquals(fleet.reported.map(({ room }) => room), ["hall"]);
  });
}

Deno.test("in a fleet a match waits for its version, and goes on if that comes in time", async () => {
  const scene = new Scene("both"), old = await scene.start(), ann = await scene.play("ann");
  await scene.start({ game: patched });
  await scene.clock.run(WAIT_MS);
  await scene.returnsAfter(ann, async () => {
    old.kill();
    await scene.clock.run(WAIT_MS - LEASE_MS);
    assertMatch(ann.refusal!.message, /waiting for a server of its own version/);
    await scene.start({}, old);
  });
});

for (const edited of [1, 2, 3]) {
  Deno.test(`a busy server with the old rules gets a match that ${edited} idle ones fail`, async () => {
    const scene = new Scene("registry"), old = await scene.start(), ann = await scene.play("ann");
    await scene.start();
    await scene.clock.run(LEASE_MS);
    await scene.play("bob", "hall");
    for (let i = 0; i < edited; i++) await scene.start({ game: defineTally({ driftTick: 2 }) });
    await scene.clock.run(LEASE_MS);
    await scene.returnsAfter(ann, () => old.kill());
    const failures = scene.logged("restore-failed").map(({ url }) => url);
    assert(failures.length > 0 && new Set(failures).size === failures.length, `${failures}`);
  });
}

Deno.test("a match that no server of its version can restore is given up in the end", async () => {
  const scene = new Scene("both"), old = await scene.start(), ann = await scene.play("ann");
  const heir = await scene.start({ game: defineTally({ driftTick: 2 }) });
  old.kill();
  await scene.until("the refusal", () => ann.client.closed, WAIT_MS);
  assertMatch(ann.refusal!.message, /could not restore it: 4 tries in a row/);
  await scene.clock.run(LEASE_MS);
  assert(replayOn(heir).isOver);
});

Deno.test("a match that finished before an upgrade is not called a failure", async () => {
  const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
  const bob = await scene.play("bob");
  ann.peer.up.cutUntilMs = ann.peer.down.cutUntilMs = Infinity;
  await scene.finish(bob);
  await scene.stop(machine);
  await scene.start({ game: patched }, machine);
  ann.peer.up.cutUntilMs = ann.peer.down.cutUntilMs = 0;
  await scene.until("the refusal", () => ann.client.closed);
  assertMatch(ann.refusal!.message, /^That match is over\. It was played with version 1 /);
});

for (const isAnyoneBack of [true, false]) {
  const name = `if it does not, the match is closed whole, with ${
    isAnyoneBack ? "a" : "no"
  } player asking`;
  Deno.test(name, async () => {
    const scene = new Scene("both"), old = await scene.start({ build: buildOf(1) });
    const ann = await scene.play("ann"), heirs = [];
    for (const _ of [1, 2]) heirs.push(await scene.start({ game: patched, build: buildOf(2) }));
    if (!isAnyoneBack) ann.peer.up.cutUntilMs = Infinity;
    old.kill();
    const killedMs = scene.clock.now();
    await scene.until("the end", () => scene.logged("restore-failed").length, 2 * WAIT_MS);
    assertGreaterOrEqual(scene.clock.now() - killedMs, WAIT_MS);
    assertLess(scene.clock.now() - killedMs, WAIT_MS + 3 * LEASE_MS);
    // Any server can say why, not only the one that closed it.
    await scene.clock.run(LEASE_MS);
    const closer = heirs.find(({ disk }) => disk!.replays.size > 0)!;
    closer.kill();
    ann.peer.up.cutUntilMs = 0;
    await scene.until("the refusal", () => ann.client.closed);
    assertMatch(ann.refusal!.message, /^That match is over.*version 1 of tally, not 2/);
    const { isOver, builds } = replayOn(closer);
    assertEquals([isOver, builds.map(({ hash }) => hash)], [true, [buildOf(1).hash]]);
    assert(closer.disk!.builds.has(buildOf(1).hash));
    assertEquals(closer.disk!.live.size, 0);
  });
}

Deno.test("a match is not closed while a server of its version is only too full to take it", async () => {
  const scene = new Scene("registry", { maxRooms: 1 }), old = await scene.start();
  const ann = await scene.play("ann");
  await scene.start();
  await scene.clock.run(LEASE_MS);
  const bob = await scene.play("bob", "hall");
  await scene.start({ game: patched });
  await scene.returnsAfter(ann, async () => {
    old.kill();
    await scene.clock.run(WAIT_MS + 4 * LEASE_MS);
    bob.leave();
  });
});

Deno.test("a player who returns while the match is being closed is not told to update", async () => {
  for (const hasFinished of [false, true]) {
    const scene = new Scene("both"), old = await scene.start(), ann = await scene.play("ann");
    const heir = await scene.start({ game: patched });
    heir.disk!.hungUntilMs = scene.fleet.backendDownUntilMs = Infinity;
    if (hasFinished) ann.client.sendCommand("finish");
    await scene.clock.run(1000);
    old.kill();
    await scene.until("the refusal", () => ann.client.closed, 2 * WAIT_MS);
    assertEquals(ann.refusal!.refused, "ended");
    assertMatch(ann.refusal!.message, hasFinished ? /is over/ : /version 1 of tally, not 2/);
  }
});
