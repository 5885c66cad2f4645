// A game with all that a room can have. It is won by saying so.
import { defineGame, field, input, table } from "../../../mod.ts";

export default defineGame({
  name: "party",
  version: 1,
  minPlayers: 2,
  maxPlayers: 8,
  tickRate: 20,
  numbers: "plain",
  room: { teams: ["red", "blue"], teamSize: 4 },
  rematch: { seconds: 120, hostMaySet: ["laps", "weather"] },
  settings: {
    laps: { min: 1, max: 9, default: 3 },
    weather: { oneOf: ["sun", "rain"], default: "sun" },
    friendlyFire: { default: false },
  },
  input: { run: input.axis(), jump: input.button() },
  state: { runners: table(8, { x: field.number }), winner: field.int },
  canStart: ({ players }) =>
    new Set([...players].map(({ team }) => team)).size === 2 || "Each side needs a player.",
  step(world, { commands }) {
    const { runners } = world.state;
    for (const { seat, input } of world.players) {
      (runners.at(seat) ?? runners.spawn(seat)).x += input.run * world.dt;
    }
    for (const { seat, text } of commands) {
      if (text === "lock") world.room.lock();
      if (text !== "win") continue;
      world.state.winner = seat;
      world.finish();
    }
  },
  result: ({ state }) => ({ winner: state.winner }),
});
