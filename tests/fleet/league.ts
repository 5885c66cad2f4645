// The tally with teams, a lock, a rematch and bots that yield. It is a module for servers to load.
import { defineGame } from "../../mod.ts";
import tally from "../record/games/tally.ts";

const league = defineGame({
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

export default league;

/** The league, in which each team's rows are its own to know, and spectators watch a second late. */
export const hiddenLeague = defineGame({
  ...league.schema,
  views: {
    audience: ({ team }) => team,
    spectators: { delaySeconds: 1 },
    revealAtEnd: true,
    hide({ state, players }, team, hide) {
      for (const row of state.seats) {
        if (players.at(row.index)?.team !== team) hide(row, "x", "score");
      }
    },
  },
});
