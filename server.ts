import { builtInGames } from "./games/built_in.ts";
import { runServerCommand } from "./cli/server/command.ts";

await runServerCommand(builtInGames);
