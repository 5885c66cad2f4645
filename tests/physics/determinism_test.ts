import { assertEquals, assertStringIncludes } from "@std/assert";
import expected from "../../tools/determinism/expected.json" with { type: "json" };
import { playScenes } from "../../tools/determinism/scenes.ts";
import { objection, VERSION } from "../../tools/determinism/verdict.ts";

Deno.test("the scenes give the hashes that are committed for this simulation version", () => {
  assertEquals(objection(playScenes(), VERSION, expected, false), undefined);
});

Deno.test("a changed result can be recorded only under a new version", () => {
  const before = { simulationVersion: 1, hashes: { pile: "aa" } };
  for (const updating of [false, true]) {
    assertStringIncludes(
      objection({ pile: "bb" }, 1, before, updating),
      "raise the version",
    );
  }
  assertStringIncludes(objection({ pile: "bb" }, 2, before, false), "--update");
  assertEquals(objection({ pile: "bb" }, 2, before, true), undefined);
  assertStringIncludes(objection({}, 1, before, false), "pile");
  assertEquals(objection({ pile: "aa", added: "cc" }, 1, before, true), undefined);
});
