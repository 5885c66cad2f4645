// A bot sees its team's view, and has only a player's controls.
import { type BotControls, type Vec2, vec2 } from "../../mod.ts";
import { forward, towersOf, waypoint } from "./armies.ts";
import { fountainOf } from "./heroes.ts";
import type { Lanes, LanesWorld, Unit } from "./schema.ts";
import { KINDS, SHOTS, SIGHT } from "./tuning.ts";
import { agentOf, fullHealth, isBuilding, isHero, isLoud, isMinion } from "./units.ts";
import { nearestFoe } from "./units.ts";

/** It thinks on one tick in this many, which is about a person's reaction time. */
const THINK_TICKS = 4;
/** The lanes of a team's heroes, in the order of their seats. */
const LANES = [1, 0, 2, 0, 2];
/** From then on a team pushes one lane together. */
const GROUP_SECONDS = 240;

const healthOf = (unit: Unit) => unit.health / fullHealth(unit);

/** The stick that walks a hero along the way to a goal. */
export function stickToward({ navigation }: LanesWorld, from: Vec2, goal: Vec2): Vec2 {
  const { points } = navigation.findPath(from, goal, { radius: KINDS.knight.radius });
  const corner = points.find((it) => !vec2.within(it, from, 0.3));
  return corner ? vec2.normalize(vec2.sub(corner, from)) : { x: 0, y: 0 };
}

export function createBot({ seat, random, setInput }: BotControls<Lanes>) {
  let isRetreating = false, thoughtAt = -Infinity, sway = { x: 0, y: 0 };
  return (world: LanesWorld): void => {
    if (world.tick < thoughtAt + THINK_TICKS) return;
    thoughtAt = world.tick;
    const hero = world.state.heroes.at(seat), me = hero && world.state.units.get(hero.unit);
    if (!me || world.phase !== "playing") return;
    const { position } = agentOf(world, me), shot = SHOTS[hero.role];
    const foe = nearestFoe(world, me, SIGHT.minion + 1, isHero), at = foe && agentOf(world, foe);
    const metres = at ? vec2.distance(at.position, position) : Infinity;
    isRetreating = healthOf(me) < (isRetreating ? 0.7 : 0.25);
    if (random.between(0, 1) < 0.25) sway = vec2.fromAngle(random.between(0, 6.3), 1.5);

    const goal = isRetreating ? fountainOf(world, me.team) : goalOf(world, me, foe, sway);
    const { x: moveX, y: moveY } = stickToward(world, position, goal);
    const isRival = foe !== undefined && isHero(foe);
    const shoot = !!at && !isBuilding(foe) && metres < shot.range && world.tick >= hero.shootAt;
    const dash = isRival && (isRetreating || healthOf(foe) < 0.3) && world.tick >= hero.dashAt;
    setInput({ moveX, moveY, shoot, dash: dash && random.between(0, 1) < 0.5 });
    if (!shoot) return;
    const lead = vec2.scale(at.velocity, random.between(0, 1.2) * metres / shot.speed);
    setInput({ aim: vec2.angle(vec2.sub(vec2.add(at.position, lead), position)) });
  };
}

/** Out of danger, or at a foe, or to its core if that is attacked, or to the front of its lane. */
function goalOf(world: LanesWorld, me: Unit, foe: Unit | undefined, sway: Vec2): Vec2 {
  const { navigation: { crowd }, state: { units } } = world, { position } = agentOf(world, me);
  const placeOf = (unit: Unit) => agentOf(world, unit).position;
  const near = (point: Vec2, metres: number) =>
    Array.from(crowd.within(point, metres), (it) => units.get(it.user)!);
  const around = near(position, KINDS.tower.range + 2), foes = around.filter(isFoeOf(me));
  const tower = foes.find(isBuilding);
  const escort = tower && near(placeOf(tower), KINDS.tower.range).filter(isFoeOf(tower));
  const isExposed = tower && (escort!.length < 4 || tower.target === me.handle);
  const isMobbed = foes.filter((it) => it.target === me.handle).length > me.health / 60;
  if (isExposed || isMobbed) return fountainOf(world, me.team);

  const prey = tower && !units.get(tower.shield) && !(foe && isHero(foe)) ? tower : foe;
  if (prey && !units.get(prey.shield)) {
    const reach = 0.8 * KINDS[me.kind].range + KINDS[prey.kind].radius;
    const away = vec2.add(vec2.sub(position, placeOf(prey)), sway);
    return vec2.add(placeOf(prey), vec2.withLength(away, reach));
  }
  const core = [...units].find((it) => it.kind === "core" && it.team === me.team);
  if (core && isLoud(world, core)) return vec2.add(placeOf(core), vec2.scale(sway, 2));

  const lane = laneOf(world, me), ahead = (unit: Unit) => placeOf(unit).x * forward(me.team);
  const [invader] = [...units].filter((it) => isFoeOf(me)(it) && isMinion(it) && it.lane === lane)
    .sort((a, b) => ahead(a) - ahead(b));
  const [front] = [...units].filter((it) => it.team === me.team && !isHero(it) && it.lane === lane)
    .sort((a, b) => ahead(b) - ahead(a));
  const post = invader ?? front;
  return vec2.add(post ? placeOf(post) : waypoint(world, lane, 1 - me.team, position.x), sway);
}

const isFoeOf = (me: Unit) => (other: Unit) => other.team !== me.team;

/** Its own at first, and later the one in which the other team is weakest. */
function laneOf(world: LanesWorld, me: Unit): number {
  const { heroes, clock } = world.state;
  const rank = [...heroes].filter((it) => it.team === me.team && it.index < me.seat).length;
  if (clock < world.ticks(GROUP_SECONDS) || rank === 0) return LANES[rank % LANES.length];
  const health = [0, 1, 2].map((lane) =>
    towersOf(world, 1 - me.team, lane).reduce((sum, it) => sum + it.health, 0)
  );
  return health.indexOf(Math.min(...health));
}
