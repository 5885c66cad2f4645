// What a plain game pays to reach its state. Each case makes 1,000 accesses, so read µs as ns.
import { Match } from "../engine/game/match.ts";
import { defineGame, field, input, table, type World } from "../mod.ts";

const COUNT = 1000;
const unit = { hp: field.number, speed: field.fixed, path: field.list(8, field.int) };
const game = defineGame({
  name: "state",
  version: 1,
  maxPlayers: 1,
  numbers: "plain",
  input: { act: input.button() },
  state: { units: table(COUNT, unit), tiles: field.grid(512, 512, field.int) },
  step() {},
});
const match = new Match(game),
  stateOf = (world: unknown) => (world as World<typeof game.schema>).state;
const { units, tiles } = stateOf(match.createWorld());
const rows = Array.from({ length: COUNT }, () => Object.assign(units.spawn()!, { path: [1, 2] }));

Deno.bench("state: read and write a field.fixed", () => {
  for (const row of rows) row.speed = row.speed * 0.5 + 0.3;
});

Deno.bench("state: read and write a field.number", () => {
  for (const row of rows) row.hp = row.hp * 0.5 + 0.3;
});

Deno.bench("state: a list's item by at(i)", () => {
  for (const row of rows) row.speed = row.path.at(1)!;
});

Deno.bench("state: a list's item by [i]", () => {
  for (const row of rows) row.speed = row.path[1];
});

Deno.bench("state: get and set a grid's cell", () => {
  for (let i = 0; i < COUNT; i++) tiles.set(i & 511, 7, tiles.get(i & 511, 8)!);
});

const [world, saved] = [match.createWorld(), match.createWorld()];
Deno.bench("state: change a cell of 512 × 512, save and hash", () => {
  for (let i = 0; i < COUNT; i++) {
    stateOf(world).tiles.set(i & 511, i * 7 & 511, i);
    saved.copyFrom(world);
    world.hash();
  }
});
