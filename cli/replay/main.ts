// `deno run replay`: checks, describes, compares and reruns replays.
import { builtInGames } from "../../games/built_in.ts";
import { flag, oneLine, runCommand, UsageError } from "../command/mod.ts";
import type { FlagValues } from "../command/parse.ts";
import { loadGame } from "../../net/host/load_game.ts";
import { thisThread } from "../../net/host/server/machine.ts";
import { DEFAULT_MAX_STEP_MS, TimeLimit } from "../../net/lobby/shard/time_limit.ts";
import { MAX_SEAT, MAX_TICK } from "../../net/protocol/limits.ts";
import { ReplayError } from "../../net/record/error.ts";
import type { ExaminedStint } from "../../net/record/first_difference.ts";
import { rerun } from "../../net/record/rerun.ts";
import { readBuild } from "../../ui/host/recorded_code.ts";
import {
  buildsFolder,
  examined,
  forgoProcesses,
  MAX_TIMEOUT_SECONDS,
  open,
  type Opened,
} from "./opened.ts";
import { diffLines, infoLines, infoOf, verifyLines } from "./reports.ts";
import { rerunLines } from "./rerun.ts";
import { checkTick, describe, showLines } from "./show.ts";

const spec = {
  name: "deno run replay",
  summary: "Checks, describes, compares and reruns the replays that a server keeps with --data.",
  operands: "verify|info|show|diff|rerun FILE...",
  flags: {
    game: flag.text({
      help: "A game to use in place of the replay's build. With rerun, the edited rules.",
      placeholder: "PATH",
    }),
    builds: flag.text({
      help: "Where the builds are, if not in builds/ beside the replay.",
      placeholder: "DIR",
    }),
    tick: flag.integer({ help: "With show, the tick.", min: 0, max: MAX_TICK }),
    seat: flag.integer({
      help: "With show, leave out what the game's views hid from the player in this seat.",
      min: 0,
      max: MAX_SEAT,
    }),
    recordedGame: flag.text({
      help: "With rerun, the source that made a replay which has no build.",
      placeholder: "PATH",
    }),
    timeout: flag.number({
      help: "Seconds that a build may take to answer. By default, the match's length and 30.",
      min: 0.1,
      max: MAX_TIMEOUT_SECONDS,
    }),
    json: flag.toggle({ help: "With info, show and rerun, print one JSON object for each file." }),
  },
  notes: [
    "  verify FILE...          Play each again, and name the first tick whose hash does not agree.",
    "  info FILE...            Show the players, the length and the result. It needs no game.",
    "  show FILE --tick N      Show the state, inputs, commands and events of one tick.",
    "  diff FILE FILE          Name the first tick and the fields at which two replays part.",
    "  rerun FILE --game PATH  Play the recorded inputs under other rules, and say what changes.",
  ].join("\n"),
};

type ReplayFlags = FlagValues<typeof spec.flags>;

/** What an action has to work with. */
interface ReplayCall {
  readonly flags: ReplayFlags;
  readonly cleanup: AsyncDisposableStack;
}

const ACTIONS = { verify, info, show, rerun: rerunOne };
/** A replay holds its players' text, and a build says what it likes. Neither may drive the terminal. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

let status = 0;

await runCommand(spec, async (flags, [action, ...paths]) => {
  checkCall(flags, action, paths);
  if (action === "diff") await diff(paths, flags);
  else {
    for (const path of paths) {
      await using cleanup = new AsyncDisposableStack();
      const act = ACTIONS[action as keyof typeof ACTIONS];
      await reporting(path, async () => await act(await open(path), { flags, cleanup }));
    }
  }
  return status;
});

function checkCall(flags: ReplayFlags, action: string | undefined, { length }: string[]): void {
  const takesOne = action === "show" || action === "rerun";
  const given = action === undefined ? "" : `, not ${JSON.stringify(action)}`;
  const mistakes: [boolean, string][] = [
    [
      action !== "diff" && !Object.hasOwn(ACTIONS, action ?? ""),
      `Say verify, info, show, diff or rerun${given}. See --help.`,
    ],
    [action === "diff" && length !== 2, "diff takes two files."],
    [takesOne && length !== 1, `${action} takes one file.`],
    [length === 0, `${action} takes a file or more.`],
    [flags.json && !takesOne && action !== "info", "--json goes with info, show and rerun only."],
    [action === "show" && flags.tick === undefined, "show needs --tick N."],
    [action !== "show" && flags.tick !== undefined, "--tick goes with show only."],
    [action !== "show" && flags.seat !== undefined, "--seat goes with show only."],
    [action === "rerun" && flags.game === undefined, "rerun needs --game PATH: the edited rules."],
    [
      action !== "rerun" && flags.recordedGame !== undefined,
      "--recorded-game goes with rerun only.",
    ],
  ];
  const mistake = mistakes.find(([isMade]) => isMade);
  if (mistake) throw new UsageError(mistake[1]);
}

async function verify(opened: Opened, call: ReplayCall): Promise<void> {
  print(await verifyLines(opened, await needCode(opened, call)));
}

async function info(opened: Opened, { flags }: ReplayCall): Promise<void> {
  if (flags.json) return printJson(infoOf(opened));
  const problems = await Promise.all(
    [...new Set(opened.recording.builds.map(({ hash }) => hash))].map((hash) =>
      readBuild(buildsFolder(opened, flags), hash).then(() => [], (error) => [oneLine(error)])
    ),
  );
  print(infoLines(opened, problems.flat()));
}

async function show(opened: Opened, call: ReplayCall): Promise<void> {
  const { recording } = opened, { tick, seat, json } = call.flags;
  checkTick(recording, tick!);
  const described = await describe(recording, await needCode(opened, call), tick!, seat);
  if (json) printJson(described);
  else print(showLines(described, recording.match.tickRate));
}

async function rerunOne(opened: Opened, { flags, cleanup }: ReplayCall): Promise<void> {
  const { path, file, recording } = opened, old = { ...flags, game: flags.recordedGame };
  const stints = await reporting(path, () => examined(opened, old, cleanup)) ?? [];
  forgoProcesses();
  const { game } = await loadGame(flags.game!, builtInGames);
  const report = await rerun(file, game, stints, (step) => {
    const limit = new TimeLimit(thisThread(), DEFAULT_MAX_STEP_MS);
    if (!limit.attempt(step)) throw limit.hang("step");
  });
  if (report.rerun.fault) status = 1;
  if (flags.json) printJson({ path, match: recording.match.id, ...report });
  else print(rerunLines(report));
}

async function diff(paths: string[], flags: ReplayFlags): Promise<void> {
  await using cleanup = new AsyncDisposableStack();
  const left = await reporting(paths[0], () => open(paths[0]));
  const right = await reporting(paths[1], () => open(paths[1]));
  if (!left || !right) return;
  const codeOf = async (opened: Opened): Promise<ExaminedStint[]> =>
    await reporting(opened.path, () => examined(opened, flags, cleanup)) ?? [];
  const { lines, differ } = await diffLines(left, right, [await codeOf(left), await codeOf(right)]);
  print(lines);
  if (differ) status = 1;
}

async function needCode(opened: Opened, { flags, cleanup }: ReplayCall): Promise<ExaminedStint[]> {
  const stints = await examined(opened, flags, cleanup), { name } = opened.recording.match.game;
  if (stints.length > 0) return stints;
  throw new ReplayError(
    `It is of the game ${
      JSON.stringify(name)
    }, and names no build. Give --game PATH: the source that made it.`,
  );
}

/** What is wrong with one file is a line and an exit status of 1, and the other files go on. */
async function reporting<V>(path: string, act: () => Promise<V>): Promise<V | undefined> {
  try {
    return await act();
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    console.error("%s", oneLine(`${path}: ${error.message}`).replace(UNPRINTABLE, "\ufffd"));
    status = 1;
  }
}

function print(lines: readonly string[]): void {
  for (const line of lines) console.log("%s", line.replace(UNPRINTABLE, "\ufffd"));
}

function printJson(value: unknown): void {
  const escaped = (it: string): string => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log("%s", JSON.stringify(value).replace(UNPRINTABLE, escaped));
}
