// What stays put on the screen: the minimap, the skills, and what to do next.
import type { Area, Point, Stage } from "../../../browser.ts";
import { levelOf } from "../heroes.ts";
import type { Hero } from "../schema.ts";
import { DASH, LEVELS, SHOTS } from "../tuning.ts";
import { agentOf, fullHealth, isBuilding, isHero, isMinion } from "../units.ts";
import map from "../valley.map.ts";
import { pathOf } from "./shapes.ts";
import { COLORS, GOLD, type LanesScene, ownHero } from "./things.ts";

const FOREST = pathOf(map.outlines()), LANES = pathOf(map.objectsOf("lane").map((it) => it.points));
const BUSHES = pathOf(map.outlines({ layer: "bushes" }));

const LOW_HEALTH = 0.3;
/** In CSS pixels. The bars fit between a phone's two sticks. */
const MARGIN = 8, BAR = { width: 112, height: 18 }, MINIMAP = { small: 130, large: 210 };

export function drawGauges(scene: LanesScene, area: Area): void {
  const { stage, world } = scene, { pixel } = stage, own = ownHero(scene);
  const minimapPixels = minimapPixelsIn(stage, area), isSmall = minimapPixels === MINIMAP.small;
  if (world.phase !== "playing") return;
  drawMinimap(scene, area);
  if (!own) return;

  const { hero, tick } = own, unit = world.state.units.get(hero.unit), level = levelOf(hero);
  const health = unit ? unit.health / fullHealth(unit) : 0;
  if (health < LOW_HEALTH) stage.box(area, unit ? "#ff202024" : "#10142070");
  const charge = (readyAt: number, seconds: number) => 1 - (readyAt - tick) * world.dt / seconds;
  drawBar(stage, area, 0, `Level ${level}`, level === LEVELS.most ? 1 : hero.xp / LEVELS.xp % 1);
  drawBar(stage, area, 1, "Dash", charge(hero.dashAt, DASH.seconds));
  drawBar(stage, area, 2, "Shot", charge(hero.shootAt, SHOTS[hero.role].seconds));

  const maxWidth = area.width / pixel - minimapPixels - 2 * MARGIN;
  const x = area.x + (isSmall ? maxWidth * pixel : area.width) / 2;
  const top = { x, y: area.y + area.height - 20 * pixel };
  stage.text(top, adviceFor(scene, hero, health), { size: isSmall ? 13 : 16, maxWidth });
}

function adviceFor({ world }: LanesScene, hero: Hero, health: number): string {
  if (health === 0) {
    return `Back in ${Math.ceil(Math.max(hero.respawnAt - world.tick, 0) * world.dt)}`;
  }
  if (health < LOW_HEALTH) return "Fall back, and heal";
  const open = [...world.state.units].filter((it) => it.kind === "core" && !it.shield);
  if (open.some((it) => it.team !== hero.team)) return "Their core is open: destroy it!";
  return open.length > 0 ? "Defend your core!" : "Take a lane's towers, then the core";
}

/** `row` counts from the bottom of the screen. A full bar is lit. */
function drawBar(stage: Stage, area: Area, row: number, label: string, share: number): void {
  const { pixel } = stage, width = BAR.width * pixel, height = BAR.height * pixel;
  const x = area.x + (area.width - width) / 2,
    y = area.y + (MARGIN + row * (BAR.height + 3)) * pixel;
  stage.box({ x, y, width, height }, "#121825d0", 5 * pixel);
  const filled = { x, y, width: width * Math.min(share, 1), height };
  stage.box(filled, share >= 1 ? "#e0a520" : "#55627d", 5 * pixel);
  stage.text({ x: x + width / 2, y: y + height / 2 }, label, { size: 12 });
}

function minimapPixelsIn({ pixel }: Stage, area: Area): number {
  return area.height / pixel < 450 || area.width / pixel < 700 ? MINIMAP.small : MINIMAP.large;
}

/** Where the minimap's lower left corner lies in the world, and how much it shrinks the map. */
function minimapIn(stage: Stage, area: Area) {
  const { width, height } = map.bounds, margin = MARGIN * stage.pixel;
  const scale = minimapPixelsIn(stage, area) * stage.pixel / width;
  const x = area.x + area.width - margin - scale * width;
  return { x, y: area.y + area.height - margin - scale * height, scale };
}

/** The place that a point stands for: itself, unless the minimap covers it. */
export function throughMinimap(stage: Stage, area: Area, point: Point): Point {
  const corner = minimapIn(stage, area), { width, height } = map.bounds;
  const x = (point.x - corner.x) / corner.scale, y = (point.y - corner.y) / corner.scale;
  return x >= 0 && x <= width && y >= 0 && y <= height ? { x, y } : point;
}

function drawMinimap({ stage, world, seat }: LanesScene, area: Area): void {
  const { context } = stage, { bounds } = map, { x, y, scale } = minimapIn(stage, area);
  const dot = stage.pixel / scale;
  context.save();
  context.transform(scale, 0, 0, scale, x, y);
  stage.box({ x: -1, y: -1, width: bounds.width + 2, height: bounds.height + 2 }, "#0c1018", 2);
  stage.box(bounds, "#3d6238");
  Object.assign(context, { strokeStyle: "#86784f", lineWidth: 5, fillStyle: "#14261e" });
  context.stroke(LANES);
  context.fill(FOREST);
  context.fillStyle = "#1f7a58";
  context.fill(BUSHES);
  const square = ({ x, y }: Point, side: number, color: string) =>
    stage.box({ x: x - side / 2, y: y - side / 2, width: side, height: side }, color);
  for (const isKind of [isMinion, isBuilding, isHero]) {
    for (const unit of world.state.units) {
      if (!isKind(unit)) continue;
      const { position, radius } = agentOf(world, unit), color = COLORS[unit.team];
      if (isHero(unit)) {
        stage.circle(position, 4.5 * dot, unit.seat === seat ? GOLD : "#fff");
        stage.circle(position, 3 * dot, color);
      } else {
        if (isBuilding(unit)) square(position, 3 * radius + 2 * dot, "#0c1018");
        square(position, 3 * radius, color);
      }
    }
  }
  Object.assign(context, { strokeStyle: "#fff9", lineWidth: dot });
  context.strokeRect(area.x, area.y, area.width, area.height);
  context.restore();
}
