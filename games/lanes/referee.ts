// The fallen, the clock and the result.
import { raiseShields } from "./armies.ts";
import { type LanesWorld, TEAMS } from "./schema.ts";
import { isBuilding, isHero, remove } from "./units.ts";

/** Death costs more as a match goes on, so that a late fight decides it. */
const RESPAWN_SECONDS = { atFirst: 5, eachMinute: 2.5 };

export function bury(world: LanesWorld): void {
  const { units, heroes, clock } = world.state, { atFirst, eachMinute } = RESPAWN_SECONDS;
  for (const unit of units) {
    if (unit.health > 0) continue;
    if (isHero(unit)) {
      const hero = heroes.at(unit.seat)!;
      hero.deaths++;
      hero.respawnAt = world.tick + world.ticks(atFirst + eachMinute * clock / world.ticks(60));
    }
    const wasBuilding = isBuilding(unit);
    remove(world, unit);
    if (wasBuilding) raiseShields(world);
  }
}

export const secondsLeft = ({ settings, state, dt }: LanesWorld) =>
  60 * settings.minutes - state.clock * dt;

/** The health of all of a team's buildings. */
export function soundness({ state }: LanesWorld, team: number): number {
  let health = 0;
  for (const unit of state.units) if (unit.team === team && isBuilding(unit)) health += unit.health;
  return health;
}

/** A core's fall ends a match. At full time, the team whose buildings have more health wins. */
export function keepTime(world: LanesWorld): void {
  const { state } = world, isTimeUp = ++state.clock >= world.ticks(60 * world.settings.minutes);
  if (isTimeUp && state.winner === "none") {
    const lead = soundness(world, 0) - soundness(world, 1);
    if (lead !== 0) state.winner = TEAMS[lead > 0 ? 0 : 1];
  }
  if (isTimeUp || state.winner !== "none") world.finish();
}

export const result = ({ state: { winner, clock }, dt }: LanesWorld) => ({
  winner: winner === "none" ? null : winner,
  seconds: Math.round(clock * dt),
});
