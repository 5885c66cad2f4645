import { LEVEL_KINDS, playLevel } from "./mover_levels.ts";
import { seeds, sweep } from "./sweep.ts";

const ONCE_FAILED = {
  "fixed ground": [3861],
  "other characters": [3758],
  "platforms and characters": [3438, 3590, 5080],
};

for (const [name, kind] of Object.entries(LEVEL_KINDS)) {
  sweep(`on random levels with ${name}, a character never sinks, sticks, shivers or is flung`, {
    cases: kind.count === 1 ? 2 : 1,
    over: { seed: seeds },
    always: (ONCE_FAILED[name] ?? []).map((seed) => ({ seed })),
  }, ({ seed }) => playLevel(seed, kind, 8));
}
