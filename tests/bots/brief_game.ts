// A match of half a second, which ends in a throw if its room's settings say so.
import { defineGame, input } from "../../mod.ts";

export default defineGame({
  name: "brief",
  version: 1,
  maxPlayers: 2,
  input: { fire: input.button() },
  settings: { throws: { min: 0, max: 1, default: 0 } },
  state: {},
  step(world, frame) {
    if (frame.commands.length === 0) return;
    if (world.settings.throws) throw new Error("the rules broke");
    world.finish();
  },
  bot: ({ sendCommand }) => {
    let ticks = 0;
    return () => void (++ticks === 30 && sendCommand("end"));
  },
});
