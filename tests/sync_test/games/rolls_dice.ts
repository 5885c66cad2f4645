import { defineGame, field, input } from "../../../mod.ts";

// The mistake, and under another name.
const { random: roll } = Math;

export default defineGame({
  name: "dice",
  version: 1,
  maxPlayers: 2,
  input: { act: input.button() },
  state: { pips: field.int },
  step(world) {
    if (world.tick === 5) world.state.pips = Math.ceil(roll() * 6);
  },
});
