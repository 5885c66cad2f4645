// Never run: page_types_check.ts gives it to the type check.
// deno-fmt-ignore-file
import { openPage, type Page, type PageOptions, type Scene } from "../../browser.ts";
import { drawPhysics, NetworkPanel, startFrameLoop } from "../../browser.ts";
import { connect, defineGame, type EntityLister, type EntitySource, field, fixed } from "../../mod.ts";
import { type Game, input, OfflineMatch, type Schema, table, vector, View } from "../../mod.ts";

type Same<A, B> = (<X>() => X extends A ? 1 : 2) extends <X>() => X extends B ? 1 : 2 ? true : false;
/** `exactly<A>()(value, true)` compiles only if the value's type is `A`. */
declare function exactly<A>(): <B>(value: B, isSame: Same<A, B>) => void;

const common = {
  name: "heroes",
  version: 1,
  maxPlayers: 2,
  input: { run: input.axis() },
  state: { heroes: table(2, { position: field.vector, hp: field.int, aim: field.fixed }) },
  events: { hit: { damage: field.fixed } },
  step() {},
};
const old = defineGame(common);
const plain = defineGame({ ...common, numbers: "plain", commands: { buy: { item: field.int } } });
const position = { x: 0.5, y: 0 };

// Data that is yielded or returned is inferred.
const page = openPage(plain, {
  input: ({ move }) => ({ run: move.x }),
  *entities({ state }) {
    for (const { index, position, hp, aim } of state.heroes) {
      yield { key: index, position, angle: aim / 2, data: { hp } };
    }
  },
  draw: ({ entities }) => entities.forEach(({ data }) => exactly<number>()(data.hp, true)),
  onEvent: ({ data }) => exactly<number>()(data.damage, true),
});
exactly<number>()(page.scene!.entities.get(0)!.data.hp, true);
page.connection.sendCommand("buy", { item: 1 });
// @ts-expect-error: a command's data is typed.
page.connection.sendCommand("buy", { item: "sword" });

openPage(old, {
  entities: ({ state }) =>
    [...state.heroes].map(({ index, position, hp }) => ({ key: index, position, data: { hp } })),
  draw: ({ entities }) => entities.forEach(({ data }) => exactly<number>()(data.hp, true)),
});

// The parts take a plain game too.
declare const context: CanvasRenderingContext2D;
const player = connect(plain), panel = new NetworkPanel(player);
startFrameLoop(player, (nowMs) => {
  panel.update(nowMs);
  drawPhysics(context, player.world!.physics, { previous: player.previous?.physics });
});

// Several kinds make a union, which narrows.
const view = new View(new OfflineMatch(plain), function* ({ tick }) {
  yield { key: "sun", position };
  yield { key: "hero", position, data: { kind: "hero", hp: tick } };
  yield { key: "sign", position, data: { kind: "sign", text: `${tick}` } };
});
for (const { data } of view.added) {
  if (data?.kind === "hero") exactly<number>()(data.hp, true);
  // @ts-expect-error: the sun has none.
  data.kind;
}

// @ts-expect-error: an entity needs a position.
openPage(plain, { *entities() { yield { key: 1, place: position }; } });
// @ts-expect-error: a game in Fixed lists Fixed.
openPage(old, { *entities() { yield { key: 1, position }; } });
// @ts-expect-error: with `add` too.
openPage(old, { entities: (_, add) => add({ key: 1, position }) });

// `add` takes any data, or what the page declares.
openPage(plain, { entities: (_, add) => add({ key: 1, position, data: { hp: 1 } }) });
openPage(plain, {
  entities(_, add) {
    add({ key: 1, position, data: { hp: 1 } });
    // @ts-expect-error: not what `draw` expects.
    add({ key: 2, position, data: { hp: "full" } });
  },
  draw(_: Scene<typeof plain.schema, { hp: number }>) {},
});

// A lister's union stays whole.
type Thing = { hp: number } | { text: string };
declare const listThings: EntityLister<typeof plain.schema, Thing>;
exactly<Thing>()(openPage(plain, { entities: listThings }).scene!.entities.get(0)!.data, true);

// What compiled before entities could be returned.
declare function drawOld(scene: Scene<typeof old.schema>): void;
export const oldPage: Page<typeof old.schema> = openPage(old, {
  entities: ({ state }, add) =>
    [...state.heroes].map((hero) => (add({ key: hero.index, position: hero.position }), hero)),
  draw: (scene) => drawOld(scene),
});
openPage(old, {
  entities: ({ tick }, add) => tick > 0 && add({ key: 1, position: vector() }),
  draw: (scene) => drawOld(scene),
});
openPage<typeof old.schema, string, "fire">(old, {
  entities: (_, add) => add({ key: 1, position: vector(), data: "one" }),
  draw: ({ entities }) => entities.forEach(({ data }) => exactly<string>()(data, true)),
});

export function forAnyGame<T extends Schema, D>(
  game: Game<T>,
  options: PageOptions<T, D>,
  source: EntitySource<D>,
): [Page<T, D>, View<T, D>] {
  const list: EntityLister<T, D> = (_, add) => add({ ...source, angle: fixed(1) });
  return [openPage(game, { ...options, entities: list }), new View(new OfflineMatch(game), list)];
}
