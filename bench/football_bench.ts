// In a file of its own, and so in an isolate of its own: a server runs one game.
import football from "../games/football/mod.ts";
import { RecordedMatch } from "./support/recorded_match.ts";

const derby = new RecordedMatch(football, 4, { goalsToWin: 99 });
for (let i = 0; i < 5; i++) derby.lap();

Deno.bench("football tick, 4 players", () => derby.tick());
