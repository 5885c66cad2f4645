// What minions, heroes and buildings have in common: they appear, choose a foe, strike and fall.
import { NONE, type Vec2 } from "../../mod.ts";
import type { Agent } from "../../navigation.ts";
import { type LanesWorld, MAX_UNITS, TEAMS, type Unit } from "./schema.ts";
import { KINDS, SIGHT } from "./tuning.ts";

/** A unit looks for a foe on one tick in this many. */
const LOOK_TICKS = 5;

export const isHero = (unit: Unit) => unit.seat >= 0;
export const isBuilding = (unit: Unit) => KINDS[unit.kind].speed === 0;
export const isMinion = (unit: Unit) => !isHero(unit) && !isBuilding(unit);
export const fullHealth = (unit: Unit) => Math.round(KINDS[unit.kind].health * unit.might);
export const agentOf = (world: LanesWorld, unit: Unit) => world.navigation.crowd.get(unit.agent)!;

export function spawn(world: LanesWorld, kind: Unit["kind"], team: number, position: Vec2): Unit {
  const unit = world.state.units.spawn()!, { radius, speed, health } = KINDS[kind];
  const body = speed === 0 ? { static: true } : { speed };
  const agent = world.navigation.crowd.add({ position, radius, team, user: unit.handle, ...body })!;
  return Object.assign(unit, { agent: agent.handle, kind, team, health, might: 1, seat: -1 });
}

export function remove({ navigation, state }: LanesWorld, unit: Unit): void {
  navigation.crowd.remove(unit.agent);
  state.units.remove(unit);
}

/** Whether it fought a moment ago, which gives it away even in a bush. */
export function isLoud(world: LanesWorld, unit: Unit): boolean {
  const foughtAt = Math.max(unit.attackedAt, unit.hurtAt);
  return foughtAt > 0 && world.tick < foughtAt + world.ticks(SIGHT.lingerSeconds);
}

/** Whether a team sees it. A view lacks `spottedUntil`, but holds only what is seen. */
export const isShown = (world: LanesWorld, unit: Unit, team: number) =>
  world.isPartial || unit.team === team || world.tick < unit.spottedUntil || isBuilding(unit) ||
  isLoud(world, unit);

/** The nearest foe in sight that has no shield. One that is `preferred` goes before others. */
export function nearestFoe(
  world: LanesWorld,
  unit: Unit,
  range: number,
  preferred?: (foe: Unit) => boolean,
): Unit | undefined {
  const { navigation, state: { units } } = world, self = agentOf(world, unit);
  let nearest: Unit | undefined;
  for (const agent of navigation.crowd.within(self, range, isFoe)) {
    const foe = units.get(agent.user)!;
    if (units.get(foe.shield) || (nearest && !preferred!(foe))) continue;
    if (!isShown(world, foe, unit.team)) continue;
    if (!preferred || preferred(foe)) return foe;
    nearest = foe;
  }
  return nearest;
}

const isFoe = (other: Agent<number>, self: Agent<number>) => other.team !== self.team;

export const isLooking = ({ tick }: LanesWorld, unit: Unit) =>
  (tick + unit.index) % LOOK_TICKS === 0;

export const canAttack = (world: LanesWorld, unit: Unit) =>
  world.tick >= unit.attackedAt + world.ticks(KINDS[unit.kind].seconds);

export function attack(world: LanesWorld, unit: Unit, foe: Unit | undefined): void {
  unit.target = foe?.handle ?? NONE;
  if (!foe) return;
  unit.attackedAt = world.tick;
  hurt(world, foe, KINDS[unit.kind].damage * unit.might, unit.seat);
}

/** `by` is the seat of the hero who did it, or -1. */
export function hurt(world: LanesWorld, unit: Unit, amount: number, by: number): void {
  if (unit.health <= 0) return;
  const { seat: victim, kind, team } = unit, { position } = agentOf(world, unit);
  const damage = Math.round(amount), key = unit.health * MAX_UNITS + unit.index;
  unit.health -= damage;
  unit.hurtAt = world.tick;
  if (by >= 0 || isHero(unit)) world.emit("hit", key, { by, victim, damage, position });
  if (unit.health > 0) return;
  world.emit("fell", unit.handle, { by, victim, kind, team, position });
  if (kind === "core") world.state.winner = TEAMS[1 - team];
  const killer = by >= 0 && world.state.heroes.at(by);
  if (!killer) return;
  killer.xp += KINDS[kind].xp;
  if (isHero(unit)) killer.kills++;
}
