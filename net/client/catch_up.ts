/** A live client with a longer backlog than this starts to catch up. */
const BEHIND_MS = 750;
/** It is live again with no more than this. */
const CAUGHT_UP_MS = 50;
/** Each this much of backlog adds one to the ratio. */
const RATIO_STEP_MS = 200;
const MAX_RATIO = 30;

/** Whether a backlog calls for catching up. The two limits differ, so that the answer is steady. */
export function isBehind(backlogMs: number, tickMs: number, wasLive: boolean): boolean {
  return backlogMs > (wasLive ? BEHIND_MS : Math.max(CAUGHT_UP_MS, tickMs));
}

/** How many times faster than real time a backlog is played. It eases off as the present nears. */
export function fastForwardRatio(backlogMs: number): number {
  return Math.min(1.5 + backlogMs / RATIO_STEP_MS, MAX_RATIO);
}
