// The README's game, with a shorter rope: no page, nothing to draw, and no rematch.
import { defineGame, field, input } from "../../mod.ts";

export default defineGame({
  name: "tug",
  version: 1,
  maxPlayers: 2,
  tickRate: 20,
  numbers: "plain",
  input: { pull: input.button() },
  state: { rope: field.int },
  step(world) {
    for (const { seat, input } of world.players) {
      world.state.rope += (seat % 2 ? 1 : -1) * input.pull.presses;
    }
    if (Math.abs(world.state.rope) >= 2) world.finish();
  },
  result: ({ state }) => ({ winner: state.rope > 0 ? "odd" : "even" }),
});
