// A crowd of units that wander and chase ten heroes, who shoot.
import { type BodyId, defineGame, field, input, math, predictOnly, table } from "../../mod.ts";
import { type AgentId, navigation } from "../../navigation.ts";

const SHOT_SECONDS = 0.6, SIGHT_METRES = 6, UNIT_SPEED = 3, HERO_SPEED = 6, SHOT_SPEED = 20;
/** Each unit has this much ground, so 1,000 of them fill 200 by 200 m. */
const SQUARE_METRES = 40;
/** Scratch: each hero's x and y. */
const spots = new Float64Array(20);

export interface HordeOptions {
  readonly units: number;
  /** What moves a unit: the game itself, the physics, or a crowd. */
  readonly kind: "rows" | "bodies" | "agents";
  /** What a player's prediction covers: all, only their own, or also what is this near. */
  readonly covers: "all" | "own" | number;
}

export function horde({ units: count, kind, covers }: HordeOptions) {
  const hasBodies = kind === "bodies", hasAgents = kind === "agents";
  const half = Math.sqrt(count * SQUARE_METRES) / 2;
  const moving = { position: field.vector, body: field.handle<BodyId>() };
  return defineGame({
    name: "horde",
    version: 1,
    maxPlayers: 10,
    numbers: "plain",
    input: { x: input.axis(), y: input.axis(), fire: input.button() },
    physics: hasBodies ? { bodies: count + 10, gravity: { x: 0, y: 0 } } : undefined,
    navigation: hasAgents
      ? navigation({
        level: { bounds: { x: -half, y: -half, width: 2 * half, height: 2 * half } },
        crowd: { agents: count },
      })
      : undefined,
    state: {
      heroes: table(10, { ...moving, shots: field.int }),
      units: table(count, {
        ...moving,
        goal: field.vector,
        hunts: field.bool,
        agent: field.handle<AgentId>(),
      }),
      shots: table(64, {
        position: field.vector,
        speed: field.fixed,
        seat: field.int,
        key: field.int,
        endTick: field.int,
      }),
    },
    events: { shot: {}, landed: {} },
    predict: covers === "all" ? undefined : predictOnly(
      (
        { state },
        seat,
      ) => [state.heroes.at(seat), ...[...state.shots].filter((it) => it.seat === seat)],
      { within: covers === "own" ? 0 : covers, events: ["shot"] },
    ),
    setup(world) {
      const { state, random, physics } = world;
      const anywhere = () => ({ x: random.between(-half, half), y: random.between(-half, half) });
      for (let i = 0; i < count + 10; i++) {
        const row = state.units.spawn() ?? state.heroes.spawn()!;
        row.position = anywhere();
        if ("goal" in row) Object.assign(row, { goal: anywhere(), hunts: i % 4 === 0 });
        if ("agent" in row && hasAgents) {
          row.agent =
            world.navigation.crowd.add({ position: row.position, speed: UNIT_SPEED })!.handle;
        }
        if (!hasBodies) continue;
        const shapes = [{ type: "circle", radius: 0.5 }] as const;
        row.body = physics.bodies.create({ position: row.position, shapes });
      }
    },
    step(world) {
      const { state: { heroes, units, shots }, physics, dt } = world;
      for (const { seat, input } of world.players) {
        const hero = heroes.at(seat);
        if (!hero) continue;
        const x = input.x * HERO_SPEED, y = input.y * HERO_SPEED;
        if (hasBodies) physics.bodies.setVelocity(hero.body, { x, y });
        else hero.position = { x: hero.position.x + x * dt, y: hero.position.y + y * dt };
        const shot = input.fire.presses > 0 ? shots.spawn() : undefined;
        if (!shot) continue;
        Object.assign(shot, { seat, position: hero.position, key: ++hero.shots * 10 + seat });
        shot.speed = input.x < 0 ? -SHOT_SPEED : SHOT_SPEED;
        shot.endTick = world.tick + world.ticks(SHOT_SECONDS);
        world.emit("shot", shot.key);
      }
      let seen = 0;
      for (const { position: { x, y } } of heroes) spots.set([x, y], 2 * seen++);
      for (const unit of units) {
        const { position: { x, y }, goal } = unit;
        let dx = goal.x - x, dy = goal.y - y;
        if (dx * dx + dy * dy < 1) unit.goal = { x: y, y: -x };
        for (let i = 0; i < seen && unit.hunts; i++) {
          const heroX = spots[2 * i] - x, heroY = spots[2 * i + 1] - y;
          if (heroX * heroX + heroY * heroY > SIGHT_METRES * SIGHT_METRES) continue;
          dx = heroX;
          dy = heroY;
        }
        const pace = UNIT_SPEED / Math.max(Math.sqrt(dx * dx + dy * dy), 1);
        if (hasBodies) physics.bodies.setVelocity(unit.body, { x: dx * pace, y: dy * pace });
        else if (hasAgents) {
          world.navigation.crowd.steer(unit.agent, {
            x: dx * pace / UNIT_SPEED,
            y: dy * pace / UNIT_SPEED,
          });
        } else {
          unit.position.x = x + dx * pace * dt;
          unit.position.y = y + dy * pace * dt;
        }
      }
      for (const shot of shots) {
        shot.position.x += shot.speed * dt;
        if (world.tick < shot.endTick) continue;
        world.emit("landed", shot.key);
        shots.remove(shot);
      }
      if (hasAgents) {
        const { crowd } = world.navigation;
        crowd.step();
        for (const unit of units) unit.position = crowd.get(unit.agent)!.position;
      }
      if (!hasBodies) return;
      physics.step();
      for (const hero of heroes) hero.position = physics.bodies.position(hero.body);
      for (const unit of units) unit.position = physics.bodies.position(unit.body);
    },
    bot: ({ seat, random, setInput }) => ({ state, tickRate }) => {
      const { x, y } = state.heroes.at(seat)!.position;
      setInput({ fire: random.between(0, tickRate) < 2 });
      if (random.between(0, tickRate) >= 2) return;
      const heading = random.between(0, 2 * Math.PI), isAstray = Math.max(x, -x, y, -y) > half;
      const angle = isAstray ? math.atan2(-y, -x) : heading;
      setInput({ x: math.cos(angle), y: math.sin(angle) });
    },
  });
}
