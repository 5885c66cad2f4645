// Each replay names the builds that ran it, and lies beside them.
import { assert, assertEquals, assertLess } from "@std/assert";
import { createHash } from "node:crypto";
import { DataDirectory } from "../../net/host/journal/data_directory.ts";
import { SavedReplay } from "../../net/lobby/matches/saved_replay.ts";
import { buildChunk } from "../../net/record/build.ts";
import { concatBytes } from "../../net/record/container.ts";
import { Recording } from "../../net/record/recording.ts";
import type { SimulatedMachine } from "../../net/simulator/machine.ts";
import tally from "../record/games/tally.ts";
import { Recorded } from "../record/support.ts";
import { scratchFolder } from "../support/scratch.ts";
import { buildOf, LEASE_MS, replayOn, Scene } from "./scene.ts";

/** The digit of each build that a machine's replay names, all of which must be on its disk. */
function namedOn(machine: SimulatedMachine): number[] {
  return replayOn(machine).builds.map(({ hash }) => machine.disk!.builds.get(hash)!.bytes[0]);
}

for (const stores of ["disk", "both"] as const) {
  Deno.test(`a replay names a build that comes before, during or after its match (${stores})`, async () => {
    const scene = new Scene(stores), machine = await scene.start();
    await scene.finish(await scene.play("ann"));
    const closedMs = scene.clock.now() - LEASE_MS;
    const aroundTheClose = [-200, -100, -60, -40, -20, -10, 0, 10, 30].map((ms) => closedMs + ms);
    for (const bundleMs of [0, 1000, ...aroundTheClose, 20_000]) {
      const scene = new Scene(stores), machine = await scene.start({ build: buildOf(1), bundleMs });
      await scene.finish(await scene.play("ann"));
      await scene.clock.run(Math.max(bundleMs + 1000 - scene.clock.now(), 0));
      assertEquals([bundleMs, namedOn(machine), scene.logged("redis-failed")], [bundleMs, [1], []]);
    }
    assertEquals(namedOn(machine), []);
  });

  Deno.test(`a stop waits for a build that is coming, but not for ever (${stores})`, async () => {
    for (const [bundleMs, named] of [[6000, [1]], [600_000, []]] as const) {
      const scene = new Scene(stores), machine = await scene.start({ build: buildOf(1), bundleMs });
      await scene.play("ann");
      await scene.stop(machine, 0);
      assertEquals(namedOn(machine), [...named]);
      assertLess(scene.clock.now(), 15_000);
    }
  });
}

Deno.test("a stop does not wait for a build that no replay needs", async () => {
  const scene = new Scene("disk");
  await scene.stop(await scene.start({ build: buildOf(1), bundleMs: 6000 }));
  assertLess(scene.clock.now(), 1000);
});

Deno.test("no replay names a build until the disk has taken it", async () => {
  const scene = new Scene("both"), machine = scene.fleet.addMachine();
  machine.disk!.fullUntilMs = 5000;
  await scene.start({ build: buildOf(1) }, machine);
  await scene.play("ann");
  const isNamed = () =>
    machine.disk!.replays.values().some((it) => new Recording(it).builds.length);
  await scene.until("the name", isNamed);
  assertEquals([namedOn(machine), scene.logged("build-unwritten").length], [[1], 1]);
});

Deno.test("a restored match names the build of each epoch", async () => {
  const scene = new Scene("disk"), machine = await scene.start({ build: buildOf(1) });
  const ann = await scene.play("ann");
  for (const digit of [2, 2, 1]) {
    await scene.returnsAfter(
      ann,
      () => (machine.kill(), scene.start({ build: buildOf(digit) }, machine)),
    );
    await scene.clock.run(11_000);
  }
  assertEquals([namedOn(machine), replayOn(machine).builds.map(({ epoch }) => epoch)], [[1, 2, 1], [
    1,
    2,
    4,
  ]]);
});

Deno.test("a lone server's rooms play on while its stop waits for the build", async () => {
  const scene = new Scene("disk"),
    machine = await scene.start({ build: buildOf(1), bundleMs: 7000 });
  const ann = await scene.play("ann"), { tick } = ann.client.confirmed!;
  await scene.stop(machine);
  assert(replayOn(machine).lastTick > tick + 40 && ann.client.confirmed!.tick > tick + 40);
  assertEquals(namedOn(machine), [1]);
});

Deno.test("a match's builds follow it through a kill, an empty registry and a handover", async () => {
  const scene = new Scene("both"), first = await scene.start({ build: buildOf(1) });
  const ann = await scene.play("ann"),
    second = await scene.start({ build: buildOf(2), bundleMs: 10_000 });
  await scene.returnsAfter(ann, () => first.kill());
  scene.fleet.registry!.restart({ downMs: 100, isEmpty: true });
  const third = await scene.start({ build: buildOf(3) });
  await scene.returnsAfter(ann, () => scene.stop(second));
  await scene.finish(ann);
  assertEquals(namedOn(third), [1, 2, 3]);
  assertEquals(await scene.clock.wait(third.server!.store!.readBuild(buildOf(1).hash)), buildOf(1));
});

Deno.test("a registry that came back empty has a match's builds before it has the match", async () => {
  const scene = new Scene("both"), first = await scene.start({ build: buildOf(1) });
  const ann = await scene.play("ann"), second = await scene.start({ build: buildOf(2) });
  await scene.returnsAfter(ann, () => first.kill());
  await scene.clock.run(1000);
  const registry = scene.fleet.registry!;
  second.disk!.maxDelayMs = 900;
  registry.restart({ downMs: 100, isEmpty: true });
  const hasAll = () => [...registry.model.builds].length === 2;
  await scene.until("the builds", () => {
    assert(hasAll() || [...registry.model.matches].every(([, { head }]) => !head));
    return hasAll();
  });
});

Deno.test("a replay's builds outlast the loss of all before its newest checkpoint", async () => {
  const scene = new Scene("disk"), machine = await scene.start({ build: buildOf(1) });
  const ann = await scene.play("ann");
  await scene.returnsAfter(
    ann,
    () => (machine.kill(), scene.start({ build: buildOf(2) }, machine)),
  );
  await scene.clock.run(25_000);
  const [[match, file]] = machine.disk!.replays, { head, tail } = new SavedReplay(match, file);
  const { gaps, builds } = new Recording(concatBytes([head, tail]));
  assertEquals([gaps.length, builds.length, builds], [1, 2, replayOn(machine).builds]);
});

Deno.test("they outlast abridging too, in a file that was cut just after a checkpoint", () => {
  const { chunks } = new Recorded(tally).run(11), build = { hash: buildOf(1).hash, epoch: 1 };
  const cut = chunks.slice(0, chunks.findLastIndex((chunk) => chunk.isCheckpoint) + 1);
  const file = concatBytes(cut.toSpliced(5, 0, buildChunk(build)).map(({ bytes }) => bytes));
  assertEquals(new SavedReplay("match-1", file).recording.builds, [build]);
});

Deno.test("a build is stored once, an altered one is replaced, and none is given out", async () => {
  using data = scratchFolder();
  const directory = await DataDirectory.open(data.path),
    bytes = new TextEncoder().encode("export {}");
  using _locked = { [Symbol.dispose]: () => directory.close() };
  const build = { hash: createHash("sha256").update(bytes).digest("hex"), bytes };
  const path = `${data.path}/builds/${build.hash}.js`;
  await directory.writeBuild(build);
  const { ino } = Deno.statSync(path);
  await directory.writeBuild(build);
  assertEquals([Deno.statSync(path).ino, await directory.readBuild(build.hash)], [ino, build]);
  for (const altered of [bytes.subarray(0, 0), bytes.subarray(0, -1), bytes.with(0, 0)]) {
    Deno.writeFileSync(path, altered);
    assertEquals(await directory.readBuild(build.hash), undefined);
    await directory.writeBuild(build);
    assertEquals(Deno.readFileSync(path), bytes);
  }
  assertEquals([...Deno.readDirSync(`${data.path}/builds`)].length, 1);
  assertEquals(await directory.readBuild(`../builds/${build.hash}`), undefined);
});
