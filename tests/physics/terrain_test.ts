import { assert, assertEquals } from "@std/assert";
import { fixed, Random, vector } from "../../mod.ts";
import { box, circle, inFixed, Lab, polygon } from "./lab.ts";
import { draw, EITHER, seeds, sweep } from "./sweep.ts";

const TICKS = 60, ROWS = 10, BALLS = 8;
const WEDGE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]];

function emptyLab({ tickRate, tiles }) {
  return new Lab({ tickRate, bodies: tiles + 100, contacts: 1024, events: 256, joints: 1 });
}

/** A slab of tiles, made in a shuffled order so that neighbours lie far apart in the tables. */
function slab(scene) {
  const lab = emptyLab(scene), { tiles, oneBody } = scene, ground = lab.fix([]);
  const balls = Array.from({ length: BALLS }, (_, i) => {
    const shape = i % 2 ? circle(0.4, { events: true }) : box(0.7);
    return lab.add(shape, [i - 3.8, 1], { velocity: [0, -3], bullet: i === 3 });
  });
  for (let i = 0; i < tiles; i++) {
    const cell = i * 7919 % tiles,
      place = [Math.floor(cell / ROWS) - tiles / ROWS / 2, -cell % ROWS];
    addTile(lab, oneBody && ground, place, i % 5 === 0);
  }
  return { lab, ground, balls };
}

function addTile(lab, ground, [x, y], wedge) {
  const at = ground ? [x, y] : [0, 0];
  const shape = wedge
    ? polygon(WEDGE.map((point) => [point[0] + at[0], point[1] + at[1]]))
    : box(1, 1, { center: at });
  if (ground) lab.physics.shapes.add(ground, inFixed(shape));
  else lab.fix(shape, [x, y]);
}

function editsOf({ bodies, shapes }, shape, oneBody, here, elsewhere) {
  const body = shapes.body(shape), center = oneBody ? here : [0, 0];
  const edits = [
    () => shapes.destroy(shape),
    () => shapes.setEnabled(shape, false),
    () => shapes.setFilter(shape, { category: 2, mask: here[0] & 1 }),
    () => shapes.setGeometry(shape, inFixed(box(0.9, 0.9, { center, angle: here[0] & 1 }))),
    () => shapes.setFriction(shape, fixed(0.1)),
    () => shapes.setRestitution(shape, fixed(0.8)),
    () => shapes.setSurfaceSpeed(shape, fixed(2)),
  ];
  if (oneBody) return [...edits, () => bodies.setPosition(body, vector(0, elsewhere[1] / 50))];
  return [
    ...edits,
    () => bodies.destroy(body),
    () => bodies.setEnabled(body, false),
    () => bodies.setType(body, "dynamic"),
    () => bodies.setPosition(body, vector(...elsewhere)),
    () => bodies.setAngle(body, fixed(elsewhere[0] % 3)),
  ];
}

/** Changes the terrain, steps, and gives all that can be seen. It remembers nothing. */
function playTick(lab, { seed, tiles, oneBody }, { ground, balls }, tick) {
  const { physics } = lab, { bodies, shapes } = physics, random = new Random(seed * 1000 + tick);
  const cell = () => {
    const reach = draw(random, [4, tiles / ROWS / 2]);
    return [random.int(-reach, reach), random.int(-3, 0)];
  };
  const seen = [];
  // Some spells are quiet, so that there are saves between which the terrain is the same.
  for (let edits = tick % 20 < 12 ? random.int(0, 3) : 0; edits > 0; edits--) {
    const found = [], [x, y] = cell();
    physics.overlapPoint(vector(x + 0.3, y - 0.3), found);
    const shape = found.find((shape) => bodies.type(shapes.body(shape)) === "static");
    if (!shape) addTile(lab, oneBody && ground, [x, y], random.int(0, 2) === 0);
    else draw(random, editsOf(physics, shape, oneBody, [x, y], cell()))();
  }
  // Not on every tick, since asking brings the caches up to date.
  if (random.int(0, 1) === 0) {
    const [x] = cell(), found = [];
    seen.push(structuredClone(physics.castRay(vector(x + 0.2, 3), vector(2, -12))));
    physics.overlap({ shape: inFixed(box(9, 4)), position: vector(...cell()) }, found);
    seen.push(found);
  }
  physics.step();
  return JSON.stringify([physics.hash(), seen, balls.map((ball) => lab.read(ball)), lab.events()]);
}

/** What a user may do with a snapshot before restoring it. `spare` has been used for others. */
const HANDLINGS = {
  untouched: (saved) => saved,
  copied: (saved) => ({ words: saved.words.slice() }),
  aliased: (saved) => ({ words: saved.words }),
  overwritten: (saved, spare) => (spare.words.set(saved.words), spare),
  savedAgain(saved, spare, lab) {
    lab.physics.restore(saved);
    return lab.physics.save(spare);
  },
  savedOverWipedWords(saved, spare, lab) {
    lab.physics.restore(saved);
    lab.physics.save(spare).words.fill(0);
    return lab.physics.save(spare);
  },
};

sweep("terrain that is dug, built and moved rolls back to what a straight run gives", {
  cases: 1,
  over: { tickRate: [20, 60], seed: seeds, tiles: [200, 1000, 5000], oneBody: EITHER },
  always: EITHER.map((oneBody) => ({ tickRate: 60, seed: 1, tiles: 1000, oneBody })),
}, (scene) => {
  const { lab, ...cast } = slab(scene), random = new Random(scene.seed);
  const saves = [], hashes = [], reports = [];
  for (let tick = 0; tick < TICKS; tick++) {
    if (tick % 4 === 0) [saves[tick], hashes[tick]] = [lab.physics.save(), lab.physics.hash()];
    reports.push(playTick(lab, scene, cast, tick));
  }
  assert(reports.some((report) => report.includes("begin")), "nothing touched the terrain");
  const other = emptyLab(scene), spares = [lab.physics.save(), other.physics.save()];
  spares.push({ words: spares[0].words.slice() });
  for (let jump = 0; jump < 12; jump++) {
    const from = 4 * random.int(0, TICKS / 4 - 2), how = Object.keys(HANDLINGS)[jump % 6];
    const world = draw(random, [lab, lab, other, undefined]) ?? emptyLab(scene);
    const spare = draw(random, spares), where = `jump ${jump}, to ${from}, ${how}`;
    world.physics.restore(HANDLINGS[how](saves[from], spare, draw(random, [lab, other])));
    assertEquals(world.physics.hash(), hashes[from], `the hash differs at ${where}`);
    for (let tick = from; tick < from + 5; tick++) {
      const same = playTick(world, scene, cast, tick) === reports[tick];
      assert(same, `tick ${tick} differs after ${where}`);
    }
    // A future that never was: the same number of edits as the true one, but other edits.
    playTick(world, { ...scene, seed: scene.seed + 1 }, cast, jump % 12);
    world.physics.save(draw(random, spares));
  }
});

Deno.test("a change to any one tile changes the hash, and undoing it brings the hash back", () => {
  const { lab } = slab({ tickRate: 60, tiles: 2000, oneBody: false }), { physics, bodies } = lab;
  physics.step();
  const before = physics.hash(), all = [...bodies];
  for (let i = 0; i < all.length; i += 13) {
    bodies.setUser(all[i], 1);
    assert(physics.hash() !== before, `body ${i} is not hashed`);
    bodies.setUser(all[i], 0);
    assertEquals(physics.hash(), before);
  }
});
