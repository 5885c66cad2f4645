// `deno run replay`: checks, describes and compares replays.
import type { Game } from "../../engine/game/contract.ts";
import { builtInGames } from "../../games/built_in.ts";
import { flag, oneLine, runCommand, UsageError } from "../command/mod.ts";
import { reasonOf } from "../../net/host/journal/data_directory.ts";
import { loadGame } from "../../net/host/load_game.ts";
import { ReplayError } from "../../net/record/error.ts";
import { Recording } from "../../net/record/recording.ts";
import { diffLines, infoLines, infoOf, type Opened, verifyLines } from "./reports.ts";

const spec = {
  name: "deno run replay",
  summary: "Checks, describes and compares the replays that a server keeps with --data.",
  operands: "verify|info|diff FILE...",
  flags: {
    game: flag.text({
      help: "The game that was recorded. A built-in one is found by its name in the replay.",
      placeholder: "PATH",
    }),
    json: flag.toggle({ help: "With info, print one JSON object for each file." }),
  },
  notes: [
    "  verify FILE...    Play each again, and name the first tick whose hash does not agree.",
    "  info FILE...      Show the players, the length and the result. It needs no game.",
    "  diff FILE FILE    Name the first tick and the fields at which two replays part.",
  ].join("\n"),
};

await runCommand(spec, async (flags, [action, ...paths]) => {
  if (!["verify", "info", "diff"].includes(action)) {
    const given = action === undefined ? "" : `, not ${JSON.stringify(action)}`;
    throw new UsageError(`Say verify, info or diff${given}. See --help.`);
  }
  if (action === "diff" ? paths.length !== 2 : paths.length === 0) {
    throw new UsageError(`${action} takes ${action === "diff" ? "two files" : "a file or more"}.`);
  }
  if (flags.json && action !== "info") throw new UsageError("--json goes with info only.");

  async function gameOf({ recording }: Opened): Promise<Game | undefined> {
    const { name } = recording.match.game;
    const source = flags.game ?? (Object.hasOwn(builtInGames, name) ? name : undefined);
    return source === undefined ? undefined : (await loadGame(source, builtInGames)).game;
  }

  const pair: Opened[] = [];
  let status = 0;
  for (const path of paths) {
    try {
      const opened = await open(path);
      if (action === "diff") pair.push(opened);
      else if (action === "verify") print(verifyLines(opened, await gameOf(opened)));
      else if (flags.json) console.log(JSON.stringify(infoOf(opened)));
      else print(infoLines(opened));
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      console.error(oneLine(`${path}: ${error.message}`));
      status = 1;
    }
  }
  if (pair.length < 2) return status;
  const { lines, differ } = diffLines(pair[0], pair[1], await gameOf(pair[0]));
  print(lines);
  return differ ? 1 : 0;
});

async function open(path: string): Promise<Opened> {
  const file = await Deno.readFile(path).catch((error) => {
    throw new ReplayError(`The file cannot be read: ${reasonOf(error)}.`);
  });
  return { path, bytes: file.length, recording: new Recording(file) };
}

/** A replay holds its players' text, which must not drive the terminal. */
function print(lines: readonly string[]): void {
  for (const line of lines) {
    console.log(line.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\ufffd"));
  }
}
