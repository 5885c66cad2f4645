// The battlefield, from the ground up.
import { type Area, drawFog, drawMap, type Point } from "../../../browser.ts";
import { vec2 } from "../../../mod.ts";
import type { Vision } from "../../../navigation.ts";
import { sightOf } from "../fog.ts";
import { HEALING, KINDS, SHOTS, SIGHT } from "../tuning.ts";
import { agentOf, isBuilding, isHero, isMinion } from "../units.ts";
import map, { art } from "../valley.map.ts";
import type { Controls } from "./controls.ts";
import { drawBlow, drawCell, drawFigure, drawHealth, type Figure } from "./figures.ts";
import { line, ring } from "./shapes.ts";
import { COLORS, GOLD, type LanesScene, ownHero, placeOf } from "./things.ts";

export const SHOT_COLORS = { knight: "#e8f4ff", ranger: "#b6ff8a", mage: "#ffa030" };
/** Minions in one square of this size see much the same, so the fog is drawn from one of them. */
const WATCHER_METRES = 2;

/** What is worked out once for each tick that is shown. */
let shown: { tick: number; sinceMs: number; vision?: Vision<number> } = { tick: -1, sinceMs: 0 };

export function drawField(scene: LanesScene, area: Area, controls: Controls): void {
  const { stage, world, entities, nowMs } = scene, figures: Figure[] = [];
  if (world.tick !== shown.tick) {
    shown = { tick: world.tick, sinceMs: nowMs, vision: visionOf(scene, area) };
  }
  const tick = world.tick + Math.min((nowMs - shown.sinceMs) / 1000 / world.dt, 1);
  for (const at of entities.values()) {
    const unit = "unit" in at.data && world.state.units.get(at.data.unit);
    if (unit && isNear(area, at, 5)) figures.push({ unit, at } as Figure);
  }
  // Heroes go on top, or they would be lost among their minions.
  figures.sort((a, b) => +isHero(a.unit) - +isHero(b.unit) || b.at.y - a.at.y);

  drawMap(stage, art, { smooth: true });
  for (const { position, properties: { team } } of map.objectsOf("fountain")) {
    stage.circle(position, HEALING.fountainMetres, `${COLORS[team]}38`);
    ring(stage, position, HEALING.fountainMetres * (nowMs / 2500 % 1), "#ffffff50", 0.12);
    ring(stage, position, HEALING.fountainMetres, COLORS[team], 0.12);
  }
  for (const { position, properties: { team } } of map.objectsOf("tower")) {
    drawCell(stage, "ruin", team, position, 4.3);
  }
  if (shown.vision) drawFog(stage.context, shown.vision, { color: "#07102878" });
  drawGuides(scene, figures, controls);
  for (const figure of figures) drawFigure(scene, figure, tick);
  for (const figure of figures) drawBlow(scene, figure, tick);
  drawBolts(scene);
  for (const figure of figures) drawHealth(scene, figure);
}

function isNear({ x, y, width, height }: Area, point: Point, metres: number): boolean {
  return Math.abs(point.x - x - width / 2) < width / 2 + metres &&
    Math.abs(point.y - y - height / 2) < height / 2 + metres;
}

/** A spectator has no fog. */
function visionOf(scene: LanesScene, area: Area): Vision<number> | undefined {
  const { world } = scene, team = ownHero(scene)?.hero.team, squares = new Set<string>();
  if (team === undefined || world.phase === "finished") return undefined;
  const vision = world.navigation.vision();
  for (const unit of world.state.units) {
    const { position } = agentOf(world, unit);
    if (unit.team !== team || !isNear(area, position, SIGHT.other)) continue;
    const square = `${[position.x, position.y].map((it) => Math.floor(it / WATCHER_METRES))}`;
    if (!isMinion(unit) || !squares.has(square)) vision.add(position, sightOf(unit));
    squares.add(square);
  }
  return vision;
}

/** Where the hero is going, where its shot would go, and how far the towers near it reach. */
function drawGuides(scene: LanesScene, figures: readonly Figure[], { goal, aim }: Controls): void {
  const { stage, nowMs } = scene, own = ownHero(scene), me = placeOf(scene, scene.seat);
  if (!own || !me || scene.world.phase !== "playing") return;
  for (const { unit, at } of figures) {
    const reach = KINDS[unit.kind].range + KINDS[unit.kind].radius;
    if (!isBuilding(unit) || unit.team === own.hero.team || !vec2.within(at, me, reach + 4)) {
      continue;
    }
    if (unit.target === own.hero.unit) stage.circle(at, reach, "#ff303026");
    ring(stage, at, reach, "#ff4040a0", 0.1);
  }
  if (goal) ring(stage, goal, 0.35 + 0.08 * Math.sin(nowMs / 90), GOLD, 0.08);
  if (aim === undefined || own.tick < own.hero.shootAt) return;
  const { range, radius, blast } = SHOTS[own.hero.role];
  const end = vec2.add(me, vec2.fromAngle(aim, range));
  line(stage, me, end, "#ffffff24", 2 * radius);
  ring(stage, end, blast, "#ffffff60", 0.06);
}

function drawBolts({ stage, entities, world }: LanesScene): void {
  for (const at of entities.values()) {
    if (!("seat" in at.data)) continue;
    const { angle, data: { seat, role } } = at, hero = world.state.heroes.at(seat);
    if (!hero) continue;
    const { radius } = SHOTS[role], color = SHOT_COLORS[role];
    const behind = (metres: number) => vec2.sub(at, vec2.fromAngle(angle, metres));
    if (role === "knight") {
      ring(stage, behind(1), radius + 0.2, `${COLORS[hero.team]}a0`, 0.6, angle - 1, angle + 1);
      ring(stage, behind(0.7), radius + 0.2, color, 0.25, angle - 1.1, angle + 1.1);
    } else {
      line(stage, at, behind(1.8), `${COLORS[hero.team]}80`, 1.6 * radius);
      line(stage, at, behind(0.9), color, role === "mage" ? 0.8 : 0.25);
      stage.circle(at, 0.55 * radius, "#fff");
    }
  }
}
