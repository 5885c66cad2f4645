import { builtInGames } from "./games/built_in.ts";
import { runBotCommand } from "./net/host/bots/command.ts";

await runBotCommand(builtInGames);
