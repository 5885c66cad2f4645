// What `info`, `verify` and `diff` print.
import { type Contrast, contrastWorlds, findParting } from "../../net/record/compare.ts";
import type { ExaminedStint } from "../../net/record/first_difference.ts";
import { readPlayers } from "../../net/record/frames.ts";
import type { Recording } from "../../net/record/recording.ts";
import { stintAt } from "../../net/record/stints.ts";
import type { Opened } from "./opened.ts";

/** What `info --json` prints. */
export function infoOf(opened: Opened): Record<string, unknown> {
  const { path, file: { length: bytes }, recording } = opened,
    { format, lastTick, epochs, gaps, fault } = recording;
  const { id, room, startedAt, game, seed, tickRate, settings } = recording.match;
  return {
    ...{ path, bytes, format, match: id, room, startedAt, game, seed, tickRate, settings },
    ...{ lastTick, epochs, gaps, builds: recording.builds, players: readPlayers(recording) },
    cutShort: cutNote(opened) !== undefined,
    end: recording.stopReason,
    fault: fault && { tick: fault.tick, message: fault.message },
    result: recording.result?.result,
  };
}

/** What `info` prints. `buildProblems` say which of its builds cannot be used. */
export function infoLines(opened: Opened, buildProblems: readonly string[] = []): string[] {
  const { recording } = opened, { match, lastTick, result, gaps, epochs } = recording;
  const { game, tickRate } = match;
  const players = readPlayers(recording).map(({ seat, id, name, joinedTick, leftTick }) => {
    const stay = `from tick ${joinedTick}${leftTick === undefined ? "" : ` to ${leftTick}`}`;
    return `seat ${seat}: ${JSON.stringify(name)}, id ${JSON.stringify(id)}, ${stay}`;
  });
  const rows: Record<string, string[]> = {
    File: [`${opened.path}, ${opened.file.length} bytes in format ${recording.format}`],
    Match: [`${match.id} in room ${match.room}, started ${match.startedAt}`],
    Game: [`${game.name} version ${game.version}, simulation version ${game.simulation}`],
    Build: [...recording.builds.map(({ hash }) => hash), ...buildProblems],
    Settings: [`${JSON.stringify(match.settings)}, seed ${match.seed}`],
    Length: [`${formatDuration(lastTick / tickRate)}, ${lastTick} ticks at ${tickRate} Hz`],
    Restores: epochs.length > 1 ? [`${epochs.length - 1}`] : [],
    Missing: gaps.map((gap) => `ticks ${gap.firstTick} to ${gap.lastTick}`),
    Players: players.length > 0 ? players : ["none"],
    End: [cutNote(opened) ?? endNote(recording)],
    Result: [result ? JSON.stringify(result.result) : "none"],
  };
  return Object.entries(rows).flatMap(([title, lines]) =>
    lines.map((line, i) => `${(i === 0 ? title : "").padEnd(10)}${line}`)
  );
}

/** What `verify` prints of a sound replay. Rejects with a `ReplayError` for any other. */
export async function verifyLines(
  opened: Opened,
  stints: readonly ExaminedStint[],
): Promise<string[]> {
  const { path, recording: { firstTick, lastTick, fault } } = opened, cut = cutNote(opened);
  let stack: string | undefined;
  for (const { examiner, fromTick } of stints) stack = await examiner.verify(fromTick);
  const lines = [`${path}: every hash agrees, over ${lastTick - firstTick} ticks.`];
  if (firstTick > 0) {
    lines.push(
      `  It starts on tick ${firstTick}, from a world that was carried over from other rules.`,
    );
  }
  if (cut) lines.push(`  ${cut}`);
  if (stack !== undefined) {
    lines.push(`  The fault repeats on tick ${lastTick + 1}:`);
    lines.push(...stack.split("\n").map((line) => `    ${line}`));
  } else if (fault) {
    const why = fault.overtime
      ? "is one of time, and is not played again"
      : fault.frame
      ? "does not repeat"
      : "came from outside the game's step";
    lines.push(`  The fault on tick ${fault.tick} ${why}: ${fault.message}`);
  }
  return lines;
}

/** What `diff` prints, and whether the two differ. The code of both adds the worlds' fields. */
export async function diffLines(
  left: Opened,
  right: Opened,
  code: readonly [readonly ExaminedStint[], readonly ExaminedStint[]],
): Promise<{ lines: string[]; differ: boolean }> {
  const parting = findParting(left.recording, right.recording);
  if (!parting) {
    return { lines: [`The replays agree on all ${left.recording.lastTick} ticks.`], differ: false };
  }
  const lines = [
    `The replays part on tick ${parting.tick}:`,
    ...parting.contrasts.map(contrastLine),
  ];
  const hasCode = code.every((stints) => stints.length > 0);
  const wordsAt = (tick: number) =>
    code.map((stints) => stintAt(stints, tick).examiner.words(tick));
  const worlds = hasCode ? await contrastWorlds(left.recording, parting.tick, wordsAt) : undefined;
  if (!hasCode) lines.push("Give --game PATH to see the fields of the worlds.");
  else if (worlds?.contrasts.length) {
    lines.push(`The worlds at tick ${worlds.tick}:`, ...worlds.contrasts.map(contrastLine));
  }
  return { lines, differ: true };
}

function contrastLine({ field, left, right }: Contrast): string {
  return `  ${field}: ${JSON.stringify(left) ?? "none"} | ${JSON.stringify(right) ?? "none"}`;
}

function cutNote({ file, recording }: Opened): string | undefined {
  const spare = file.length - recording.wholeBytes;
  if (spare === 0 && recording.stopReason !== undefined) return undefined;
  const rest = spare > 0 ? ` Its last ${spare} bytes are no whole record.` : "";
  return `It was cut short after tick ${recording.lastTick}, or is still being written.${rest}`;
}

function endNote({ stopReason, fault }: Recording): string {
  if (fault) {
    return `The game ${
      fault.overtime ? "failed" : "threw"
    } on tick ${fault.tick}: ${fault.message}`;
  }
  return stopReason === "restarting" ? "suspended, for a server to restore" : stopReason!;
}

function formatDuration(seconds: number): string {
  const whole = Math.floor(seconds), twoDigits = (n: number) => `${n % 60}`.padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60))}:${twoDigits(whole)}`;
}
