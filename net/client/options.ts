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
}

const DEFAULTS: ClientOptions = {
  mode: "rollback",
  catchUp: "fast-forward",
  inputDelay: 0,
  predictionLimitMs: 500,
  remoteHold: "overdue",
  minSlackMs: MIN_SLACK_MS,
};

/** `base` with the `changes` that are defined. Throws on one that is unknown or out of range. */
export function resolveOptions(changes: Partial<ClientOptions>, base = DEFAULTS): ClientOptions {
  const defined = Object.entries(changes).filter(([, value]) => value !== undefined);
  const options: ClientOptions = { ...base, ...Object.fromEntries(defined) };
  const { mode, catchUp, inputDelay, predictionLimitMs, remoteHold, minSlackMs } = options;
  const within = (value: number, min: number, max: number): boolean =>
    typeof value === "number" && value >= min && value <= max;
  const rules: Record<keyof ClientOptions, [boolean, string]> = {
    mode: [mode === "rollback" || mode === "lockstep", "rollback or lockstep"],
    catchUp: [catchUp === "fast-forward" || catchUp === "jump", "fast-forward or jump"],
    inputDelay: [inputDelay === "auto" || within(inputDelay, 0, 30), "auto, or 0 to 30 ticks"],
    predictionLimitMs: [within(predictionLimitMs, 100, 2000), "100 to 2000"],
    remoteHold: [remoteHold === "overdue" || remoteHold === "strict", "overdue or strict"],
    minSlackMs: [within(minSlackMs, 0, 1000), "0 to 1000"],
  };
  for (const [name, value] of defined) {
    const rule = rules[name as keyof ClientOptions];
    if (!rule) {
      throw new TypeError(
        `A client has no option ${name}. It has ${Object.keys(rules).join(", ")}.`,
      );
    }
    if (!rule[0]) throw new RangeError(`The option ${name} is ${rule[1]}, not ${value}.`);
  }
  return options;
}
