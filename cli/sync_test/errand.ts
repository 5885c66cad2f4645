// What the sync test asks of a fresh thread. Of each block and frame, only the data survive the
// journey.
import type { FrameData } from "../../engine/game/frame.ts";
import type { MatchConfig } from "../../engine/game/match_config.ts";
import type { Alteration } from "./load.ts";
import type { Recorded } from "./rollbacks.ts";

/** A match from its start. */
export interface Transcript {
  readonly frames: FrameData[];
  /** The digest of tick 0, and then of the tick that each frame makes. */
  readonly digests: string[];
}

/**
 * Load what `--game` names, and no more. Under a package.json of type `commonjs`, as `npm init`
 * writes, Deno keeps a file from the load hooks until some thread has found it to be a module.
 */
export interface PreloadErrand {
  readonly kind: "preload";
  readonly source: string;
}

/** Load the game, and play `ticks` from the first one's block, as a late joiner would. */
export interface JoinErrand {
  readonly kind: "join";
  readonly module: string;
  readonly config: MatchConfig & { readonly secret?: string };
  readonly ticks: readonly Recorded[];
}

/** Load the game as another machine would, and play whole matches again. */
export interface RerunErrand {
  readonly kind: "rerun";
  readonly module: string;
  readonly config: MatchConfig & { readonly secret?: string };
  readonly alteration: Alteration;
  /** The checksum of the game's declarations and data. */
  readonly checksum: number;
  readonly transcripts: readonly Transcript[];
}

export type Errand = PreloadErrand | JoinErrand | RerunErrand;

/** The answer to each kind of errand. */
export interface Answers {
  preload: void;
  /** A finding's parts, or nothing. */
  join: [tick: number | undefined, what: string, remedy: string] | undefined;
  /** The first tick that came out otherwise; `unknown` if the game would not load so. */
  rerun: number | "data" | "same" | "unknown";
}

/** Runs an errand in a new thread. Gives `late` if that takes over `limitMs`. */
export async function inFreshThread<E extends Errand>(
  errand: E,
  deadline?: { limitMs: number; late: Answers[E["kind"]] },
): Promise<Answers[E["kind"]]> {
  const worker = new Worker(new URL("./fresh_thread.ts", import.meta.url), { type: "module" });
  const { promise, resolve, reject } = Promise.withResolvers<Answers[E["kind"]]>();
  const timer = deadline && setTimeout(() => resolve(deadline.late), deadline.limitMs);
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = (event) => {
    event.preventDefault();
    reject(new Error(`The game cannot be loaded a second time: ${event.message}`));
  };
  worker.postMessage(errand);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
    worker.terminate();
  }
}
