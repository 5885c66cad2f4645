// The page's own keys, named by their places as the game's are.
import { type Scrubber, stepBy, togglePause } from "../inspector/scrubber.ts";
import type { ReplayPlayer } from "../replay/replay_player.ts";

/** How far an arrow takes a replay that is running. */
const SKIP_SECONDS = 5;

/** What the keys can act on at this moment. */
export interface ShortcutTargets {
  toggleInspector(): void;
  /** The replay, or in live play the open inspector's history. */
  readonly scrubber: Scrubber | undefined;
  readonly replay: ReplayPlayer | undefined;
}

/** Acts on a key, and tells whether it is a shortcut. One that is held down toggles only once. */
export function runShortcut(
  { code, shiftKey, repeat }: Pick<KeyboardEvent, "code" | "shiftKey" | "repeat">,
  { toggleInspector, scrubber, replay }: ShortcutTargets,
): boolean {
  const stepTicks = shiftKey && scrubber ? scrubber.tickRate : 1;
  if (code === "Backquote") {
    if (!repeat) toggleInspector();
  } else if (scrubber && (code === "Slash" || (replay && code === "Space"))) {
    if (!repeat) togglePause(scrubber);
  } else if (scrubber && (code === "Comma" || code === "Period")) {
    stepBy(scrubber, code === "Comma" ? -stepTicks : stepTicks);
  } else if (replay && (code === "ArrowLeft" || code === "ArrowRight")) {
    const ticks = replay.isPaused ? stepTicks : SKIP_SECONDS * replay.tickRate;
    replay.seek(replay.tick + (code === "ArrowLeft" ? -ticks : ticks));
  } else if (replay && (code === "ArrowUp" || code === "ArrowDown")) {
    replay.shiftSpeed(code === "ArrowUp" ? 1 : -1);
  } else {
    return false;
  }
  return true;
}
