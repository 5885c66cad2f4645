// Football: two against two, seen from the side, under a windmill.
import { defineGame, vec2 } from "../../mod.ts";
import { createBot } from "./bot.ts";
import { play } from "./footballers.ts";
import { buildPitch } from "./pitch.ts";
import { keepTime, result, watchBall } from "./referee.ts";
import { schema, SEATS } from "./schema.ts";
import { admit, grantWishes } from "./teams.ts";

export default defineGame({
  name: "football",
  version: 3,
  maxPlayers: SEATS,
  minPlayers: 2,
  ...schema,
  rematch: { hostMaySet: ["goalsToWin", "seconds"] },
  botsYield: true,
  physics: { bodies: 8, shapes: 64, contacts: 64, events: 32, gravity: { x: 0, y: -20 } },
  setup(world) {
    buildPitch(world);
    world.state.clock = world.settings.seconds;
  },
  canStart: ({ players }) =>
    new Set([...players].map(({ team }) => team)).size === 2 || "Each team needs a player.",
  step(world, frame) {
    const { data, physics, state: { stage, ball } } = world, { bodies } = physics;
    admit(world, frame);
    if (stage === "warmUp" || stage === "kickoff") grantWishes(world);
    if (stage !== "kickoff") play(world);
    bodies.setVelocity(ball, vec2.clampLength(bodies.velocity(ball), data.ball.topSpeed));
    physics.step();
    watchBall(world);
    keepTime(world);
  },
  result,
  bot: createBot,
});
