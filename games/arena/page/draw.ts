import type { Point, Stage } from "../../../browser.ts";
import { type Entity, fx } from "../../../mod.ts";
import { type Maze, MAZE_SIZE } from "../maze.ts";
import { type Tank, TUNING } from "../schema.ts";
import type { Effects } from "./effects.ts";
import { type ArenaScene, colorOf, type Thing } from "./things.ts";

const TANK_RADIUS = fx.toFloat(TUNING.tankRadius);
const BULLET_RADIUS = fx.toFloat(TUNING.bulletRadius);
const INK = "#0c1018";

/** Draws one frame, from the floor up. */
export function drawArena(scene: ArenaScene, effects: Effects): void {
  const { stage, world, entities, nowMs } = scene, things = [...entities.values()];
  const tanks = things.filter(({ data }) => data.kind === "tank")
    .map((at) => ({ at, tank: world.state.tanks.at(at.data.seat)! }));
  effects.shake(stage, nowMs);
  drawMaze(stage, world.level);
  for (const thing of things) if (thing.data.kind === "bullet") drawBullet(stage, thing);
  for (const { at, tank } of tanks) {
    if (tank.body) drawTank(stage, at, tank, tank.index === scene.seat);
    else drawWreck(stage, at, tank);
  }
  effects.draw(stage, nowMs);
  for (const { at, tank } of tanks) {
    if (tank.body) drawLabel(stage, at, tank, scene.nameOf(tank.index));
  }
}

function drawMaze(stage: Stage, { walls }: Maze): void {
  const { context, pixel } = stage, size = MAZE_SIZE;
  stage.box({ x: -0.14, y: -0.14, width: size + 0.28, height: size + 0.28 }, "#34436a", 0.24);
  stage.box({ x: 0, y: 0, width: size, height: size }, "#131a29", 0.12);
  context.fillStyle = "#1a2336";
  for (let i = 1; i < size; i++) {
    context.fillRect(i - pixel / 2, 0, pixel, size);
    context.fillRect(0, i - pixel / 2, size, pixel);
  }
  // Walls overlap, so each layer is drawn for all of them before the next: they merge into one.
  const inner = walls.filter(({ x, y }) => x >= 0 && y >= 0 && x < size && y < size);
  for (const [inset, color] of [[0, "#46598a"], [0.05, "#283453"]] as const) {
    for (const { x, y, width, height } of inner) {
      const face = {
        x: x + inset,
        y: y + inset,
        width: width - 2 * inset,
        height: height - 2 * inset,
      };
      stage.box(face, color, 0.12 - inset);
    }
  }
}

function drawBullet(stage: Stage, bullet: Entity<Thing>): void {
  const color = colorOf(bullet.data.seat), { context } = stage;
  inFrameOf(stage, bullet, () => {
    context.fillStyle = `${color}55`;
    context.beginPath();
    context.arc(0, 0, BULLET_RADIUS, -Math.PI / 2, Math.PI / 2);
    context.lineTo(-0.6, 0);
    context.fill();
  });
  stage.circle(bullet, 0.7 * BULLET_RADIUS, color);
  stage.circle(bullet, 0.35 * BULLET_RADIUS, "#fff");
}

function drawTank(stage: Stage, at: Entity<Thing>, tank: Tank, isOwn: boolean): void {
  const color = colorOf(tank.index), paint = tank.stun > 0 ? "#fff" : color;
  const recoil = 0.5 * fx.toFloat(tank.cooldown);
  if (isOwn) {
    stage.circle(at, TANK_RADIUS + 0.2, `${color}2a`);
    drawArc(stage, at, TANK_RADIUS + 0.2, 1, "#ffffffb0");
  }
  stage.circle(at, TANK_RADIUS, paint);
  stage.circle(at, TANK_RADIUS - 0.07, `${INK}50`);
  inFrameOf(stage, at, () => {
    stage.box({ x: 0, y: -0.11, width: 0.59 - recoil, height: 0.22 }, INK, 0.05);
    stage.box({ x: 0, y: -0.075, width: 0.555 - recoil, height: 0.15 }, paint, 0.03);
    for (let x = 1; isOwn && x < 2.5; x += 0.4) stage.circle({ x, y: 0 }, 0.03, "#ffffff50");
  });
  stage.circle(at, 0.185, INK);
  stage.circle(at, 0.15, paint);
}

/** A scorch, and a ring that runs down until the tank is back. */
function drawWreck(stage: Stage, at: Point, tank: Tank): void {
  stage.circle(at, TANK_RADIUS, "#00000070");
  drawArc(stage, at, TANK_RADIUS, tank.respawn / TUNING.respawnSeconds, `${colorOf(tank.index)}90`);
}

/** Health and name, over the tank; or under it at the top of the maze, where they would not fit. */
function drawLabel(stage: Stage, { x, y }: Point, tank: Tank, name: string): void {
  const share = tank.health / TUNING.health, { pixel } = stage, up = y > MAZE_SIZE - 1 ? -1 : 1;
  const height = Math.max(0.09, 3 * pixel), size = Math.min(Math.max(0.3 / pixel, 10), 15);
  const bar = { x: x - 0.4, y: y + up * 0.66 - height / 2, width: 0.8, height };
  const color = share > 0.6 ? "#7ee787" : share > 0.3 ? "#ffd166" : "#ff6b6b";
  stage.box(bar, `${INK}d0`, 0.05);
  stage.box({ ...bar, width: bar.width * share }, color, 0.05);
  // About half of the name's width, by which it is kept in from the sides.
  const maxWidth = 7 * size,
    margin = Math.min(0.6 * size * name.length, maxWidth) * pixel / 2 - 0.3;
  const middle = Math.min(Math.max(x, margin), MAZE_SIZE - margin);
  stage.text({ x: middle, y: y + up * (0.7 + 0.7 * size * pixel) }, name, { size, maxWidth });
}

function drawArc(stage: Stage, at: Point, radius: number, share: number, color: string): void {
  const { context } = stage;
  context.strokeStyle = color;
  context.beginPath();
  context.arc(at.x, at.y, radius, Math.PI / 2, Math.PI / 2 + 2 * Math.PI * Math.max(share, 0));
  context.stroke();
}

/** Draws with the origin on an entity, and x along its angle. */
function inFrameOf({ context }: Stage, { x, y, angle }: Entity<Thing>, draw: () => void): void {
  context.save();
  context.translate(x, y);
  context.rotate(angle);
  draw();
  context.restore();
}
