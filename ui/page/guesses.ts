// What a page does for a game that does not say: enough to try its rules before it has a picture.
import type { Game, Schema, World } from "../../engine/game/contract.ts";
import { type Vector, vector } from "../../engine/math/vector.ts";
import { type EntityLister, unitOf } from "../../net/client/entities.ts";
import type { Shown } from "../../net/client/seated.ts";
import type { ButtonBinding } from "../parts/bindings.ts";
import { drawNavigation, drawPhysics } from "../parts/debug_draw.ts";
import type { Area, Point } from "../parts/stage.ts";
import type { PageOptions, Scene } from "./page.ts";
import type { Rows } from "./state_text.ts";

const BUTTON_KEYS = ["Space", "KeyJ", "KeyK", "KeyL", "KeyU", "KeyI", "KeyO", "KeyP"];
const PAD_BUTTONS = ["A", "B", "X", "Y", "LB", "RB", "LT", "RT"];
const MARGIN = 0.75;
/** A body that falls for ever must not take the picture with it. */
const MAX_EXTENT = 200;

/** Controls from the input's kinds: the first two numbers move, angles aim, and buttons get keys. */
export function guessControls(game: Game): PageOptions<Schema, unknown, string> {
  const moves = guessMoves(game), angles = inputsOf(game, "angle");
  const buttons = inputsOf(game, "button").slice(0, BUTTON_KEYS.length);
  const bind = (name: string, i: number): [string, ButtonBinding] => [
    name,
    { keys: [BUTTON_KEYS[i]], gamepad: [i], mouse: i === 0 ? 0 : undefined, touch: name },
  ];
  const help = [
    ...moves.map((name, i) => `${name}: ${["A and D", "W and S"][i]}`),
    ...angles.map((name) => `${name}: the mouse, from the middle`),
    ...buttons.map((name, i) => `${name}: ${BUTTON_KEYS[i].replace("Key", "")}`),
  ];
  const sticks = (kind: string): string[] =>
    [moves, angles].flatMap((names, i) =>
      names.length === 0 ? [] : `${names.join(", ")}: the ${["left", "right"][i]} ${kind}`
    );
  const padHelp = [...sticks("stick"), ...buttons.map((name, i) => `${name}: ${PAD_BUTTONS[i]}`)];
  const touchHelp = [...sticks("thumb"), ...buttons.map((name) => `${name}: tap its button`)];
  return {
    buttons: Object.fromEntries(buttons.map(bind)),
    aimStick: angles.length > 0,
    help: { keyboard: help.join("\n"), gamepad: padHelp.join("\n"), touch: touchHelp.join("\n") },
    input({ move, aim, pointer, buttons }, { stage }) {
      const controls: Record<string, unknown> = { ...buttons };
      for (const [i, name] of moves.entries()) controls[name] = i === 0 ? move.x : move.y;
      const { x, y, width, height } = stage.canvas.getBoundingClientRect();
      const way = pointer ? { x: pointer.x - x - width / 2, y: y + height / 2 - pointer.y } : aim;
      for (const name of angles) if (way.x || way.y) controls[name] = Math.atan2(way.y, way.x);
      return controls;
    },
  };
}

/** The inputs that the guessed controls give to the way that the player moves. */
export function guessMoves(game: Game): string[] {
  const axes = inputsOf(game, "axis");
  return (axes.length > 0 ? axes : inputsOf(game, "integer")).slice(0, 2);
}

function inputsOf({ schema: { input } }: Game, kind: string): string[] {
  return Object.keys(input).filter((name) => input[name].kind === kind);
}

/** Each row that has a vector called `position`, labelled with its table and index. */
export function guessEntities({ schema }: Game): EntityLister<Schema, unknown> {
  const tables = Object.entries(schema.state ?? {})
    .filter(([, spec]) => "fields" in spec && spec.fields.position?.type?.kind === "vector");
  return (world, add) => {
    const state: Record<string, unknown> = world.state;
    for (const [name] of tables) {
      for (const { handle, index, position } of state[name] as Rows) {
        add({ key: handle, position: position as Vector, data: `${name}[${index}]` });
      }
    }
  };
}

/** An area that grows to hold all that has been seen. */
export function guessArea(): (scene: Scene<Schema, unknown>) => Area {
  let area: Area | undefined;
  return ({ world, entities }) => {
    const isFirst = !area, corners = [...extremes(world)];
    area ??= corners.length > 0 ? undefined : { x: -5, y: -5, width: 10, height: 10 };
    for (const point of [...corners, ...entities.values()]) {
      const grown = including(area ?? { x: point.x, y: point.y, width: 0, height: 0 }, point);
      if (isFirst || Math.max(grown.width, grown.height) <= MAX_EXTENT) area = grown;
    }
    return area!;
  };
}

/** Points that span a world's shapes, but for those that are switched off, which may be anywhere. */
function* extremes(world: World): Generator<Point> {
  const { shapes, bodies } = world.physics, unit = unitOf(world);
  if (world.navigation) {
    const { x, y, width, height } = world.navigation.bounds;
    yield { x: x / unit, y: y / unit };
    yield { x: (x + width) / unit, y: (y + height) / unit };
  }
  for (const id of shapes) {
    const { body, points, radius } = shapes.describe(id);
    if (!shapes.isEnabled(id) || !bodies.isEnabled(body)) continue;
    for (const point of points) {
      const { x, y } = bodies.worldPoint(body, point, vector());
      yield { x: (x - radius) / unit, y: (y - radius) / unit };
      yield { x: (x + radius) / unit, y: (y + radius) / unit };
    }
  }
}

/** The least area that holds `area`, and `point` with a margin round it. */
function including(area: Area, point: Point): Area {
  const x = Math.min(area.x, point.x - MARGIN), y = Math.min(area.y, point.y - MARGIN);
  const right = Math.max(area.x + area.width, point.x + MARGIN);
  const top = Math.max(area.y + area.height, point.y + MARGIN);
  return { x, y, width: right - x, height: top - y };
}

/** The navigation and the physics. */
export function drawShapes({ stage, world }: Scene<Schema, unknown>, shown: Shown): void {
  const { previous, fraction } = shown;
  drawNavigation(stage.context, world.navigation);
  drawPhysics(stage.context, world.physics, { previous: previous?.physics, fraction });
}

/** Those, and a dot for each entity. */
export function drawDebug(scene: Scene<Schema, unknown>, shown: Shown): void {
  const { stage, entities } = scene;
  drawShapes(scene, shown);
  for (const { x, y, data } of entities.values()) {
    stage.circle({ x, y }, 4 * stage.pixel, "#ffb454");
    if (typeof data === "string") stage.text({ x, y: y + 14 * stage.pixel }, data, { size: 11 });
  }
}
