// A game that uses all that plain numbers offer. Heroes run about a yard, kick a ball, and send wisps
// to scorch the ground. It is here for its hashes, so every result ends in the state.
import { type BodyId, defineGame, field, type Frame, input, math } from "../../../mod.ts";
import { moveCharacter, NONE, type RowHandle, type Schema, table, vec2 } from "../../../mod.ts";
import type { Player, World } from "../../../mod.ts";
import { PROBES } from "./probes.ts";

const WISPS = 12, YARD = 16;
const probes = Object.values(PROBES);

const schema = {
  numbers: "plain",
  input: {
    run: input.axis(6),
    aim: input.angle(11),
    kick: input.button(),
    power: input.integer(1, 5),
  },
  commands: {
    send: {
      wisps: field.list(4, field.handle<RowHandle>()),
      to: field.vector,
      haste: field.number,
      order: field.record({ heat: field.range(1, 9), stance: field.oneOf("circle", "burn") }),
    },
  },
  state: {
    heroes: table(2, {
      body: field.handle<BodyId>(),
      velocity: field.vector,
      stamina: field.fixed,
      bag: field.array(3, field.record({ count: field.range(0, 99), worth: field.number })),
    }),
    wisps: table(WISPS, {
      position: field.vector,
      goal: field.vector,
      heading: field.number,
      speed: field.number,
      heat: field.int,
      rival: field.handle<RowHandle>(),
      trail: field.list(4, field.vector),
    }),
    ball: field.handle<BodyId>(),
    scorch: field.grid(YARD, YARD, field.range(0, 255)),
    /** What each of `PROBES` last gave, to the bit. */
    readings: field.array(probes.length, field.number),
    complaint: field.text(120),
  },
  events: {
    kicked: { at: field.vector, force: field.number, angles: field.array(2, field.fixed) },
  },
  data: { speed: 4.3, gravity: 9.81, drag: 0.7, prices: [0.1, 2.5, 90_000.3] },
} satisfies Schema;

type Yard = World<typeof schema>;

export default defineGame({
  ...schema,
  name: "plain",
  version: 1,
  maxPlayers: 2,
  tickRate: 50,
  physics: { bodies: 8, gravity: { x: 0, y: -9.81 } },
  setup,
  step(world, frame) {
    obey(world, frame);
    for (const player of world.players) moveHero(world, player);
    moveWisps(world);
    world.physics.step();
    takeReadings(world);
    if (world.tick % 16 === 0) blunder(world);
  },
  bot: (controls) => (world) => {
    const { random } = controls;
    if (!random.chance(0.1)) return;
    controls.setInput({
      run: random.between(-1, 1),
      aim: random.between(0, math.PI),
      kick: random.chance(0.5),
      power: random.int(1, 5),
    });
    controls.sendCommand("send", {
      wisps: [...world.state.wisps].filter(() => random.chance(0.3)).slice(0, 4).map((w) =>
        w.handle
      ),
      to: { x: random.between(1, YARD - 1), y: random.between(1, YARD - 1) },
      haste: random.float(),
      order: { heat: random.int(1, 9), stance: random.pick(["circle", "burn"] as const) },
    });
  },
});

function setup({ state, physics, random }: Yard): void {
  const corners = [[0, 0], [6, 0], [9, 0.9], [YARD, 0.3], [YARD, YARD], [0, YARD]];
  physics.bodies.create({
    type: "static",
    shapes: [{ type: "chain", loop: true, points: corners.map(([x, y]) => ({ x, y })) }],
  });
  state.ball = physics.bodies.create({
    position: { x: 7.7, y: 5 },
    shapes: [{ type: "circle", radius: 0.45, restitution: 0.6, density: 1.3 }],
  });
  for (let seat = 0; seat < 2; seat++) {
    state.heroes.spawn(seat)!.body = physics.bodies.create({
      type: "kinematic",
      position: { x: 3.1 + 9 * seat, y: 1.5 },
      shapes: [{ type: "capsule", from: { x: 0, y: 0.4 }, to: { x: 0, y: 1.3 }, radius: 0.4 }],
    });
  }
  for (let i = 0; i < WISPS; i++) {
    const wisp = state.wisps.spawn()!;
    wisp.position = wisp.goal = { x: random.between(1, YARD - 1), y: random.between(1, YARD - 1) };
  }
}

function obey({ state }: Yard, frame: Frame<typeof schema>): void {
  for (const command of frame.commands) {
    if (command.type !== "send") continue;
    const { wisps, to, haste, order } = command.data;
    for (const handle of wisps) {
      const wisp = state.wisps.get(handle)!;
      wisp.goal = to;
      wisp.speed += 5 * haste;
      wisp.heat = order.heat * 100 / (100 + wisp.heat);
      wisp.rival = order.stance === "circle" ? wisps[0] : NONE;
    }
  }
}

function moveHero(world: Yard, { seat, input }: Player<typeof schema>): void {
  const { state, physics, data, random, dt } = world, hero = state.heroes.at(seat)!;
  const wanted = { x: input.run * data.speed, y: hero.velocity.y - data.gravity * dt };
  const moved = moveCharacter(physics, hero.body, wanted, { pushForce: 40.5 });
  hero.velocity = moved.velocity;
  hero.stamina = math.moveToward(hero.stamina, 10, dt / 3);
  if (input.kick.presses === 0) return;

  if (moved.grounded) hero.velocity.y = Math.sqrt(2 * data.gravity * 1.2);
  const force = input.power * math.log(3 + hero.stamina);
  physics.bodies.applyImpulse(state.ball, vec2.fromAngle(input.aim, force));
  hero.stamina *= 0.8;
  const slot = hero.bag[random.int(0, 2)];
  slot.count = (slot.count + force) % 99;
  slot.worth += random.pick(data.prices) / force;

  const kicked = world.emit("kicked", world.tick * 2 + seat);
  kicked.at = physics.bodies.position(state.ball);
  kicked.force = force;
  kicked.angles = [input.aim, physics.bodies.angle(state.ball) % math.TAU];
}

function moveWisps({ state, data, dt, tick }: Yard): void {
  for (const wisp of state.wisps) {
    const goal = state.wisps.get(wisp.rival)?.position ?? wisp.goal, { trail } = wisp;
    const bearing = vec2.angle(vec2.sub(goal, wisp.position)) + math.sin(tick * dt * 3.3) / 2;
    wisp.heading = math.turnToward(wisp.heading, bearing, 6 * dt);
    wisp.speed = math.lerp(1.5, wisp.speed, math.exp(-data.drag * dt));
    wisp.position = vec2.add(wisp.position, vec2.fromAngle(wisp.heading, wisp.speed * dt));
    if (trail.length > 0 && vec2.within(trail[trail.length - 1], wisp.position, 0.7)) continue;

    if (trail.length === 4) trail.shift();
    trail.push(wisp.position);
    const [x, y] = [wisp.position.x, wisp.position.y]
      .map((metres) => math.clamp(Math.floor(metres), 0, YARD - 1));
    state.scorch.set(x, y, (state.scorch.get(x, y)! + wisp.heat * 1.5) % 255);
  }
}

/** Tries every probe on a live view, and on a vector of any size from 1e-7 to 1e7. */
function takeReadings({ state, random, tick }: Yard): void {
  const { position } = state.wisps.at(tick % WISPS)!, t = random.between(-1, 1);
  const size = math.pow(10, random.between(-7, 7));
  const any = { x: random.between(-size, size), y: random.between(-size, size) };
  for (let i = 0; i < probes.length; i++) state.readings[i] = probes[i](any, position, t);
}

/** Makes a write that must fail, and keeps the error's words. */
function blunder({ state, physics, random }: Yard): void {
  const hero = state.heroes.at(random.int(0, 1))!, huge = math.exp(random.between(22, 700));
  const unfit = random.pick([NaN, Infinity, -Infinity]), bad = random.pick([unfit, huge, -huge]);
  const write = random.pick<() => unknown>([
    () => hero.bag[2].worth = unfit,
    () => hero.bag[1].count = bad,
    () => hero.stamina = bad,
    () => hero.velocity.y = bad,
    () => state.wisps.at(3)!.heat = bad,
    () => state.scorch.set(2, 5, bad),
    () => physics.bodies.setVelocity(state.ball, { x: bad, y: 0 }),
  ]);
  try {
    write();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    state.complaint = error.message;
    return;
  }
  throw new Error(`This write was let through: ${write}`);
}
