/**
 * Football's rules in `Fixed`, with scratch vectors and no garbage: the yardstick for plain numbers.
 * A test holds the two to the same play.
 *
 * @module
 */
import { defineGame, fixed, type Frame, vec, vector } from "../../mod.ts";
import { createBot } from "./bot.ts";
import { move, takeKicks } from "./footballers.ts";
import { buildPitch } from "./pitch.ts";
import { keepTime, result, watchBall } from "./referee.ts";
import { type FootballWorld, MAX_PLAYERS, schema } from "./schema.ts";
import { admit, grantWishes } from "./teams.ts";

const velocity = vector();

export default defineGame({
  name: "fixed-football",
  version: 1,
  maxPlayers: MAX_PLAYERS,
  minPlayers: 2,
  ...schema,
  physics: { bodies: 8, shapes: 64, contacts: 64, events: 32, gravity: vector(0, -20) },
  rematch: { hostMaySet: ["goalsToWin", "seconds"] },
  botsYield: true,
  setup,
  canStart,
  step,
  result,
  bot: createBot,
});

function setup(world: FootballWorld): void {
  buildPitch(world);
  world.state.clock = fixed(world.settings.seconds);
  world.state.lastTouch = -1;
}

function canStart(world: FootballWorld): true | string {
  let red = 0;
  for (const { team } of world.players) if (team === "red") red++;
  return red > 0 && red < world.players.size || "Each team needs a player.";
}

function step(world: FootballWorld, frame: Frame): void {
  const { state, physics } = world;
  admit(world, frame);
  if (state.stage === "warmUp" || state.stage === "kickoff") grantWishes(world);
  if (state.stage !== "kickoff") {
    for (const { seat, input } of world.players) move(world, state.footballers.at(seat)!, input);
    takeKicks(world);
  }
  physics.bodies.velocity(state.ball, velocity);
  physics.bodies.setVelocity(state.ball, vec.limit(velocity, velocity, world.data.ball.topSpeed));
  physics.step();
  watchBall(world);
  keepTime(world);
}
