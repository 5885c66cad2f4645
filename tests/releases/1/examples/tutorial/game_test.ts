import { simulate } from "tickwire/testing";
import game from "./game.ts";

Deno.test("four bots on a mobile network take coins and stay in sync", () => {
  const match = simulate(game, { players: 4, network: "mobile" });
  match.run({ seconds: 20 });
  if (match.world.state.coinsTaken < 4) throw new Error("The bots took too few coins.");
  if (match.report().desyncs > 0) throw new Error("A client lost sync.");
});
