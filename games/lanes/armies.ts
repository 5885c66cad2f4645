// Buildings, and the minions that march against them.
import { NONE, type Vec2 } from "../../mod.ts";
import { type LanesWorld, MAX_UNITS, SEATS, type Unit } from "./schema.ts";
import { KINDS, WAVE } from "./tuning.ts";
import { agentOf, attack, hurt, isBuilding, isHero, isLooking, isLoud } from "./units.ts";
import { canAttack, fullHealth, isShown, nearestFoe, spawn } from "./units.ts";

const AGGRO_METRES = 5, SPLASH_METRES = 0.9, LOOKAHEAD_METRES = 3;
/** Minions gain this much might each minute, and for each tower that they have taken in a lane. */
const GROWTH = { minute: 0.2, tower: 0.3 };

/** Which way along x a team attacks. */
export const forward = (team: number) => team === 0 ? 1 : -1;

/** The next point of a lane, for a team's unit at `x`. The map draws lanes from left to right. */
export function waypoint({ data }: LanesWorld, lane: number, team: number, x: number): Vec2 {
  const { points } = data.map.objectsOf("lane")[lane], last = points.length - 1;
  let i = 0;
  const at = () => points[team === 0 ? i : last - i];
  while (i < last && (at().x - x) * forward(team) < LOOKAHEAD_METRES) i++;
  return at();
}

export function build(world: LanesWorld): void {
  const { map } = world.data;
  for (const { position, properties } of map.objectsOf("core")) {
    spawn(world, "core", properties.team, position).lane = -1;
  }
  for (const { position, properties } of map.objectsOf("tower")) {
    spawn(world, "tower", properties.team, position).lane = properties.lane;
  }
  for (const unit of world.state.units) {
    const figure = { ...agentOf(world, unit).position, radius: KINDS[unit.kind].radius };
    world.navigation.obstacles.add(figure, { seeThrough: true });
  }
  raiseShields(world);
}

/** A team's towers in a lane, the outermost first. */
export function towersOf(world: LanesWorld, team: number, lane: number): Unit[] {
  const x = (tower: Unit) => agentOf(world, tower).position.x * forward(team);
  return [...world.state.units]
    .filter((it) => it.kind === "tower" && it.team === team && it.lane === lane)
    .sort((a, b) => x(b) - x(a));
}

/** An outer tower shields the inner one, and the core is shielded until some lane has neither. */
export function raiseShields(world: LanesWorld): void {
  for (const core of world.state.units) {
    if (core.kind !== "core") continue;
    const lanes = world.data.map.objectsOf("lane").map((_, i) => towersOf(world, core.team, i));
    for (const [outer, inner] of lanes) if (inner) inner.shield = outer.handle;
    core.shield = lanes.every((it) => it.length > 0) ? lanes[0][0].handle : NONE;
  }
}

/** Sends out a rank, when one is due: soldiers first, and archers behind them. */
export function muster(world: LanesWorld): void {
  const { clock, units } = world.state, lanes = world.data.map.objectsOf("lane");
  const rank = clock % world.ticks(WAVE.seconds) / world.ticks(WAVE.rankSeconds);
  if (!Number.isInteger(rank) || rank >= WAVE.ranks) return;
  if (units.size + 2 * lanes.length * WAVE.files > MAX_UNITS - SEATS) return;
  for (const team of [0, 1]) {
    for (const [lane, { points }] of lanes.entries()) {
      const taken = 2 - towersOf(world, 1 - team, lane).length, { x, y } = points.at(-team)!;
      for (let file = 0; file < WAVE.files; file++) {
        const position = { x: x + (file % 2) * forward(team), y: y + (file - 2) * 0.7 };
        const unit = spawn(world, rank < 0.6 * WAVE.ranks ? "soldier" : "archer", team, position);
        unit.might = 1 + GROWTH.minute * clock / world.ticks(60) + GROWTH.tower * taken;
        Object.assign(unit, { lane, health: fullHealth(unit) });
      }
    }
  }
}

export function march(world: LanesWorld, unit: Unit): void {
  const { navigation: { crowd }, state: { units } } = world;
  // The route of a chase would give a hidden foe away.
  const last = units.get(unit.target), hasLostSight = last && !isShown(world, last, unit.team);
  if (hasLostSight || isLooking(world, unit)) {
    unit.target = nearestFoe(world, unit, AGGRO_METRES)?.handle ?? NONE;
    if (!unit.target) {
      const { x, y } = waypoint(world, unit.lane, unit.team, agentOf(world, unit).position.x);
      crowd.moveTo(unit.agent, { x, y: y + unit.index % WAVE.files - 2 });
    }
  }
  const foe = units.get(unit.target);
  const isInRange = foe && crowd.chase(unit.agent, foe.agent, KINDS[unit.kind].range);
  if (isInRange && canAttack(world, unit)) attack(world, unit, foe);
}

/** A building shoots the nearest foe, but first a hero who is attacking one of its own. */
export function guard(world: LanesWorld, unit: Unit): void {
  if (!canAttack(world, unit) || !isLooking(world, unit)) return;
  const { navigation: { crowd }, state: { units } } = world, { range, damage } = KINDS[unit.kind];
  const isBully = (foe: Unit) =>
    isHero(foe) && isLoud(world, foe) && (units.get(foe.target)?.seat ?? -1) >= 0;
  const foe = nearestFoe(world, unit, range, isBully);
  attack(world, unit, foe);
  if (!foe) return;
  for (const { team, user } of crowd.within(agentOf(world, foe), SPLASH_METRES)) {
    const other = units.get(user)!;
    if (team === foe.team && !isBuilding(other)) hurt(world, other, damage / 4, -1);
  }
}
