import { defineGame, field, input } from "../../../mod.ts";

// The mistake. It is set once, so every world in one thread agrees on it.
let hostSeat = -1;

export default defineGame({
  name: "forgetful",
  version: 1,
  maxPlayers: 2,
  input: { act: input.button() },
  state: { crown: field.int },
  step(world, { changes }) {
    if (changes.some(({ kind }) => kind === "joined") && hostSeat < 0) hostSeat = changes[0].seat;
    world.state.crown = hostSeat;
  },
});
