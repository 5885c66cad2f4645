import { defineGame, field, input } from "tickwire";

export default defineGame({
  name: "tug",
  version: 1,
  maxPlayers: 8,
  input: { pull: input.button() },
  state: { rope: field.int },
  step(world) {
    for (const { seat, input } of world.players) {
      world.state.rope += (seat % 2 ? 1 : -1) * input.pull.presses;
    }
    if (Math.abs(world.state.rope) >= 50) world.finish();
  },
});
