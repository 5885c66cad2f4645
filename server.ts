import { builtInGames } from "./games/built_in.ts";
import { runServerCommand } from "./net/host/server/command.ts";

await runServerCommand(builtInGames);
