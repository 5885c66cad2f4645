// A game that hides one of everything, with bodies that meet across the edge of the fog.
import { type BodyId, defineGame, field, input, type RowHandle, table, vec2 } from "../../mod.ts";

const SIGHT = 7;

export const skirmish = defineGame({
  name: "skirmish",
  version: 1,
  maxPlayers: 4,
  tickRate: 20,
  numbers: "plain",
  input: { moveX: input.axis(), moveY: input.axis(), fire: input.button() },
  commands: { whisper: { to: field.range(0, 3), word: field.int } },
  physics: { bodies: 80, joints: 40, gravity: { x: 0, y: 0 } },
  state: {
    units: table(70, {
      team: field.int,
      seat: field.int,
      hp: field.int,
      gold: field.int,
      plan: field.int,
      bag: field.list(40, field.int),
      target: field.handle<RowHandle>(),
      body: field.handle<BodyId>(),
    }),
    deck: field.array(4, field.int),
    words: field.int,
    wind: field.number,
    tiles: field.grid(32, 32, field.record({ trap: field.bool })),
  },
  events: { hit: { unit: field.handle<RowHandle>(), hp: field.int }, gust: { wind: field.number } },
  setup({ physics, state, secret }) {
    const points = [{ x: -15, y: -15 }, { x: -15, y: 15 }, { x: 15, y: 15 }, { x: 15, y: -15 }];
    physics.bodies.create({ type: "static", shapes: [{ type: "chain", points, loop: true }] });
    state.deck = [0, 1, 2, 3].map(() => secret.bits());
  },
  step(world, frame) {
    const { physics, state, random, secret } = world, { units } = state, { bodies } = physics;
    function spawn(team: number, seat: number): BodyId | undefined {
      const unit = units.spawn(), position = { x: random.between(-13, 13), y: team * 20 - 10 };
      if (!unit) return;
      const points = [{ x: -0.8, y: -0.5 }, { x: 0.8, y: -0.5 }, { x: 0, y: 0.9 }];
      const shape = unit.index % 3
        ? { type: "circle", radius: 0.8 } as const
        : { type: "polygon", points } as const;
      Object.assign(unit, { team, seat, hp: seat < 0 ? 3 : 999, plan: secret.int(0, 99) });
      return unit.body = bodies.create({
        ...{ position, linearDamping: 3, angularDamping: 3, user: unit.handle },
        shapes: [{ ...shape, events: true }],
      });
    }
    for (const { kind, seat } of frame.changes) if (kind === "joined") spawn(seat % 2, seat);
    for (const { type, data } of frame.commands) if (type === "whisper") state.words += data.word;
    if (world.tick % 4 === 0 && units.size < 60) {
      const bodyA = spawn(world.tick / 4 % 2, -1), bodyB = spawn(world.tick / 4 % 2, -1);
      if (bodyA && bodyB && random.chance(0.3)) {
        const ends = { anchorA: bodies.position(bodyA), anchorB: bodies.position(bodyB) };
        physics.joints.create({
          type: "distance",
          bodyA,
          bodyB,
          ...ends,
          length: 3,
          breakForce: 300,
        });
      }
    }
    if (world.tick % 16 === 0) {
      world.emit("gust", world.tick / 7, { wind: state.wind = secret.float() });
    }
    for (const unit of units) {
      const stick = world.players.at(unit.seat)?.input;
      unit.gold++;
      if (stick) bodies.setVelocity(unit.body, { x: 9 * stick.moveX, y: 9 * stick.moveY });
      else if (unit.index % 4 && (world.tick + unit.index) % 16 === 0) {
        bodies.setVelocity(unit.body, { x: random.between(-9, 9), y: 15 - 30 * unit.team });
      }
      if (!stick?.fire.presses) continue;
      if (unit.bag.length < 40) unit.bag.push(secret.int(1, 9));
      state.tiles.set(secret.int(0, 31), unit.team, { trap: true });
    }
    physics.step();
    for (const event of physics.events) {
      const unit = units.get(event.userA), other = units.get(event.userB);
      if (event.type !== "begin" || !unit || !other || unit.team === other.team) continue;
      unit.target = other.handle;
      world.emit("hit", unit.handle + --unit.hp, { unit: unit.handle, hp: unit.hp });
    }
    for (const unit of units) {
      if (unit.hp > 0) continue;
      bodies.destroy(unit.body);
      units.remove(unit);
      unit.plan = 7;
    }
    // The first player's hero is never removed, but a view may lack it.
    const isThere = !world.players.at(0) || [...units].some(({ seat }) => seat === 0);
    if (!isThere && world.tick % 9 === 0) throw new Error("The hero is missing.");
  },
  views: {
    audience: (player, world) => (player.seat + (player.seat === 3 ? world.tick / 50 | 0 : 0)) % 2,
    hide({ state, physics: { bodies } }, team, hide) {
      const eyes = [...state.units].filter((unit) => unit.team === team && unit.seat >= 0);
      for (const unit of state.units) {
        if (unit.team === team) continue;
        const at = bodies.position(unit.body);
        if (!eyes.some(({ body }) => vec2.distance(bodies.position(body), at) < SIGHT)) hide(unit);
        else hide(unit, "gold", "bag");
      }
      for (let x = 0; x < 32; x++) hide(state.tiles.get(x, 1 - team)!);
    },
    hideEvent: (event, team, { state }) =>
      event.type === "hit" && state.units.get(event.data.unit)?.team !== team,
    showInput: (player) => player.seat === 1 && ["moveX"],
    showCommand: (command, player) => command.type === "whisper" && command.data.to === player.seat,
    serverOnly: ["deck", "units.plan"],
  },
});
