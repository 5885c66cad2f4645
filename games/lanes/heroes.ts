// The players' heroes, and their skill shots.
import { type Frame, type Player, vec2 } from "../../mod.ts";
import { type Bolt, type Hero, type Lanes, type LanesWorld, SEATS, TEAMS } from "./schema.ts";
import { DASH, HEALING, KINDS, LEVELS, ROLES, SHOTS } from "./tuning.ts";
import { agentOf, attack, canAttack, fullHealth, hurt, isBuilding, isHero } from "./units.ts";
import { nearestFoe, remove, spawn } from "./units.ts";

export const levelOf = ({ xp }: Hero) => Math.min(1 + Math.floor(xp / LEVELS.xp), LEVELS.most);
const mightOf = (hero: Hero) => 1 + LEVELS.gain * (levelOf(hero) - 1);

export const fountainOf = ({ data }: LanesWorld, team: number) =>
  data.map.objectsOf("fountain").find((it) => it.properties.team === team)!.position;

/** In the pick phase, while dead, and at the fountain, where a latecomer starts. */
export function mayPick(world: LanesWorld, hero: Hero): boolean {
  const unit = world.state.units.get(hero.unit), home = fountainOf(world, hero.team);
  return world.phase === "lobby" || !unit ||
    vec2.within(agentOf(world, unit).position, home, HEALING.fountainMetres);
}

/** Gives each player a hero of their team and their pick. */
export function enlist(world: LanesWorld, { changes, commands }: Frame<Lanes>): void {
  const { heroes, units, bolts, clock } = world.state;
  for (const { kind, seat } of changes) {
    if (kind !== "joined" && kind !== "left") continue;
    const hero = heroes.at(seat), unit = hero && units.get(hero.unit), bolt = bolts.at(seat);
    if (unit) remove(world, unit);
    if (bolt) bolts.remove(bolt);
    if (hero) heroes.remove(hero);
    // A latecomer has about what the others have earned.
    const xp = Math.floor(clock * world.dt);
    // Teams take seats in turn, so their bots have the same roles.
    const role = ROLES[Math.floor(seat / TEAMS.length) % ROLES.length];
    if (kind === "joined") Object.assign(heroes.spawn(seat)!, { role, xp });
  }
  for (const { seat, type, data } of commands) {
    const hero = heroes.at(seat);
    if (type === "pick" && hero && mayPick(world, hero)) hero.role = data.role;
  }
  for (const { seat, team } of world.players) {
    const hero = heroes.at(seat)!, unit = units.get(hero.unit);
    hero.team = TEAMS.indexOf(team);
    if (unit?.kind === hero.role && unit.team === hero.team) continue;
    if (unit) remove(world, unit);
    if (!world.isPartial && world.tick >= hero.respawnAt) revive(world, hero);
  }
}

function revive(world: LanesWorld, hero: Hero): void {
  const place = vec2.add(fountainOf(world, hero.team), vec2.fromAngle(hero.index * 0.63, 2.2));
  const unit = spawn(world, hero.role, hero.team, place);
  unit.might = mightOf(hero);
  Object.assign(unit, { seat: hero.index, health: fullHealth(unit) });
  hero.unit = unit.handle;
}

export function play(world: LanesWorld, { seat, input }: Player<Lanes>): void {
  const { navigation: { crowd }, state: { heroes, units, bolts }, tick } = world;
  const hero = heroes.at(seat)!, unit = units.get(hero.unit);
  if (!unit) return;
  const agent = agentOf(world, unit), { position } = agent, { aim } = input;
  const stick = vec2.clampLength({ x: input.moveX, y: input.moveY }, 1);
  const isMoving = stick.x !== 0 || stick.y !== 0;

  // Pushed and not steered, a hero wades through a crowd. So it can be predicted without one.
  crowd.hold(agent);
  if (input.dash.presses > 0 && tick >= hero.dashAt) {
    hero.dashAt = tick + world.ticks(DASH.seconds);
    crowd.push(agent, vec2.fromAngle(isMoving ? vec2.angle(stick) : aim, DASH.metres), DASH.ticks);
  } else if (isMoving && agent.pushTicks === 0) {
    crowd.push(agent, vec2.scale(stick, agent.speed * world.dt));
  }

  if ((input.shoot.down || input.shoot.presses > 0) && tick >= hero.shootAt) {
    const { role } = hero, { range, seconds } = SHOTS[role];
    Object.assign(bolts.spawn(seat)!, { role, position, aim, metresLeft: range });
    hero.shootAt = tick + world.ticks(seconds);
    unit.attackedAt = tick;
    world.emit("shot", ++hero.shots * SEATS + seat, { seat, position });
  } else if (canAttack(world, unit)) {
    const isPrize = (foe: typeof unit) => isHero(foe) || isBuilding(foe);
    attack(world, unit, nearestFoe(world, unit, KINDS[unit.kind].range, isPrize));
  }

  const isHome = vec2.within(position, fountainOf(world, unit.team), HEALING.fountainMetres);
  const hasRested = tick >= unit.hurtAt + world.ticks(HEALING.restSeconds);
  const share = (isHome ? HEALING.fountain : hasRested ? HEALING.rested : 0) * world.dt;
  unit.might = mightOf(hero);
  if (unit.health <= 0) return;
  unit.health = Math.min(unit.health + share * fullHealth(unit), fullHealth(unit));
}

export function fly(world: LanesWorld, bolt: Bolt): void {
  const { navigation, state: { heroes, units, bolts } } = world, seat = bolt.index;
  const hero = heroes.at(seat)!, shot = SHOTS[bolt.role], metres = shot.speed * world.dt;
  const next = vec2.add(bolt.position, vec2.fromAngle(bolt.aim, metres));
  const strike = (radius: number) => {
    for (const agent of navigation.crowd.within(bolt.position, radius)) {
      const foe = units.get(agent.user)!;
      if (foe.team === hero.team || isBuilding(foe) || bolt.struck.includes(foe.handle)) continue;
      bolt.struck.push(foe.handle);
      hurt(world, foe, shot.damage * mightOf(hero), seat);
      if (shot.shove > 0) navigation.crowd.push(agent, vec2.fromAngle(bolt.aim, shot.shove), 3);
      if (isHero(foe)) bolt.metresLeft = 0;
    }
  };
  if (navigation.canSee(bolt.position, next)) bolt.position = next;
  else bolt.metresLeft = 0;
  bolt.metresLeft -= metres;
  strike(shot.radius);
  if (bolt.metresLeft > 0) return;
  strike(shot.blast);
  world.emit("blast", hero.shots * SEATS + seat, { role: bolt.role, position: bolt.position });
  bolts.remove(bolt);
}
