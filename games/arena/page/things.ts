// What the arena's page draws, as a view needs to hear of it.
import type { Area, Point, Scene } from "../../../browser.ts";
import { type EntityLister, fx, vec, type Vector } from "../../../mod.ts";
import { MAZE_SIZE } from "../maze.ts";
import type { Arena } from "../schema.ts";

const COLORS = [
  "#ff6b6b",
  "#ffd166",
  "#7ee787",
  "#5cc8ff",
  "#c792ff",
  "#ff9f5a",
  "#ff8fd0",
  "#4fe3d0",
];

/** The maze, with a margin. */
export const AREA: Area = { x: -0.4, y: -0.4, width: MAZE_SIZE + 0.8, height: MAZE_SIZE + 0.8 };

/** What an entity is. */
export interface Thing {
  readonly kind: "tank" | "bullet";
  readonly seat: number;
}

export type ArenaScene = Scene<Arena, Thing>;

/** Keys name a thing and not its row, so they hold across a rollback. */
export const listThings: EntityLister<Arena, Thing> = ({ state }, add) => {
  for (const { index: seat, position, aim, lives } of state.tanks) {
    add({ key: tankKey(seat), position, angle: aim, life: lives, data: { kind: "tank", seat } });
  }
  for (const { key, seat, position, velocity } of state.bullets) {
    add({ key, position, angle: vec.angle(velocity), data: { kind: "bullet", seat } });
  }
};

export function tankKey(seat: number): string {
  return `tank ${seat}`;
}

export function colorOf(seat: number): string {
  return COLORS[seat];
}

export function toPoint({ x, y }: Readonly<Vector>): Point {
  return { x: fx.toFloat(x), y: fx.toFloat(y) };
}
