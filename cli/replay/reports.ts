// What each action of the replay command prints.
import type { Game } from "../../engine/game/contract.ts";
import { type Contrast, contrastWorlds, findParting } from "../../net/record/compare.ts";
import { messageOf, ReplayError } from "../../net/record/error.ts";
import { readPlayers } from "../../net/record/frames.ts";
import type { Recording } from "../../net/record/recording.ts";
import { verify } from "../../net/record/verify.ts";

/** A replay file that has been read. */
export interface Opened {
  readonly path: string;
  /** The file's length. */
  readonly bytes: number;
  readonly recording: Recording;
}

/** What `info --json` prints. */
export function infoOf(opened: Opened): Record<string, unknown> {
  const { path, bytes, recording } = opened, { format, lastTick, epochs, gaps, fault } = recording;
  const { id, room, startedAt, game, seed, tickRate, settings } = recording.match;
  return {
    ...{ path, bytes, format, match: id, room, startedAt, game, seed, tickRate, settings },
    ...{ lastTick, epochs, gaps, players: readPlayers(recording) },
    cutShort: cutNote(opened) !== undefined,
    end: recording.stopReason,
    fault: fault && { tick: fault.tick, message: fault.message },
    result: recording.result?.result,
  };
}

/** What `info` prints. */
export function infoLines(opened: Opened): string[] {
  const { recording } = opened, { match, lastTick, result, gaps, epochs } = recording;
  const { game, tickRate } = match;
  const players = readPlayers(recording).map(({ seat, id, name, joinedTick, leftTick }) => {
    const stay = `from tick ${joinedTick}${leftTick === undefined ? "" : ` to ${leftTick}`}`;
    return `seat ${seat}: ${JSON.stringify(name)}, id ${JSON.stringify(id)}, ${stay}`;
  });
  const rows: Record<string, string[]> = {
    File: [`${opened.path}, ${opened.bytes} bytes in format ${recording.format}`],
    Match: [`${match.id} in room ${match.room}, started ${match.startedAt}`],
    Game: [`${game.name} version ${game.version}, simulation version ${game.simulation}`],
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

/** What `verify` prints of a sound replay. Throws a {@linkcode ReplayError} for any other. */
export function verifyLines(opened: Opened, game: Game | undefined): string[] {
  const { path, recording } = opened, { match, lastTick, fault } = recording;
  if (!game) {
    throw new ReplayError(
      `It is of the game ${JSON.stringify(match.game.name)}. Give --game PATH.`,
    );
  }
  const repeat = verify(recording, game), cut = cutNote(opened);
  const lines = [`${path}: every hash agrees, over ${lastTick} ticks.`];
  if (cut) lines.push(`  ${cut}`);
  if (repeat) {
    const { thrown } = repeat, stack = thrown instanceof Error && thrown.stack || messageOf(thrown);
    lines.push(`  The fault repeats on tick ${lastTick + 1}:`);
    lines.push(...stack.split("\n").map((line) => `    ${line}`));
  } else if (fault) {
    const why = fault.frame ? "does not repeat" : "came from outside the game's step";
    lines.push(`  The fault on tick ${fault.tick} ${why}: ${fault.message}`);
  }
  return lines;
}

/** What `diff` prints, and whether the two differ. The game adds the fields of the worlds. */
export function diffLines(
  left: Opened,
  right: Opened,
  game: Game | undefined,
): { lines: string[]; differ: boolean } {
  const parting = findParting(left.recording, right.recording);
  if (!parting) {
    return { lines: [`The replays agree on all ${left.recording.lastTick} ticks.`], differ: false };
  }
  const lines = [
    `The replays part on tick ${parting.tick}:`,
    ...parting.contrasts.map(contrastLine),
  ];
  const worlds = game && contrastWorlds([left.recording, right.recording], game, parting.tick);
  if (!game) lines.push("Give --game PATH to see the fields of the worlds.");
  else if (worlds?.contrasts.length) {
    lines.push(`The worlds at tick ${worlds.tick}:`, ...worlds.contrasts.map(contrastLine));
  }
  return { lines, differ: true };
}

function contrastLine({ field, left, right }: Contrast): string {
  return `  ${field}: ${JSON.stringify(left) ?? "none"} | ${JSON.stringify(right) ?? "none"}`;
}

function cutNote({ bytes, recording }: Opened): string | undefined {
  const spare = bytes - recording.wholeBytes;
  if (spare === 0 && recording.stopReason !== undefined) return undefined;
  const rest = spare > 0 ? ` Its last ${spare} bytes are no whole record.` : "";
  return `It was cut short after tick ${recording.lastTick}, or is still being written.${rest}`;
}

function endNote({ stopReason, fault }: Recording): string {
  if (fault) return `The game threw on tick ${fault.tick}: ${fault.message}`;
  return stopReason === "restarting" ? "suspended, for a server to restore" : stopReason!;
}

function formatDuration(seconds: number): string {
  const whole = Math.floor(seconds), twoDigits = (n: number) => `${n % 60}`.padStart(2, "0");
  return `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60))}:${twoDigits(whole)}`;
}
