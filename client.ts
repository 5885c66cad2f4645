import { builtInGames } from "./games/built_in.ts";
import { runBotCommand } from "./cli/bot/command.ts";

await runBotCommand(builtInGames);
