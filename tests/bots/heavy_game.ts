import { defineGame, field, input } from "../../mod.ts";

/** It costs its server nothing, and each of its bots a millisecond for every tick. */
export default defineGame({
  name: "heavy",
  version: 1,
  maxPlayers: 8,
  input: { move: input.axis() },
  state: { total: field.int },
  step() {},
  bot: () => () => {
    for (const endMs = performance.now() + 1; performance.now() < endMs;);
  },
});
