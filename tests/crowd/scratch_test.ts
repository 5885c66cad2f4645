import { assert, assertEquals } from "@std/assert";
import { bindings, loadExposed } from "../physics/exposed_engine.ts";
import { Scribbler } from "../physics/scribbler.ts";

const { OfflineMatch, siege } = await loadExposed("mod.ts", "tools/determinism/siege.ts");

Deno.test("nothing that a crowd does depends on what scratch held", () => {
  const scribbler = new Scribbler(
    bindings.filter(({ name }) => /^(navigation\/crowd|physics\/collision)/.test(name)),
  );
  scribbler.watchClassOf(new OfflineMatch(siege).world.navigation.crowd);
  const [plain, scribbled] = [[], scribbler.scratch].map((names) => {
    const hashes = [];
    scribbler.play(() => {
      const match = new OfflineMatch(siege, { seed: 2 });
      while (hashes.length < 120) match.step(), hashes.push(match.world.hash());
    }, names);
    return hashes;
  });
  assert(scribbler.scratch.includes("navigation/crowd/workspace.ts work.movers[]"));
  assertEquals(scribbled, plain);
  scribbler.assertConstantsKept();
});
