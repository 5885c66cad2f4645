// The files in fixtures/ stand for those that users keep. Never record them again: if this fails,
// mend the reader. A change to how frames are coded needs a new format, and the old one still read.
import { assertEquals, assertMatch, assertThrows } from "@std/assert";
import { identityMismatch, rulesOf } from "../../engine/game/rules.ts";
import arena from "../../games/arena/mod.ts";
import { Replay, ReplayError } from "../../mod.ts";
import { concatBytes, PREAMBLE, readRecords } from "../../net/record/container.ts";
import { jsonRecord, readJson } from "../../net/record/records.ts";
import { factsOf } from "./fixtures/facts.ts";

function fixture(name: string): Uint8Array {
  return Deno.readFileSync(new URL(`./fixtures/${name}`, import.meta.url));
}

for (const name of ["format-1", "format-1-fault"]) {
  Deno.test(`${name}.replay says what it said when it was recorded`, () => {
    const facts = factsOf(fixture(`${name}.replay`));
    const recorded = JSON.parse(new TextDecoder().decode(fixture(`${name}.json`)));
    // A later release may say more.
    for (const key in recorded) assertEquals(facts[key], recorded[key], key);
  });
}

Deno.test("the fixture verifies for as long as the arena and the engine keep their versions", () => {
  const replay = Replay.open(fixture("format-1.replay"));
  const mismatch = identityMismatch(rulesOf(arena).identity, replay.game);
  if (mismatch) assertThrows(() => replay.verify(arena), ReplayError, mismatch);
  else replay.verify(arena);
});

Deno.test("a replay of another simulation version can be read, and says why it cannot be played", () => {
  const file = fixture("format-1.replay"), [{ payload, end }] = readRecords(file);
  const game = { ...rulesOf(arena).identity, simulation: 0 };
  const head = jsonRecord("match", { ...readJson("match", payload), game });
  const older = concatBytes([PREAMBLE, head, file.subarray(end)]);
  assertEquals(factsOf(older).frames, factsOf(file).frames);
  const { message } = assertThrows(() => Replay.open(older).play(arena), ReplayError);
  assertMatch(message, /recorded with simulation version 0, not \d+\. To play it, use/);
});
