import { checkMembers } from "../../engine/members.ts";
import { MIN_SLACK_MS } from "../protocol/policy.ts";

/** How a client shows the match. */
export interface ClientOptions {
  /** `rollback`, the default, shows a predicted world; `lockstep` shows only confirmed ticks. */
  readonly mode: "rollback" | "lockstep";
  /** How a backlog is played: sped up, which is the default, or skipped. */
  readonly catchUp: "fast-forward" | "jump";
  /** Ticks by which rollback holds back the player's input: 0 (the default) to 30, or `auto`. */
  readonly inputDelay: number | "auto";
  /** How far past the confirmed world rollback predicts before it pauses: 500 by default. */
  readonly predictionLimitMs: number;
  /**
   * When a predicted remote input turns neutral: once it is `overdue` by the room's hold (the
   * default), or `strict`ly that many ticks after the last frame.
   */
  readonly remoteHold: "overdue" | "strict";
  /** The least time by which inputs and frames should arrive early: 22 by default. */
  readonly minSlackMs: number;
  /**
   * The share of the device's time that steps may take, from 0.05 to 1: 0.5 by default. Past it,
   * rollback adds input delay, and at last gives way to lockstep. With `off` it never does.
   */
  readonly stepBudget?: number | "off";
}

const DEFAULTS: Required<ClientOptions> = {
  mode: "rollback",
  catchUp: "fast-forward",
  inputDelay: 0,
  predictionLimitMs: 500,
  remoteHold: "overdue",
  minSlackMs: MIN_SLACK_MS,
  stepBudget: 0.5,
};

/** The greatest `predictionLimitMs`. */
export const MAX_PREDICTION_MS = 2000;

/** The values that an option may have. */
interface Allowed {
  readonly words?: readonly string[];
  readonly range?: { readonly min: number; readonly max: number };
  readonly unit?: string;
}

const ALLOWED: Readonly<Record<keyof ClientOptions, Allowed>> = {
  mode: { words: ["rollback", "lockstep"] },
  catchUp: { words: ["fast-forward", "jump"] },
  inputDelay: { words: ["auto"], range: { min: 0, max: 30 }, unit: " ticks" },
  predictionLimitMs: { range: { min: 100, max: MAX_PREDICTION_MS } },
  remoteHold: { words: ["overdue", "strict"] },
  minSlackMs: { range: { min: 0, max: 1000 } },
  stepBudget: { words: ["off"], range: { min: 0.05, max: 1 } },
};

/** The name of each option. */
export const CLIENT_OPTIONS: readonly string[] = Object.keys(ALLOWED);

/** `base` with the `changes` that are defined. Throws on one that is unknown or out of range. */
export function resolveOptions(
  changes: Partial<ClientOptions>,
  base = DEFAULTS,
): Required<ClientOptions> {
  const defined = Object.entries(changes).filter(([, value]) => value !== undefined);
  checkMembers(
    Object.fromEntries(defined),
    { of: "a client's options", names: CLIENT_OPTIONS },
    true,
  );
  for (const [name, value] of defined) {
    const { words = [], range, unit = "" } = ALLOWED[name as keyof ClientOptions];
    const isInRange = range && typeof value === "number" && value >= range.min &&
      value <= range.max;
    if (isInRange || words.includes(value as string)) continue;
    const choices = range ? [...words, `${range.min} to ${range.max}${unit}`] : words;
    const expected = choices.join(range ? ", or " : " or ");
    throw new RangeError(`The option ${name} is ${expected}, not ${value}.`);
  }
  return { ...base, ...Object.fromEntries(defined) };
}
