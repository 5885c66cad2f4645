// Never run: it is only given to the type check.
import { defineGame, input } from "../../mod.ts";

const common = { name: "maps", version: 1, maxPlayers: 2, input: { run: input.axis() }, step() {} };

defineGame({
  ...common,
  settings: {
    map: { oneOf: ["pit", "roof"], default: "pit" },
    goal: { min: 1, max: 9, default: 1 },
  },
  rematch: {
    hostMaySet: ["goal"],
    settings: ({ settings }) => ({ map: settings.map === "pit" ? "roof" : "pit", goal: 2 }),
  },
});
defineGame({
  ...common,
  rematch: { settings: () => ({ map: "roof" }) },
  settings: { map: { oneOf: ["pit", "roof"], default: "pit" } },
});
defineGame({
  ...common,
  settings: { map: { oneOf: ["pit", "roof"], default: "pit" } },
  // @ts-expect-error: no such map.
  rematch: { settings: () => ({ map: "rof" }) },
});
