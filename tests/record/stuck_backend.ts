// A program that hosts the tally, and whose result hook never gets through to its backend.
import { startServer } from "../../host.ts";
import tally from "./games/tally.ts";

await startServer({
  game: tally,
  port: 0,
  maxLoadPercent: 100,
  ...JSON.parse(Deno.args[0]),
  onResult(result) {
    console.log(`offered ${JSON.stringify(result)}`);
    return new Promise(() => {});
  },
});
