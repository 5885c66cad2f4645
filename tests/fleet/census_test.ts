// What a server's disk is trusted with, once its registry has forgotten.
import { assertEquals } from "@std/assert";
import { LEASE_MS, replayOn, roomsOf, Scene } from "./scene.ts";

async function withAnn(peers: number) {
  const scene = new Scene("both"), owner = await scene.start(), ann = await scene.play("ann");
  const others = [];
  while (others.length < peers) others.push(await scene.start());
  await scene.clock.run(LEASE_MS);
  return { scene, owner, others, ann, registry: scene.fleet.registry! };
}

Deno.test("the only server brings its matches through a reboot with its registry", async () => {
  for (const isEmpty of [false, true]) {
    for (const isClean of [false, true]) {
      const { scene, owner, ann, registry } = await withAnn(0);
      for (const _ of [1, 2]) {
        await scene.returnsAfter(ann, async () => {
          await (isClean ? scene.stop(owner, 0) : owner.kill());
          registry.restart({ downMs: 0, isEmpty });
          await scene.start({}, owner);
        });
        await scene.clock.run(LEASE_MS);
      }
      await scene.finish(ann);
      assertEquals(scene.fleet.reported.map(({ tick }) => tick), [replayOn(owner).result!.tick]);
      assertEquals(scene.logged("match-lost"), []);
    }
  }
});

Deno.test("a result that only a disk has is reported if every peer can speak for it", async () => {
  for (const peers of [0, 1, 2]) {
    const { scene, owner, ann, registry } = await withAnn(peers);
    registry.readOnlyUntilMs = Infinity;
    await scene.finish(ann);
    owner.kill();
    registry.restart({ downMs: 0, isEmpty: true });
    registry.readOnlyUntilMs = 0;
    await scene.start({}, owner);
    await scene.clock.run(3 * LEASE_MS);
    assertEquals([scene.fleet.reported.length, owner.disk!.live.size], [1, 0], `${peers} peers`);
  }
});

Deno.test("a result that was refused its way to the registry yields to its heir's", async () => {
  for (const heir of ["lives", "dies", "restarts", "was a stranger"]) {
    const { scene, owner, others, ann, registry } = await withAnn(1);
    owner.line.cutUntilMs = Infinity;
    if (heir === "was a stranger") others.push(await scene.start());
    const taker = others.at(-1)!;
    if (taker !== others[0]) others[0].server!.store!.drain!(AbortSignal.abort());
    await scene.clock.run(LEASE_MS / 4);
    ann.client.sendCommand("finish");
    await scene.until("a takeover", () => roomsOf(taker).length);
    roomsOf(taker)[0].world.finish();
    await scene.clock.run(5000);
    owner.kill();
    if (heir !== "lives") taker.kill();
    registry.restart({ downMs: 0, isEmpty: true });
    owner.line.cutUntilMs = 0;
    if (heir === "restarts") await scene.start({}, taker);
    await scene.start({}, owner);
    await scene.clock.run(4 * LEASE_MS);
    assertEquals([scene.fleet.offered.length, owner.disk!.live.size], [1, 0], heir);
  }
});

Deno.test("the only server reports nothing that its disk could play again", async () => {
  const { scene, owner, ann } = await withAnn(0);
  owner.disk!.hungUntilMs = scene.clock.now() + 10_000;
  ann.client.sendCommand("finish");
  await scene.clock.run(9000);
  assertEquals(scene.fleet.offered, []);
  await scene.until("the result", () => scene.fleet.reported.length);
});

Deno.test("a server that once had company is not alone after a restart", async () => {
  const { scene, owner, others: [other], ann, registry } = await withAnn(1);
  other.kill();
  await scene.clock.run(20 * LEASE_MS);
  await scene.returnsAfter(ann, () => (owner.kill(), scene.start({}, owner)));
  await scene.clock.run(LEASE_MS);
  owner.kill();
  registry.restart({ downMs: 0, isEmpty: true });
  await scene.start({}, owner);
  await scene.until("the refusal", () => ann.client.closed);
  assertEquals(scene.logged("match-lost").length, 1);
});

Deno.test("a full registry that restarts is told that its matches are whole", async () => {
  const { scene, owner, ann, registry } = await withAnn(1);
  registry.model.maxBytes = 1;
  await scene.clock.run(LEASE_MS);
  registry.restart({ downMs: 0 });
  await scene.clock.run(2 * LEASE_MS);
  await scene.returnsAfter(ann, () => owner.kill());
});

Deno.test("a match that the registry drops is logged and counted once", async () => {
  const { scene, owner, others, registry } = await withAnn(2);
  owner.kill();
  registry.restart({ downMs: 0 });
  await scene.clock.run(4 * LEASE_MS);
  const counts = others.map(({ server }) => server!.store!.report!().mishaps["match-lost"]);
  assertEquals([counts.sort(), scene.logged("match-lost")[0].fields!.room], [[0, 1], "den"]);
});
