import { leafAt } from "../../engine/state/words.ts";
import { formatHash, type Playhead } from "./playhead.ts";
import { ReplayError } from "./error.ts";
import { readFrames, type RecordedFrame } from "./frames.ts";
import type { Recording } from "./recording.ts";

/** Words that are told of two worlds. */
const MAX_WORDS = 16;

/** Something that two replays have different values for. */
export interface Contrast {
  readonly field: string;
  readonly left: unknown;
  readonly right: unknown;
}

/** Where two replays part, and what differs in what was recorded there. */
export interface Parting {
  readonly tick: number;
  readonly contrasts: readonly Contrast[];
}

/** The first tick on which two recordings differ, if any. It needs no game. */
export function findParting(left: Recording, right: Recording): Parting | undefined {
  const at = (tick: number, a: Facts, b: Facts): Parting | undefined => {
    const contrasts = [...new Set([...Object.keys(a), ...Object.keys(b)])]
      .filter((field) => JSON.stringify(a[field]) !== JSON.stringify(b[field]))
      .map((field) => ({ field, left: a[field], right: b[field] }));
    return contrasts.length > 0 ? { tick, contrasts } : undefined;
  };
  const lefts = readFrames(left), rights = readFrames(right);
  let parting = at(0, startFacts(left), startFacts(right));
  while (!parting) {
    const a = lefts.next().value, b = rights.next().value;
    if (!a && !b) return at(left.lastTick, endFacts(left), endFacts(right));
    const tick = Math.min(a?.tick ?? Infinity, b?.tick ?? Infinity);
    parting = a && b && a.tick === b.tick
      ? at(tick, frameFacts(a), frameFacts(b))
      : at(tick, { recorded: a?.tick === tick }, { recorded: b?.tick === tick });
  }
  return parting;
}

/**
 * The first words in which two recorded worlds differ at `tick`. Where the code does not make one of
 * those worlds, as after a desync, it takes the next checkpoint, which holds it as it was.
 */
export async function contrastWorlds(
  recording: Recording,
  tick: number,
  wordsOfBoth: (tick: number) => Promise<Record<string, number> | undefined>[],
): Promise<Parting | undefined> {
  const unlessUnplayable = (error: unknown): undefined => {
    if (!(error instanceof ReplayError)) throw error;
  };
  for (const at of [tick, recording.checkpointAfter(tick)?.tick]) {
    if (at === undefined) continue;
    const [left, right] = await Promise.all(
      wordsOfBoth(at).map((it) => it.catch(unlessUnplayable)),
    );
    if (!left || !right) continue;
    const contrasts = Object.keys(left)
      .filter((field) => Object.hasOwn(right, field) && left[field] !== right[field])
      .slice(0, MAX_WORDS).map((field) => ({ field, left: left[field], right: right[field] }));
    return { tick: at, contrasts };
  }
}

/** Every number in use on `tick`, by the name that a desync report gives it. Release 1's will do. */
export function wordsAt(playhead: Playhead, tick: number): Record<string, number> | undefined {
  playhead.seek(tick);
  if (playhead.world.tick !== tick) return undefined;
  const { layout, words } = playhead.world.block, named: Record<string, number> = {};
  for (const region of layout.regions) {
    const { single, countAt, base, stride } = region;
    for (let at = single ? base : countAt; at < base + words[countAt] * stride;) {
      const { name, end, value } = leafAt(region, at);
      named[name] = value(words);
      at = end;
    }
  }
  return named;
}

type Facts = Record<string, unknown>;

function startFacts(recording: Recording): Facts {
  const { game, seed, tickRate, settings } = recording.match;
  const facts: Facts = { seed, tickRate };
  for (const [name, value] of Object.entries(game)) facts[`game.${name}`] = value;
  for (const [name, value] of Object.entries(settings)) facts[`settings.${name}`] = value;
  const start = recording.checkpointBy(0);
  return { ...facts, hash: start && formatHash(start.hash) };
}

function frameFacts({ hash, changes, commands, inputs }: RecordedFrame): Facts {
  const facts: Facts = { changes, commands };
  for (const { seat, missed, words } of inputs) {
    facts[`players[${seat}].missed`] = missed;
    for (const name in words) facts[`players[${seat}].input.${name}`] = words[name];
  }
  return { ...facts, hash: formatHash(hash) };
}

function endFacts({ lastTick, result, fault }: Recording): Facts {
  return { lastTick, result: result?.result, fault: fault?.message };
}
