// Placement, takeovers and handovers on a simulated fleet.
import { assertEquals, assertLess, assertMatch } from "@std/assert";
import { LEASE_MS, replayOn, roomsOf, Scene, scoreOf } from "./scene.ts";

Deno.test("joins that race through three servers get one room for each name, and the rooms are spread", async () => {
  for (let seed = 1; seed <= 5; seed++) {
    const scene = new Scene("registry", { seed }), names = ["a", "b", "c", "d", "e", "f"];
    const machines = [await scene.start(), await scene.start(), await scene.start()];
    await scene.clock.run(LEASE_MS);
    const players = names.flatMap((room) =>
      [0, 1, 2].map((i) => scene.fleet.join(room + i, { room }))
    );
    await scene.until("everyone", () => players.every(({ client }) => client.status === "live"));
    assertEquals(machines.flatMap(roomsOf).map(({ label }) => label.room).sort(), names);
    assertLess(Math.max(...machines.map((it) => roomsOf(it).length)), names.length);
  }
});

Deno.test("a handover loses no tick, at whatever moment it falls", async () => {
  for (let atMs = 0; atMs < 500; atMs += 70) {
    const scene = new Scene("both", { seed: atMs, threadDelayMs: 40 }), first = await scene.start();
    const ann = await scene.play("ann"), heir = await scene.start();
    await scene.clock.run(atMs);
    await scene.returnsAfter(ann, () => scene.stop(first));
    const [[closed], [restored]] = [scene.logged("closed"), scene.logged("restored")];
    assertEquals(restored.fields!.tick, closed.fields!.tick);
    await scene.finish(ann);
    assertEquals([replayOn(heir).result!.result, first.disk!.replays.size], [{ scores: [1] }, 0]);
  }
});

Deno.test("a killed server's rooms are shared out, with less than half a second of play lost", async () => {
  const scene = new Scene("registry"), first = await scene.start(), players = [];
  for (const room of ["a", "b", "c", "d"]) players.push(await scene.play(room, room));
  const heirs = [await scene.start(), await scene.start()];
  const ticks = new Map(roomsOf(first).map(({ label, world }) => [label.id, world.tick]));
  first.kill();
  await scene.until("a takeover", () => scene.logged("restored").length === 4);
  for (const { fields } of scene.logged("restored")) {
    assertLess(ticks.get(`${fields!.match}`)! - Number(fields!.tick), 5);
  }
  assertEquals(heirs.map((it) => roomsOf(it).length > 0), [true, true]);
  await scene.clock.run(5000);
  assertEquals(players.map((it) => [it.client.status, scoreOf(it)]), Array(4).fill(["live", 1]));
});

Deno.test("an owner that is cut off reports nothing, and its players finish on the new one", async () => {
  const scene = new Scene("both"), old = await scene.start(), ann = await scene.play("ann");
  const heir = await scene.start();
  old.line.cutUntilMs = Infinity;
  await scene.until("a takeover", () => roomsOf(heir).length);
  ann.client.sendCommand("finish");
  await scene.until("a false end", () => scene.logged("finished").length);
  await scene.returnsAfter(ann, () => old.line.cutUntilMs = 0);
  assertEquals([scene.logged("fenced").length, scene.fleet.offered], [1, []]);
  await scene.finish(ann);
  assertEquals(scene.fleet.reported.map(({ tick }) => tick), [replayOn(heir).result!.tick]);
  assertEquals(old.disk!.replays.size, 0);
});

for (const stores of ["disk", "registry", "both"] as const) {
  Deno.test(`a match has one result wherever in its ending the server is killed (${stores})`, async () => {
    for (const afterMs of [0, 2, 5, 10, 20, 40, 2990, 3005, 3015, 3030, 3060]) {
      const scene = new Scene(stores, { seed: afterMs }), machine = await scene.start();
      const ann = await scene.play("ann");
      ann.client.sendCommand("finish");
      await scene.until("the finish", () => scene.logged("finished").length);
      await scene.clock.run(afterMs);
      machine.kill();
      await scene.start({}, machine);
      await scene.until("the match", () => ann.client.closed || ann.peer.ticket!.epoch > 1);
      await scene.clock.run(4 * LEASE_MS);
      await scene.finish(ann);
      assertEquals(new Set(scene.fleet.offered.map((it) => JSON.stringify(it))).size, 1);
      if (!machine.disk) continue;
      assertEquals([replayOn(machine).result!.tick, machine.disk.live.size], [
        scene.fleet.offered[0].tick,
        0,
      ]);
    }
  });
}

Deno.test("a match that ends on a full disk stays in the registry until some disk has all of it", async () => {
  const scene = new Scene("both"), machine = await scene.start(), ann = await scene.play("ann");
  machine.disk!.fullUntilMs = Infinity;
  await scene.finish(ann);
  await scene.clock.run(10_000);
  assertMatch(scene.logged("disk-failed")[0].message, /No space/);
  machine.kill();
  machine.disk!.fullUntilMs = 0;
  await scene.start({}, machine);
  await scene.clock.run(4 * LEASE_MS);
  assertEquals(scene.logged("restored"), []);
  assertEquals([replayOn(machine).result!.result, machine.disk!.live.size], [{ scores: [1] }, 0]);
});
