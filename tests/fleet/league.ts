// The tally with teams, a lock, a rematch and bots that yield. It is a module for servers to load.
import { defineGame } from "../../mod.ts";
import tally from "../record/games/tally.ts";

export default defineGame({
  ...tally.schema,
  room: { teams: ["red", "blue"] },
  rematch: { seconds: 2 },
  botsYield: true,
  bot: () => () => {},
  step(world, frame) {
    tally.schema.step(world, frame);
    for (const { text } of frame.commands) {
      if (text === "lock" || text === "unlock") world.room[text]();
    }
  },
});
