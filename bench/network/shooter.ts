// A top-down shooter with hit-scan guns, in which everyone dodges.
import type { Behaviour } from "../../engine/game/contract.ts";
import {
  type BodyId,
  defineGame,
  field,
  input,
  lagCompensation,
  math,
  type Random,
  table,
  type World,
} from "../../mod.ts";

export const RADIUS = 0.4;
export const RANGE = 40;
const SEATS = 8;
const SPEED = 6;
/** Half the side of the walled square. */
const HALF = 10;
/** A dodger keeps one heading for between so many seconds. */
const LEAST_RUN = 0.15, MOST_RUN = 0.6;

const schema = {
  numbers: "plain",
  input: { x: input.axis(2), y: input.axis(2), aim: input.angle(12), fire: input.button() },
  state: {
    heroes: table(SEATS, { body: field.handle<BodyId>(), shots: field.int, hits: field.int }),
  },
  /** `target` is the seat that was hit, or -1. */
  events: { shot: { seat: field.int, target: field.int, lagMs: field.int } },
} as const;

export type Shooter = typeof schema;

/** The game, with lag compensation up to `limitMs`, or without that, with none. */
export function shooter(limitMs?: number, more: Partial<Behaviour<Shooter>> = {}) {
  return defineGame({
    ...schema,
    ...more,
    name: "shooter",
    version: 1,
    maxPlayers: SEATS,
    physics: { bodies: 16, gravity: { x: 0, y: 0 } },
    lagCompensation: limitMs === undefined ? undefined : lagCompensation({ limitMs }),
    setup({ physics }) {
      for (const [x, y] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
        physics.bodies.create({
          type: "static",
          position: { x: x * (HALF + 1), y: y * (HALF + 1) },
          shapes: [{ type: "box", width: x ? 2 : 2 * HALF, height: y ? 2 : 2 * HALF }],
        });
      }
    },
    step(world, { changes }) {
      const { heroes } = world.state, { bodies } = world.physics;
      for (const { kind, seat } of changes) {
        if (kind === "joined") spawn(world, seat);
        const leaver = kind === "left" ? heroes.at(seat) : undefined;
        if (leaver) bodies.destroy(leaver.body);
        if (leaver) heroes.remove(leaver);
      }
      for (const player of world.players) {
        const hero = heroes.at(player.seat), { x, y, aim, fire } = player.input;
        if (!hero) continue;
        const speed = x !== 0 && y !== 0 ? SPEED / Math.SQRT2 : SPEED;
        bodies.setVelocity(hero.body, { x: x * speed, y: y * speed });
        for (let i = 0; i < fire.presses; i++) {
          const seen = limitMs ? world.lagCompensation.seenBy(player, hero.body) : undefined;
          const hit = (seen ?? world.physics).castRay(
            (seen ?? bodies).position(hero.body),
            { x: RANGE * math.cos(aim), y: RANGE * math.sin(aim) },
            { ignore: hero.body },
          );
          const target = hit && heroes.get(hit.user), { seat } = player;
          if (target) hero.hits++;
          const shot = { seat, target: target?.index ?? -1, lagMs: seen?.lagMs ?? 0 };
          world.emit("shot", hero.shots++ * SEATS + seat, shot);
        }
      }
      world.physics.step();
    },
    bot: ({ seat, random, setInput }) => {
      const dodge = dodger(random);
      return (world) => {
        const { heroes } = world.state, own = heroes.at(seat);
        const other = [...heroes].find(({ index }) => index !== seat);
        if (!own || !other) return;
        const [from, to] = [own, other].map(({ body }) => world.physics.bodies.position(body));
        const aim = math.atan2(to.y - from.y, to.x - from.x);
        const fire = world.tick % world.ticks(0.3) === 0;
        setInput({ ...dodge(world.tick * world.dt), fire, aim: fire ? aim : undefined });
      };
    },
  });
}

/** Makes a function from the time in seconds to the keys of a player who turns without warning. */
export function dodger(random: Random<number>): (seconds: number) => { x: number; y: number } {
  let keys = { x: 0, y: 0 }, turnAt = 0;
  return (seconds) => {
    if (seconds < turnAt) return keys;
    turnAt = seconds + LEAST_RUN + (MOST_RUN - LEAST_RUN) * random.float();
    do keys = { x: random.int(-1, 1), y: random.int(-1, 1) }; while (keys.x === 0 && keys.y === 0);
    return keys;
  };
}

function spawn({ state, physics }: World<Shooter>, seat: number): void {
  const hero = state.heroes.spawn(seat)!, angle = 2 * Math.PI * seat * 3 / SEATS;
  hero.body = physics.bodies.create({
    position: { x: 6 * math.cos(angle), y: 6 * math.sin(angle) },
    shapes: [{ type: "circle", radius: RADIUS }],
    user: hero.handle,
  });
}
