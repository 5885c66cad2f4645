import { assert, assertEquals } from "@std/assert";
import { bindings, loadExposed } from "../physics/exposed_engine.ts";
import { Scribbler } from "../physics/scribbler.ts";

const { chance, navigationOf, randomTiles } = await loadExposed("tests/navigation/levels.ts");

Deno.test("no path and no sight depends on what scratch held", () => {
  const legend = { "#": "wall", m: 2, s: "bush", r: 0.5 };
  const paths = navigationOf({ level: { tiles: { rows: randomTiles(1, 40), legend } } });
  paths.obstacles.add({ x: 20, y: 20, radius: 3 });
  const { $search: search, $heuristic: heuristic, $from, $goal, mesh } = paths.terrain.surface(0);
  // Beside the modules' own, all that a search keeps but for the marks of which visit it is on.
  const kept = {
    ...{ funnels: search.funnels, open: search.$open, keys: search.$keys, points: search.$points },
    ...{ $from, $goal, aim: heuristic.$goal, candidate: mesh.$candidate },
  };
  const scribbler = new Scribbler([
    ...bindings.filter(({ name }) => /^navigation\/(?!crowd)/.test(name)),
    { name: "surface kept", get: () => kept },
  ]);
  scribbler.watchClassOf(paths);
  scribbler.watchClassOf(paths.vision());
  const [plain, scribbled] = [[], scribbler.scratch].map((names) =>
    scribbler.play(() => {
      const next = chance(1), place = () => ({ x: next(-1, 41), y: next(-1, 41) });
      for (let i = 0; i < 40; i++) {
        for (const call of ["findPath", "slide", "canWalk", "canSee"]) {
          paths[call](place(), place());
        }
        paths.nearestPoint(place());
        const vision = paths.vision().add(place(), 20);
        vision.sees(place());
        vision.outlines();
      }
    }, names)
  );
  assert(scribbler.scratch.includes("navigation/mesh/walk.ts visited[]"));
  assert(scribbler.scratch.includes("surface kept.funnels.$corners[]"));
  assertEquals(scribbled, plain);
  scribbler.assertConstantsKept();
});
