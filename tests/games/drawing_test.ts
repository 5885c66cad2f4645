// The drawing side, in both styles of numbers, as far as it needs no browser.
import { assertAlmostEquals, assertEquals, assertThrows } from "@std/assert";
import { defineGame, field, fixed, input, OfflineMatch, table, View } from "../../mod.ts";
import { checkOptions } from "../../ui/page/check_options.ts";
import { guessArea, guessEntities } from "../../ui/page/guesses.ts";
import { describeState } from "../../ui/page/state_text.ts";
import { warningsOf } from "../support/warnings.ts";

const STYLES = { plain: (value) => value, fixed };

/** A hero who walks a metre on each tick, over a floor 8 m wide. */
function walk(numbers) {
  const real = STYLES[numbers], at = (x, y) => ({ x: real(x), y: real(y) });
  const game = defineGame({
    name: "walk",
    version: 1,
    numbers,
    maxPlayers: 1,
    input: { run: input.axis() },
    state: {
      heroes: table(1, {
        position: field.vector,
        target: field.handle(),
        bag: field.array(2, field.record({ count: field.range(0, 9), weight: field.fixed })),
      }),
      path: field.list(12, field.vector),
      gold: field.number,
      map: field.grid(4, 3, field.bool),
    },
    physics: { bodies: 1 },
    setup({ state, physics }) {
      const shapes = [{ type: "box", width: real(8), height: real(2) }];
      physics.bodies.create({ type: "static", position: at(1, 0), shapes });
      state.heroes.spawn().bag[1] = { count: 3, weight: real(1.5) };
      for (let i = 0; i < 10; i++) state.path.push(at(i, 0.5));
      state.gold = 1e9 / 3e7;
    },
    step: ({ state, tick }) => void (state.heroes.at(0).position = at(tick, 0.25)),
  });
  const match = new OfflineMatch(game);
  match.step(2);
  const { world, previous } = match;
  return { game, real, shown: { world, previous, fraction: 0.5 } };
}

function entitiesOf(shown, list) {
  const view = new View(shown, list);
  view.update(0);
  return view.added;
}

for (const numbers of Object.keys(STYLES)) {
  Deno.test(`${numbers}: things are shown in metres, however they are listed`, () => {
    const { real, shown } = walk(numbers);
    const hero = ({ state, tick }) => {
      return { key: 7, position: state.heroes.at(0).position, angle: real(tick / 2), data: tick };
    };
    const adds = (world, add) => [world.state.heroes.at(0)].map((row) => (add(hero(world)), row));
    const lists = [adds, (world) => [hero(world)], function* (world) {
      yield hero(world);
    }, (...both) => [1].map(() => void adds(...both))];
    for (const list of lists) {
      assertEquals(entitiesOf(shown, list), [{ key: 7, x: 1.5, y: 0.25, angle: 0.75, data: 2 }]);
    }
    assertThrows(() => entitiesOf(shown, () => [{ key: "a" }]), TypeError, '"a" has no position');
  });

  Deno.test(`${numbers}: the default page finds the things, frames them and writes the state`, () => {
    const { game, shown } = walk(numbers), { world } = shown;
    const entities = entitiesOf(shown, guessEntities(game));
    assertEquals(entities.map(({ x, y, data }) => [x, y, data]), [[1.5, 0.25, "heroes[0]"]]);
    const { x, width } = guessArea()({ world, entities });
    assertAlmostEquals(x, -3.75, 0.05);
    assertAlmostEquals(width, 9.5, 0.05);
    const path = Array.from({ length: 8 }, (_, i) => `(${i}.00, 0.50)`).join(", ");
    assertEquals(describeState(game, world).split("\n"), [
      "tick 2",
      "heroes[0] position (2.00, 0.25), target none, " +
      "bag [{ count 0, weight 0.00 }, { count 3, weight 1.50 }]",
      `path [${path}, and 2 more]`,
      "gold 33.3333",
      "map 4 × 3 cells",
    ]);
  });
}

Deno.test("a misspelt member of an entity is refused in a plain game, and warned of in another", () => {
  const list = ({ state }) => [{ key: 1, position: state.heroes.at(0).position, angel: 0 }];
  const message = 'Unknown member "angel" in an entity. Did you mean "angle"?';
  assertThrows(() => entitiesOf(walk("plain").shown, list), TypeError, message);
  assertEquals(warningsOf(() => entitiesOf(walk("fixed").shown, list)), [`Tickwire: ${message}`]);
});

Deno.test("a misspelt option of a page gets the nearest name, at any depth", () => {
  const slips = {
    onEvent: { onevent() {} },
    entities: { entites() {} },
    keys: { buttons: { fire: { key: ["Space"] } } },
    left: { moveKeys: { lef: [] } },
    keyboard: { help: { keybord: "" } },
  };
  for (const [right, options] of Object.entries(slips)) {
    const { message } = assertThrows(
      () => checkOptions(options, true),
      TypeError,
      `mean "${right}"`,
    );
    assertEquals(warningsOf(() => checkOptions(options, false)), [`Tickwire: ${message}`]);
  }
});
