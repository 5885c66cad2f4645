// What each team is shown of the other.
import type { ViewOptions } from "../../mod.ts";
import { type Lanes, type LanesWorld, TEAMS, type Unit } from "./schema.ts";
import { SIGHT } from "./tuning.ts";
import { agentOf, isMinion, isShown } from "./units.ts";

export const sightOf = (unit: Unit) => isMinion(unit) ? SIGHT.minion : SIGHT.other;

/** Marks what the other team sees. That lasts a moment, so nothing flickers at the fog's edge. */
export function spot(world: LanesWorld): void {
  const { navigation, state: { units }, tick } = world, team = tick % 2;
  const vision = navigation.vision(
    navigation.crowd,
    (agent) => agent.team === team ? sightOf(units.get(agent.user)!) : 0,
  );
  for (const unit of units) {
    if (unit.team === team || !vision.sees(agentOf(world, unit).position)) continue;
    unit.spottedUntil = tick + world.ticks(SIGHT.lingerSeconds);
  }
}

function isHeroShown(world: LanesWorld, seat: number, team: number): boolean {
  const hero = world.state.heroes.at(seat), unit = hero && world.state.units.get(hero.unit);
  return unit ? isShown(world, unit, team) : hero?.team === team;
}

export const views: ViewOptions<Lanes, number> = {
  audience: (player) => TEAMS.indexOf(player.team),
  hide(world, team, hide) {
    for (const unit of world.state.units) if (!isShown(world, unit, team)) hide(unit);
    for (const hero of world.state.heroes) {
      if (isHeroShown(world, hero.index, team)) continue;
      hide(hero, "unit", "role", "xp", "shots", "shootAt", "dashAt");
    }
  },
  // No event or bolt needs hiding, since each is of a unit that is loud.
  showInput: ({ seat }, team, world) => isHeroShown(world, seat, team),
  serverOnly: ["units.spottedUntil"],
  spectators: { delaySeconds: 10 },
  revealAtEnd: true,
};
