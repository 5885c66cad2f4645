import { assert, assertEquals } from "@std/assert";
import { reportOf } from "../../cli/bot/report.ts";
import { Strain } from "../../cli/bot/strain.ts";
import { countCause, Tally } from "../../cli/bot/tally.ts";

function blamed(code: string, ...spells: [lagMs: number, forMs: number][]) {
  const strain = new Strain();
  for (const [lagMs, forMs] of spells) {
    for (let ms = 0; ms < forMs; ms += lagMs) strain.add(lagMs, lagMs);
  }
  return strain.blame({ code, message: "" }).code;
}

Deno.test("a bot's timeout is laid to the tester only while that is late", () => {
  for (const lagMs of [40, 300, 3000]) {
    assertEquals(blamed("silent", [4, 5000], [lagMs, 2000]), "tester");
    assertEquals(blamed("silent", [lagMs, 5000], [4, 5000]), "silent");
    assertEquals(blamed("full", [lagMs, 5000]), "full");
  }
  assertEquals(blamed("silent", [4, 5000], [300, 300]), "silent");
});

Deno.test("a tester that was swamped before any bot was measured is still too slow", () => {
  const tally = new Tally();
  countCause(tally.failures, { code: "tester", message: "" });
  assert(reportOf({ bots: 1, seed: 1 }, tally).tester.tooSlow);
});
