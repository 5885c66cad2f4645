// The engine's work on a tick. Each iteration takes the next tick of the bots' recorded combat.
import arena from "../games/arena/mod.ts";
import { RecordedMatch } from "./support/recorded_match.ts";

const ROLLBACK_TICKS = 8;

const duel = new RecordedMatch(arena, 2);
const melee = new RecordedMatch(arena, 8);
const { world } = melee, saved = world.match.createWorld();
// Deno warms a bench up for 10 ms, in which the compiler does not get through a whole game.
for (let i = 0; i < 5; i++) melee.lap();

Deno.bench("arena tick, 8 players", () => melee.tick());
Deno.bench("arena step, 8 players", () => melee.step());
Deno.bench("arena step, 2 players", () => duel.step());

let hashes = 0;
Deno.bench("arena hash", () => void (hashes ^= world.hash()));

Deno.bench("arena save and restore", () => {
  saved.copyFrom(world);
  world.copyFrom(saved);
});

// One restore, eight steps and one save. The save follows the first step, so that the next iteration
// starts a tick later, as a client's next rollback does.
Deno.bench(`arena rollback, ${ROLLBACK_TICKS} ticks`, () => {
  melee.step();
  saved.copyFrom(world);
  for (let i = 1; i < ROLLBACK_TICKS; i++) melee.step();
  world.copyFrom(saved);
});
