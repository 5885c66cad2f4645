// What plain numbers cost: football against the same rules in `Fixed`.
import type { Game, Schema } from "../engine/game/contract.ts";
import football from "../games/football/mod.ts";
import fixedFootball from "./fixed_football/mod.ts";
import { RECORDED_TICKS, RecordedMatch } from "./support/recorded_match.ts";

/** Records the bots, and refuses a recording that is no contest: idle bodies would sleep. */
function record<T extends Schema>(game: Game<T>): RecordedMatch {
  const match = new RecordedMatch(game, 4, { goalsToWin: 99 });
  match.lap();
  const { red, blue }: { red?: number; blue?: number } = match.world.state;
  console.log(`${game.name} ends ${red} : ${blue}.`);
  if (!red || !blue) throw new Error(`A team of ${game.name} did not score.`);
  return match;
}

const fixed = record(fixedFootball), plain = record(football);
for (let i = 0; i < 5; i++) for (const match of [fixed, plain]) match.lap();

const group = `football, ${RECORDED_TICKS} ticks`;
Deno.bench({ name: "in Fixed", group, n: 20, baseline: true }, () => fixed.lap());
Deno.bench({ name: "in plain numbers", group, n: 20 }, () => plain.lap());
