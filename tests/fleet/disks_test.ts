// What a server does about a disk that is full, or does not answer.
import { assertEquals, assertMatch } from "@std/assert";
import { LEASE_MS, replayOn, roomsOf, Scene } from "./scene.ts";

for (const end of ["finish", "throw"]) {
  Deno.test(`a match that ends on a full disk does not come back (${end})`, async () => {
    for (const exit of ["stop", "kill", "power cut"]) {
      const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
      machine.disk!.fullUntilMs = Infinity;
      ann.client.sendCommand(end);
      await scene.clock.run(1000);
      await (exit === "stop" ? scene.stop(machine) : machine.kill());
      if (exit === "power cut") machine.disk!.cutPower();
      machine.disk!.fullUntilMs = 0;
      await scene.start({}, machine);
      await scene.clock.run(1000);
      assertEquals([roomsOf(machine), machine.disk!.live.size], [[], 0]);
      const told = scene.fleet.reported.map((it) => JSON.stringify(it));
      const logged = scene.logged("result-unstored").map((it) => it.message.replace(/^.*?: /, ""));
      assertEquals([told.length, logged], [end === "finish" ? 1 : 0, told]);
    }
  });
}

Deno.test("a result that the disk takes late is still owed after a restart", async () => {
  const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
  machine.disk!.fullUntilMs = scene.fleet.backendDownUntilMs = Infinity;
  await scene.finish(ann);
  machine.disk!.fullUntilMs = 0;
  await scene.clock.run(2000);
  machine.kill();
  scene.fleet.backendDownUntilMs = 0;
  await scene.start({}, machine);
  await scene.clock.run(1000);
  assertEquals(scene.fleet.reported.map(({ tick }) => tick), [replayOn(machine).result!.tick]);
});

Deno.test("a result waits for a disk that does not answer, and is logged meanwhile", async () => {
  const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
  machine.disk!.hungUntilMs = scene.clock.now() + 10_000;
  await scene.finish(ann);
  await scene.clock.run(1000);
  assertMatch(scene.logged("result-unstored")[0].message, /"id":"ann".*"scores":\[1\]/);
  assertEquals([scene.fleet.offered, machine.server!.store!.report!().waitingResults], [[], 1]);
  await scene.until("the result", () => scene.fleet.reported.length);
});

for (const stores of ["disk", "both"] as const) {
  Deno.test(`new rooms wait for a disk, whether or not a match is writing (${stores})`, async () => {
    for (const trouble of ["fullUntilMs", "hungUntilMs"] as const) {
      for (const isIdle of [true, false]) {
        const scene = new Scene(stores), { disk, server } = await scene.start();
        if (!isIdle) await scene.play("ann");
        disk![trouble] = scene.clock.now() + 12_000;
        await scene.clock.run(8000);
        const bob = scene.fleet.join("bob", { room: "hall" });
        await scene.clock.run(3000);
        assertMatch(bob.refusal!.message, /cannot write to its disk/);
        assertEquals(server!.store!.report!().failing.disk, true);
        await scene.until("a room", () => bob.client.status === "live");
        const { failing, mishaps } = server!.store!.report!();
        assertEquals([failing.disk, mishaps["disk-failed"]], [false, 1]);
      }
    }
  });
}

Deno.test("a fleet opens its rooms where there is space", async () => {
  const scene = new Scene("both"), full = await scene.start(), sound = await scene.start();
  full.disk!.fullUntilMs = Infinity;
  await scene.clock.run(2 * LEASE_MS);
  for (const room of ["a", "b", "c"]) await scene.play(room, room);
  assertEquals([roomsOf(full).length, roomsOf(sound).length], [0, 3]);
});

Deno.test("a server that starts on a full disk restores its matches when there is space", async () => {
  const scene = new Scene("disk"), machine = await scene.start(), ann = await scene.play("ann");
  await scene.returnsAfter(ann, async () => {
    machine.kill();
    machine.disk!.fullUntilMs = scene.clock.now() + 15_000;
    await scene.start({}, machine);
    await scene.clock.run(8000);
    assertMatch(ann.refusal!.message, /waits for the server's disk/);
  });
});
