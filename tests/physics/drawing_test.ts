import { assert, assertEquals } from "@std/assert";
import { drawPhysics } from "../../ui/parts/debug_draw.ts";
import { box, circle, Lab } from "./lab.ts";

/** The colour of each line that is drawn, and how many areas are filled. */
function draw(physics, options) {
  const drawn = { strokes: [], fills: 0 };
  const calls = {
    lineWidth: 1,
    stroke: () => drawn.strokes.push(calls.strokeStyle),
    fill: () => drawn.fills++,
  };
  const finite = (...values) => assert(values.flat().every(Number.isFinite));
  drawPhysics(new Proxy(calls, { get: (_, name) => calls[name] ?? finite }), physics, options);
  return drawn;
}

Deno.test("what is switched off is drawn as a faint outline, with its joints, and has no ghost", () => {
  const lab = new Lab(), { physics, bodies } = lab;
  const cart = lab.add([box(1), circle(1)], [0, 0]), load = lab.add(box(1), [3, 0]);
  lab.join("weld", cart, load, { anchor: [1, 0] });
  const { strokes: [solid, , , joint], fills } = draw(physics);
  assertEquals(fills, 3);
  physics.shapes.setEnabled(bodies.shape(cart), false);
  const [, faint] = draw(physics).strokes;
  assertEquals(draw(physics), { strokes: [solid, faint, solid, joint], fills: 2 });
  bodies.setEnabled(load, false);
  assertEquals(draw(physics), { strokes: [solid, faint, faint, faint], fills: 1 });
  assertEquals(new Set([solid, faint, joint]).size, 3);
  assertEquals(draw(physics, { ghost: true }).strokes.length, 1);
});

Deno.test("a joint of every kind is drawn", () => {
  const lab = new Lab(), anchor = [1, 0], axis = [0, 1];
  const kinds = ["distance", "revolute", "prismatic", "weld", "wheel", "drag"];
  for (const kind of kinds) {
    const slides = kind === "prismatic" || kind === "wheel";
    const ends = kind === "distance"
      ? { anchorA: [0, 0], anchorB: anchor }
      : { anchor, ...slides && { axis } };
    lab.join(kind, lab.fix([]), lab.add([], anchor), ends);
  }
  lab.run(0.1);
  assertEquals(draw(lab.physics).strokes.length, kinds.length);
});
