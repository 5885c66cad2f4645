// Keeps the data that each player joined with.
import { defineGame, field, input, table } from "../../mod.ts";

export default defineGame({
  name: "loadout",
  version: 1,
  maxPlayers: 4,
  input: { fire: input.button() },
  state: { joiners: table(4, { data: field.text(160) }) },
  step({ state: { joiners } }, { changes }) {
    for (const change of changes) {
      if (change.kind === "joined") joiners.spawn(change.seat).data = change.data;
      if (change.kind === "left") joiners.remove(joiners.at(change.seat));
    }
  },
});
