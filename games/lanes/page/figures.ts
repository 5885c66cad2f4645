// Minions, heroes and buildings, from a sheet with a column for each kind and a row for each team.
import type { Point, Stage } from "../../../browser.ts";
import { type Entity, vec2 } from "../../../mod.ts";
import { forward } from "../armies.ts";
import { levelOf } from "../heroes.ts";
import type { Unit } from "../schema.ts";
import { KINDS } from "../tuning.ts";
import { fullHealth, isBuilding, isHero, isMinion } from "../units.ts";
import { line, ring } from "./shapes.ts";
import { COLORS, GOLD, type LanesScene, type Thing } from "./things.ts";

export const COLUMNS = ["soldier", "archer", "knight", "ranger", "mage", "tower", "core", "ruin"];
const CELL_PIXELS = 128, FEET = 0.83, WHITE_ROW = 2;
/** How tall a cell is drawn, in its unit's radii. */
const HEIGHT_RADII = 3.9;
const BLOW_TICKS = 4, FLASH_TICKS = 3;

const sheet = Object.assign(new Image(), { src: "figures.png" });

/** A unit, where it is drawn. */
export interface Figure {
  readonly unit: Unit;
  readonly at: Entity<Extract<Thing, { unit: unknown }>>;
}

const heightOf = (unit: Unit) => HEIGHT_RADII * KINDS[unit.kind].radius;

/** `width` is negative for one that faces left. */
export function drawCell(stage: Stage, name: string, row: number, at: Point, width: number): void {
  const { context } = stage, side = CELL_PIXELS, left = COLUMNS.indexOf(name) * side;
  if (sheet.naturalWidth === 0) return;
  context.save();
  context.transform(width, 0, 0, -Math.abs(width), at.x, at.y);
  context.drawImage(sheet, left, row * side, side, side, -0.5, -FEET, 1, 1);
  context.restore();
}

/** `tick` has a fraction, so that a blow is smooth between two ticks. */
export function drawFigure(scene: LanesScene, { unit, at }: Figure, tick: number): void {
  const { stage, nowMs } = scene, { context } = stage, { radius, range } = KINDS[unit.kind];
  const foe = scene.entities.get(unit.target), blow = (tick - unit.attackedAt) / BLOW_TICKS;
  const lunge = foe && blow < 1 && range < 2 ? 0.35 * Math.sin(Math.PI * blow) : 0;
  const place = vec2.moveToward(at, foe ?? at, lunge), { speedX, isMoving } = at.data;
  if (isMoving) place.y += 0.25 * radius * Math.abs(Math.sin(nowMs / 75 + unit.index));
  const heading = isBuilding(unit) ? 1 : isMoving ? speedX : foe ? foe.x - at.x : 0;
  const width = heightOf(unit) *
    (Math.abs(heading) > 0.3 ? Math.sign(heading) : forward(unit.team));

  stage.circle(at, radius, "#0a140a38");
  if (isHero(unit)) ring(stage, at, 0.8, unit.seat === scene.seat ? GOLD : COLORS[unit.team], 0.12);
  context.globalAlpha = isHero(unit) && scene.world.navigation.isInBush(at) ? 0.55 : 1;
  drawCell(stage, unit.kind, unit.team, place, width);
  const flash = 1 - (tick - unit.hurtAt) / FLASH_TICKS;
  if (flash > 0 && unit.hurtAt > 0) {
    context.globalAlpha = flash * (isMinion(unit) ? 0.7 : 0.35);
    drawCell(stage, unit.kind, WHITE_ROW, place, width);
  }
  context.globalAlpha = 1;
  if (scene.world.state.units.get(unit.shield)) {
    const middle = { x: at.x, y: at.y + 1.2 * radius };
    stage.circle(middle, 2 * radius, "#cfeaff26");
    ring(stage, middle, 2 * radius, "#cfeaff90", 0.06);
  }
}

/** An arrow in flight, a sword's arc, or a building's beam. */
export function drawBlow({ stage, entities }: LanesScene, { unit, at }: Figure, tick: number) {
  const foe = entities.get(unit.target), age = (tick - unit.attackedAt) / BLOW_TICKS;
  if (!foe || age >= 1 || unit.kind === "soldier") return;
  const from = { x: at.x, y: at.y + heightOf(unit) * (isBuilding(unit) ? 0.66 : 0.3) };
  const to = { x: foe.x, y: foe.y + 0.4 }, tip = vec2.lerp(from, to, 0.2 + 0.8 * age);
  if (isBuilding(unit)) {
    line(stage, from, to, COLORS[unit.team], 0.45 * (1 - age));
    line(stage, from, to, "#fff", 0.16 * (1 - age));
  } else if (unit.kind === "knight") {
    const angle = vec2.angle(vec2.sub(to, from)) + 1 - 2 * age;
    ring(stage, from, 1.5, "#fffc", 0.25 * (1 - age), angle - 0.6, angle + 0.6);
  } else if (unit.kind === "mage") stage.circle(tip, 0.2, "#ffb03a");
  else line(stage, tip, vec2.moveToward(tip, from, 0.5), "#fff6d8", isHero(unit) ? 0.12 : 0.05);
}

export function drawHealth(scene: LanesScene, { unit, at }: Figure): void {
  const { stage } = scene, share = unit.health / fullHealth(unit), isSmall = isMinion(unit);
  if (isSmall && share >= 1) return;
  const width = isSmall ? 0.6 : isHero(unit) ? 1.9 : 2.6, height = isSmall ? 0.08 : 0.22;
  const x = at.x - width / 2, y = at.y + FEET * heightOf(unit) + 0.05, edge = stage.pixel;
  const frame = { x: x - edge, y: y - edge, width: width + 2 * edge, height: height + 2 * edge };
  const color = unit.seat === scene.seat ? "#6fe36a" : COLORS[unit.team];
  stage.box(frame, "#0c1018d0");
  stage.box({ x, y, width: width * share, height }, color);
  const hero = isHero(unit) && scene.world.state.heroes.at(unit.seat);
  if (!hero) return;
  stage.text({ x: x - 9 * edge, y: y + 0.1 }, `${levelOf(hero)}`, { size: 12, color: GOLD });
  stage.text({ x: at.x, y: y + height + 9 * edge }, scene.nameOf(unit.seat), {
    size: 12,
    maxWidth: 90,
  });
}
