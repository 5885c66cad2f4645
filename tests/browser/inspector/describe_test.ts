// A tick as plain data, and the outline that the inspector makes of it.
import { assert, assertEquals } from "@std/assert";
import fc from "fast-check";
import { defineGame, field, fixed, input, OfflineMatch, table, vector } from "../../../mod.ts";
import { describeTick, describeWorld } from "../../../net/record/inspect.ts";
import { areEqual, compareTrees } from "../../../net/record/tree.ts";
import { outline, summarize } from "../../../ui/inspector/outline.ts";
import depot, { CRATES } from "./depot.ts";

function start() {
  const match = new OfflineMatch(depot), player = match.addPlayer({ name: "Ann" });
  match.step(2);
  return { match, player };
}

function linesOf(versions, choices = {}) {
  const { value } = versions, defaults = { folds: new Map(), search: "", onlyDifferences: false };
  return outline({ before: value, predicted: value, ...versions }, { ...defaults, ...choices });
}

Deno.test("a tick is described in real units, as plain JSON", () => {
  const { match, player } = start();
  player.setInput({ push: -1, aim: Math.PI / 2, gear: 3, ring: true });
  player.sendCommand("<b>é</b>");
  const events = [];
  match.on("event", (event) => events.push(event));
  match.step();
  const tick = describeTick({ world: match.world, previous: match.previous, events }, field);
  const { crates, cartBody, ...state } = tick.world.state;
  const note = { text: "<b>é</b>", about: "state.crates[7]" };

  assertEquals(JSON.parse(JSON.stringify(tick)), tick);
  assertEquals(crates[999], { at: { x: 999, y: -1.5 }, weight: 0.35 });
  assertEquals(state, { notes: { 0: note }, travel: -0.0625, rings: 1, shift: "day", open: false });
  const [[handle, body]] = Object.entries(tick.world.physics.bodies);
  assertEquals([cartBody, body.position], [`physics.bodies[${handle}]`, { x: 1, y: 2 }]);
  assertEquals(tick.changes, [
    { path: "state.notes[0]", after: note },
    { path: "state.travel", before: 0, after: -0.0625 },
    { path: "state.rings", before: 0, after: 1 },
  ]);
  const played = { push: -1, aim: 1.57079, gear: 3, ring: { down: true, presses: 1 } };
  assertEquals(tick.inputs, [{ seat: 0, name: "Ann", missed: false, input: played }]);
  assertEquals(tick.events, [{ type: "rang", key: 0, data: { seat: 0, at: { x: 0.25, y: 4 } } }]);

  player.setInput({ push: 0 });
  player.sendCommand("");
  match.step();
  assertEquals(describeTick(match, field).changes, [{ path: "state.notes[0]", before: note }]);
});

Deno.test("a body or a shape is marked only while it is switched off", () => {
  const { world } = start().match, { bodies, shapes } = world.physics;
  const body = world.state.cartBody, shape = bodies.shape(body);
  const marks = () => {
    const { physics } = describeWorld(world, field);
    return [physics.bodies[body].enabled, physics.shapes[shape].enabled];
  };
  assertEquals(marks(), [undefined, undefined]);
  bodies.setEnabled(body, false);
  assertEquals(marks(), [false, undefined]);
  shapes.setEnabled(shape, false);
  assertEquals(marks(), [false, false]);
});

Deno.test("a wheel and a drag are described as other joints are", () => {
  const { world } = start().match, { bodies, joints } = world.physics;
  const ends = { bodyA: bodies.create({ type: "static" }), bodyB: world.state.cartBody };
  const anchor = vector(1, 2);
  for (const [type, position] of [["drag", 5], ["wheel", 0]]) {
    const joint = joints.create({ type, ...ends, anchor, target: vector(4, 6), axis: anchor });
    const described = describeWorld(world, field).physics.joints[joint];
    assertEquals([described.type, described.position], [type, position]);
    assertEquals(described.anchorB, { x: 1, y: 2 });
    joints.destroy(joint);
  }
});

Deno.test("every fixed-point number is shown as a decimal that gives it back", () => {
  const game = defineGame({
    ...{ name: "one", version: 1, maxPlayers: 1, input: { act: input.button() }, step() {} },
    state: { value: field.fixed },
  });
  const { world } = new OfflineMatch(game);
  const shown = (word) => {
    world.state.value = word;
    return describeWorld(world, field).state.value;
  };
  const givesBack = (word) => Math.round(shown(word) * 65536) === word;
  fc.assert(fc.property(fc.integer(), givesBack), { seed: 1, numRuns: 2000 });
  for (let milli = -2000; milli <= 2000; milli++) {
    assertEquals(shown(fixed(milli / 1000)), milli / 1000);
  }
});

Deno.test("a number is not taken for a handle, and a handle is told from a stale one", () => {
  const handle = { ...field.int }, types = { ...field, handle: () => handle };
  const game = defineGame({
    ...{ name: "links", version: 1, maxPlayers: 1, input: { act: input.button() }, step() {} },
    state: { rows: table(1, {}), score: field.int, ball: handle, owner: handle, none: handle },
    physics: { bodies: 4 },
    setup({ state, physics }) {
      state.score = state.ball = physics.bodies.create({ type: "static" });
      state.owner = state.rows.spawn().handle;
      state.rows.remove(state.rows.at(0));
    },
  });
  const { world } = new OfflineMatch(game), { score } = world.state;
  const expected = { rows: {}, score, ball: `physics.bodies[${score}]`, owner: "gone", none: null };
  assertEquals(describeWorld(world, types).state, expected);
  assertEquals(describeWorld(world, field).state.score, score);
});

Deno.test("trees are compared by name, whatever the names and their order", () => {
  const left = { hp: 3, at: { x: 1, y: 2 }, rows: { 0: { a: 1 }, 5: { a: 1 } }, old: null };
  const right = { rows: { 5: { a: 2 } }, at: { y: 2, x: 1 }, hp: 3, constructor: 0 };
  assertEquals(compareTrees(left, right), [
    { path: "rows[0]", left: { a: 1 } },
    { path: "rows[5].a", left: 1, right: 2 },
    { path: "old", left: null },
    { path: "constructor", right: 0 },
  ]);
  assert(areEqual(left.at, right.at) && !areEqual(left, right) && !areEqual(null, undefined));
});

Deno.test("an outline folds a long table, and finds a field inside it", () => {
  const value = describeWorld(start().match.world, field);
  const paths = (choices) => linesOf({ value }, choices).map(({ path }) => path);
  assertEquals(paths().filter((path) => path.includes("crates")), ["state.crates"]);
  assertEquals(summarize(value.state.crates), "1000 rows");
  assertEquals(summarize(value.state.crates[3]), "at (3, -1.5), weight 0.35");
  assertEquals(paths({ folds: new Map([["state.crates", true]]) }).length, paths().length + CRATES);
  assertEquals(paths({ search: " [998].WEI " }), [
    "state",
    "state.crates",
    "state.crates[998]",
    "state.crates[998].weight",
  ]);
  assertEquals(paths({ search: "nothing of the kind" }), []);
});

Deno.test("an outline marks what changed and what was mispredicted, and the way to each", () => {
  const tree = (rows) => ({ phase: "playing", state: { rows } });
  const lines = linesOf({
    value: tree({ 0: { hp: 9, mp: 1 }, 1: { hp: 5 } }),
    before: tree({ 0: { hp: 10, mp: 1 }, 1: { hp: 5 }, 2: {} }),
    predicted: tree({ 0: { hp: 9, mp: 1 }, 1: { hp: 4 } }),
  }, { onlyDifferences: true });
  assertEquals(lines.map((line) => [line.path, line.isChanged, line.isMispredicted]), [
    ["state", true, true],
    ["state.rows", true, true],
    ["state.rows[0]", true, false],
    ["state.rows[0].hp", true, false],
    ["state.rows[1]", false, true],
    ["state.rows[1].hp", false, true],
    ["state.rows[2]", true, false],
  ]);
});
