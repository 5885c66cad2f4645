import { Random } from "../../engine/math/random.ts";
import { mix } from "../../engine/state/block.ts";
import { GameCode } from "./code/game_code.ts";
import type { Hazard, Invocation, Machine, Remedy } from "./hazards.ts";
import type { Place } from "./place.ts";
import { loading } from "./traps.ts";

/** A place at which the game's modules used a hazard as they loaded. */
export interface LoadUse {
  /** The same in every thread. */
  readonly key: string;
  readonly name: string;
  readonly remedy: Remedy;
  readonly place: Place;
}

/** The uses that are answered as another machine would, and which of {@linkcode OTHERS} that is. */
export interface Alteration {
  readonly uses: readonly LoadUse[];
  readonly other: number;
}

/** What loading gave, and what was seen of it. */
export interface Loaded<T> {
  readonly value: T;
  readonly code: GameCode;
  readonly uses: readonly LoadUse[];
}

const USUAL = { factor: 1, drawShift: 0, laterMs: 0, order: 1 };
/**
 * Real engines differ in the last bit, which a short match seldom shows. These differ grossly, since
 * the question is only whether the world depends on a value at all. A place's first draw is usually
 * 0.5, so these take it to both ends of the range. Their clocks differ in every unit up to the year.
 */
export const OTHERS: readonly (typeof USUAL)[] = [
  { factor: 15 / 16, drawShift: 0.4993, laterMs: 262_861_001, order: -1 },
  { factor: 1 / 4, drawShift: 0.5007, laterMs: 30_898_123_457, order: 0 },
  { factor: 4, drawShift: 0.2371, laterMs: 962_345_678_910, order: -1 },
];

/**
 * Calls `load`, which imports the game, once in a thread whose traps are set. Chance and clocks are
 * simulated meanwhile, so that two threads load the same game but for their `alteration`. Only a
 * load without one finds every use.
 */
export async function loadWatched<T>(
  load: () => Promise<T>,
  alteration?: Alteration,
): Promise<Loaded<T>> {
  const code = new GameCode(), uses = new Map<string, LoadUse>(), random = new Random(1);
  const altered = new Set(alteration?.uses.map(({ key }) => key)), other = alteration?.other ?? 0;
  let readings = 0;

  function answer(
    { name, remedy, on }: Hazard,
    place: Place,
    call: Invocation,
    args: unknown[],
  ): unknown {
    const key = `${name} ${place.url}:${place.line}:${place.column}`, isFirst = !uses.has(key);
    if (isFirst) uses.set(key, { key, name, remedy, place });
    const { factor, drawShift, laterMs, order } = altered.has(key) ? OTHERS[other] : USUAL;
    let draws = isFirst ? 0 : 1;
    const machine: Machine = {
      draw: () => ((draws++ === 0 ? 0.5 : (random.bits() >>> 0) / 2 ** 32) + drawShift) % 1,
      elapsedMs: () => ++readings + laterMs,
      // Each value has an error of its own, or a ratio of two would come out as before.
      approximate: (value) => value * (factor + (1 - factor) * scatter(value) / 4),
      collate: (usual) => usual * order,
    };
    return on(machine, call, args);
  }

  const hears = ({ name, isRepeatable }: Hazard): boolean =>
    !alteration || !isRepeatable || alteration.uses.some((use) => use.name === name);
  const value = await loading({ hears, answer }, () => code.instrumenting(load));
  return { value, code, uses: [...uses.values()] };
}

/** A number from 0 up to 1 that follows from `value` alone, and jumps about with it. */
function scatter(value: number): number {
  const [low, high] = new Int32Array(Float64Array.of(value).buffer);
  return (mix(mix(mix(0, high), low), 0) >>> 0) / 2 ** 32;
}
