/**
 * The arena: up to eight tanks in a maze, seen from above.
 *
 * @module
 */
import { defineGame, type Frame, fx, vector } from "../../mod.ts";
import { createBot } from "./bot.ts";
import { fly, shoot } from "./bullets.ts";
import { wallShape } from "./maze.ts";
import { referee, result, startRound } from "./rounds.ts";
import { type ArenaWorld, MAX_PLAYERS, schema } from "./schema.ts";
import { drive, removeBody, spawnTank } from "./tanks.ts";

const at = vector();

export default defineGame({
  name: "arena",
  version: 1,
  maxPlayers: MAX_PLAYERS,
  ...schema,
  rematch: { hostMaySet: ["rounds", "killsToWin", "roundSeconds"] },
  botsYield: true,
  physics: {
    bodies: MAX_PLAYERS + 1,
    shapes: 128,
    contacts: 128,
    gravity: vector(0, 0),
    sleeping: false,
  },
  setup,
  step,
  result,
  bot: createBot,
});

function setup(world: ArenaWorld): void {
  world.physics.bodies.create({ type: "static", shapes: world.level.walls.map(wallShape) });
  world.state.winner = -1;
  startRound(world);
}

function step(world: ArenaWorld, { changes }: Frame): void {
  const { state: { tanks, bullets }, physics } = world;
  for (let i = 0; i < changes.length; i++) {
    if (changes[i].kind === "joined") spawnTank(world, tanks.spawn(changes[i].seat)!);
    if (changes[i].kind === "left") leave(world, changes[i].seat);
  }
  for (const { seat, input } of world.players) {
    const tank = tanks.at(seat)!;
    if (tank.body) {
      tank.aim = input.aim;
      drive(world, tank, input);
      shoot(world, tank, input);
    } else {
      tank.respawn = fx.sub(tank.respawn, world.dt);
      if (tank.respawn <= 0) spawnTank(world, tank);
    }
  }
  physics.step();
  for (const tank of tanks) if (tank.body) tank.position = physics.bodies.position(tank.body, at);
  for (const bullet of bullets) fly(world, bullet);
  referee(world);
}

function leave(world: ArenaWorld, seat: number): void {
  const { tanks, bullets } = world.state, tank = tanks.at(seat)!;
  // Or the seat's next player would be paid for them.
  for (const bullet of bullets) if (bullet.seat === seat) bullets.remove(bullet);
  removeBody(world, tank);
  tanks.remove(tank);
}
