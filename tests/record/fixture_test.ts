// The files in fixtures/ stand for those that users keep. Never record them again: if this fails,
// mend the reader. A change to how frames are coded needs a new format, and the old one still read.
// Nothing here depends on today's games or simulation, so no new version can excuse a file.
import { assert, assertEquals, assertMatch, assertRejects, assertThrows } from "@std/assert";
import { pathToFileURL } from "node:url";
import { rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import { playReplay } from "../../host.ts";
import { Replay, ReplayError } from "../../mod.ts";
import { concatBytes, PREAMBLE, readRecords } from "../../net/record/container.ts";
import { examine } from "../../net/record/examiner.ts";
import { jsonRecord, readJson } from "../../net/record/records.ts";
import { loadPinned } from "../../ui/host/release_1/pinned.ts";
import { redirect } from "../../ui/host/release_1/redirect.ts";
import { loadRedirected, loadSample } from "../../ui/host/release_1/replayer.ts";
import { ROOT, runTask } from "../support/processes.ts";
import { scratchFolder } from "../support/scratch.ts";
import { factsOf } from "./fixtures/facts.ts";
import { fixturePath, writeMarbles } from "./marbles.ts";

function fixture(name: string): Uint8Array {
  return Deno.readFileSync(fixturePath(name));
}

/** Plays to the end, and holds each world to the hash in the file. */
function playThrough(playback, file: Uint8Array): void {
  for (const { tick, hash } of Replay.open(file).frames()) {
    assert(playback.step());
    assertEquals([playback.world.tick, playback.world.hash()], [tick, hash]);
  }
  assert(playback.world.tick > 0 && !playback.step());
}

for (const name of ["format-1", "format-1-fault"]) {
  Deno.test(`${name}.replay says what it said when it was recorded`, () => {
    const facts = factsOf(fixture(`${name}.replay`));
    const recorded = JSON.parse(new TextDecoder().decode(fixture(`${name}.json`)));
    // A later release may say more.
    for (const key in recorded) assertEquals(facts[key], recorded[key], key);
  });
}

for (const name of ["format-1", "release-1/arena", "release-1/football"]) {
  Deno.test(`${name}.replay verifies and plays, with no game given`, async () => {
    const file = fixture(`${name}.replay`), { replayer } = await loadSample(Replay.open(file).game);
    const examiner = examine(replayer, file),
      { tick, world, inputs } = await examiner.describe(200);
    assertEquals(await examiner.verify(0), undefined);
    assert(tick === 200 && inputs.length > 0 && Object.keys(world.physics.bodies).length > 0);
    assertEquals((await examiner.words(200))["world.tick"], 200);
    playThrough(await playReplay(file), file);
  });
}

Deno.test("an author's file of release 1 plays from a source whose checkout is gone", async () => {
  using folder = scratchFolder();
  const game = writeMarbles(folder.path, {
    'from "tickwire";':
      `from "../gone/mod.ts"; import { ONE } from "../gone/engine/math/fixed.ts";`,
    "ONE = fixed(1), ": "",
  });
  const file = fixture("release-1/marbles.replay");
  await assertRejects(() => playReplay(file), ReplayError, "names no build");
  playThrough(await playReplay(file, { game }), file);
});

Deno.test("on release 1's engine, a step that throws does not verify, and its line is named", async () => {
  using folder = scratchFolder();
  const game = writeMarbles(folder.path, { "physics.step();": "loseMarbles();" });
  const { replayer } = await loadRedirected(pathToFileURL(game).href);
  const verified = examine(replayer, fixture("release-1/marbles.replay")).verify(0);
  const { tick, cause } = await assertRejects(() => verified, ReplayError, "marbles are lost");
  assertEquals(tick, 1);
  assertMatch(cause.stack, /at loseMarbles .*game\.ts:4\d:/);
});

Deno.test("every spelling of Tickwire leads to release 1, and no other import does", async () => {
  using folder = scratchFolder();
  const pinned = await loadPinned(), importer = `${pathToFileURL(folder.path)}/game.ts`;
  const root = pathToFileURL(ROOT).href;
  for (const name of ["mod.ts", "browser.ts"]) Deno.writeTextFileSync(`${folder.path}/${name}`, "");
  const expected = {
    "tickwire": "mod.ts",
    "@tickwire/tickwire/browser": "browser.ts",
    "jsr:@tickwire/tickwire@^0.1.0": "mod.ts",
    "npm:tickwire@0.1.0/testing": "testing.ts",
    "https://example.com/tickwire/v0.1.0/mod.ts": "mod.ts",
    "./node_modules/tickwire/dist/engine/math/fx.js": "engine/math/fx.ts",
    "../moved/games/arena/mod.ts": "games/arena/mod.ts",
    "/moved/mod": "mod.ts",
    [`${ROOT}mod.ts`]: "mod.ts",
    [`${root}net/browser/parts/stage.ts`]: "net/browser/parts/stage.ts",
    [`${root}games/arena/mod.ts`]: undefined,
    "./mod.ts": undefined,
    "./browser.ts": undefined,
    "https://example.com/vectors/mod.ts": undefined,
  };
  for (const path of Object.keys(pinned.modules).filter((it) => !it.startsWith("games/"))) {
    expected[root + path] = expected[`../moved/${path}`] = path;
  }
  for (const [specifier, path] of Object.entries(expected)) {
    assertEquals(
      /^release-1:(.*)/.exec(redirect(specifier, importer, pinned))?.[1],
      path,
      specifier,
    );
  }
});

Deno.test("a build of format 1 still verifies, shows and plays its replay", async () => {
  const path = fixturePath("build-1/marbles.replay");
  const [verified, shown] = await Promise.all([
    runTask("replay", ["verify", path]),
    runTask("replay", ["show", path, "--tick", 30, "--json"]),
  ]);
  assertMatch(verified.stdout, /every hash agrees, over [1-9]\d+ ticks/);
  const described = JSON.parse(shown.stdout);
  const recorded = JSON.parse(Deno.readTextFileSync(fixturePath("build-1/tick-30.json")));
  for (const key in recorded) assertEquals(described[key], recorded[key], key);
  playThrough(await playReplay(path), fixture("build-1/marbles.replay"));
});

Deno.test("a replay of another simulation version can be read, and names the call that plays it", () => {
  const file = fixture("format-1.replay"), [{ payload, end }] = readRecords(file);
  const game = { ...rulesOf(arena).identity, simulation: 0 };
  const head = jsonRecord("match", { ...readJson("match", payload), game });
  const older = concatBytes([PREAMBLE, head, file.subarray(end)]);
  assertEquals(factsOf(older).frames, factsOf(file).frames);
  const { message } = assertThrows(() => Replay.open(older).play(arena), ReplayError);
  assertMatch(
    message,
    /recorded with simulation version 0, not \d+\. To play it, use .*playReplay/,
  );
});
